/** Every file that follows from a folder of records, and what the manual quotes of them. */
import { join } from "node:path";
import { filesIn, projectPath } from "../base/files.ts";
import { formatScale } from "./bench/scale_table.ts";
import { formatCurves } from "./bench/spacy.ts";
import { formatRounds, speedSentence } from "./bench/speed_table.ts";
import { figureSvg } from "../lessons/figures/figure.ts";
import { headlineFigure, headlineScores } from "../lessons/results/headline.ts";
import { asMarkdown } from "../base/grid.ts";
import { formatModelCard, MODEL_CARD, ModelCard } from "./model_card.ts";
import { outputOfDeno } from "./notebooks/deno.ts";
import { optionTables } from "./option_tables.ts";
import { REFERENCE_FOLDER } from "../jobs/records.ts";
import type { FolderResults } from "../experiments/results.ts";
import { headlineGrid } from "../experiments/table2/tables.ts";
import type { Table2Record } from "../experiments/table2/record.ts";

const table2Runs = ({ runs }: FolderResults) => runs.get("table2") as Table2Record[];

/** Contents by file name: the tables of every experiment that has runs, and the figure. */
export async function derivedFiles(results: FolderResults): Promise<Record<string, string>> {
  const runs = table2Runs(results);
  if (headlineScores(runs).length === 0) return results.tables;
  return { ...results.tables, "table2.svg": await figureSvg(headlineFigure(runs)) };
}

const saved = (name: string) => JSON.parse(Deno.readTextFileSync(join(REFERENCE_FOLDER, name)));

/** What a page may quote, by name. Every Markdown table of the folder is one. */
function quotes(results: FolderResults): Record<string, () => string> {
  const runs = table2Runs(results);
  const tables = Object.entries(results.tables);
  const findings = results.findings.filter(({ paper, recipe }) =>
    paper === "ning" || recipe === "fast"
  );
  return {
    ...Object.fromEntries(tables.map(([name, text]) => [name, () => text])),
    headline: () => asMarkdown(headlineGrid(runs, ["quick", "fast", "paper", "strong"])),
    verdicts: () => findings.map(({ sentence }) => `- ${sentence}\n`).join(""),
    bench() {
      const { corpus, machine, rounds } = saved("bench.json");
      return formatRounds(`${corpus}, ${machine.cpu}`, rounds);
    },
    spacy() {
      const measured = saved("spacy.json");
      return formatCurves(`${measured.corpus}, ${measured.machine.cpu}`, measured);
    },
    speed: () => speedSentence(saved("bench.json").rounds),
    card: () => formatModelCard(ModelCard.parse(saved(MODEL_CARD))),
    scale: () => formatScale(saved("scale.json")),
    options: optionTables,
  };
}

/** From `<!-- NAME -->` to `<!-- /NAME -->`. */
export const QUOTE = /<!-- (\S+) -->\n[^]*?<!-- \/\1 -->/g;

/** The README and the manual, by path. */
export function manualPages(): Map<string, string> {
  const paths = [projectPath("README.md"), ...filesIn(projectPath("docs"), /\.md$/)];
  return new Map(paths.map((path) => [path, Deno.readTextFileSync(path)]));
}

/** A page with each of its quotes brought up to date, and laid out by `deno fmt`. */
export function withQuotes(page: string, results: FolderResults): string {
  const texts = quotes(results);
  const updated = page.replace(QUOTE, (_, name) => {
    if (!Object.hasOwn(texts, name)) throw new Error(`No record gives the quote ${name}`);
    return `<!-- ${name} -->\n\n${texts[name]()}\n\n<!-- /${name} -->`;
  });
  return outputOfDeno("format the manual", ["fmt", "--ext=md", "-"], updated);
}
