/** Every file that follows from a folder of records, and the tables that the manual quotes. */
import { join } from "node:path";
import { projectPath } from "../base/files.ts";
import { figureSvg } from "../display/figure.ts";
import { headlineFigure } from "../display/headline.ts";
import { formatShares } from "../bench/profile.ts";
import { formatScale } from "../bench/scale_table.ts";
import { formatRounds } from "../bench/speed.ts";
import { judgeZhi } from "../runs/claims.ts";
import { asMarkdown, type Grid } from "../runs/grid.ts";
import { REFERENCE_FOLDER } from "../runs/records.ts";
import { resultsIn } from "../runs/results.ts";
import { headlineCells, headlineGrid } from "../runs/table2/headline.ts";
import { loadTable2Runs, type Table2Record } from "../runs/table2/record.ts";

/** Contents by path: the tables of every experiment that `out` has runs of, and the figure. */
export async function derivedFiles(out: string): Promise<Map<string, string>> {
  const tables = Object.entries((await resultsIn(out)).tables);
  const files = new Map(tables.map(([name, text]) => [join(out, name), text]));
  const runs = await loadTable2Runs(out);
  if (headlineCells(runs).size > 0) {
    files.set(join(out, "table2.svg"), await figureSvg(headlineFigure(runs)));
  }
  return files;
}

async function savedBench(name: string) {
  return JSON.parse(await Deno.readTextFile(join(REFERENCE_FOLDER, name)));
}

function fromRuns(gridOf: (runs: Table2Record[]) => Grid): () => Promise<string> {
  return async () => asMarkdown(gridOf(await loadTable2Runs(REFERENCE_FOLDER)));
}

/** What goes between `<!-- name -->` and `<!-- /name -->`, and in which page. */
const QUOTES: [page: string, name: string, text: () => Promise<string>][] = [
  ["README.md", "headline", fromRuns((runs) => headlineGrid(runs, ["quick", "fast"]))],
  ["README.md", "verdicts", async () => {
    const findings = judgeZhi(await loadTable2Runs(REFERENCE_FOLDER), "fast");
    return findings.map(({ sentence }) => `- ${sentence}\n`).join("");
  }],
  ["README.md", "strong", fromRuns((runs) => headlineGrid(runs, ["fast", "strong"]))],
  ["docs/speed.md", "bench", async () => {
    const saved = await savedBench("bench.json");
    return `${formatRounds(`${saved.corpus}, ${saved.machine.cpu}`, saved.rounds)}\n`;
  }],
  ["docs/speed.md", "shares", async () => formatShares((await savedBench("bench.json")).shares)],
  ["docs/speed.md", "scale", async () => formatScale(await savedBench("scale.json"))],
];

/** Contents by path: the pages that quote reference results, with those brought up to date. */
export async function quotingPages(): Promise<Map<string, string>> {
  const pages = new Map<string, string>();
  for (const [page, name, text] of QUOTES) {
    const path = projectPath(page), quoted = await text();
    const [before, , after] = (pages.get(path) ?? await Deno.readTextFile(path)).split(
      new RegExp(`<!-- /?${name} -->`),
    );
    if (after === undefined) throw new Error(`${page} has lost its ${name} markers`);
    pages.set(path, `${before}<!-- ${name} -->\n\n${quoted}\n<!-- /${name} -->${after}`);
  }
  return pages;
}
