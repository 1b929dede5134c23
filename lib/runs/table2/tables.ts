/** The files and text that are derived from Table 2's records. */
import { JNLPBA_TYPES } from "../../corpus/datasets.ts";
import { sortedCsv } from "../csv.ts";
import { asLatex, asMarkdown, type Grid } from "../grid.ts";
import type { Table2Record } from "./record.ts";
import {
  ablationOf,
  type Cell,
  isTable2Run,
  METHOD_TITLES,
  scoreRows,
  table2Cells,
} from "./rows.ts";

const RUN = ["corpus", "types", "method", "recipe", "seed"] as const;
const SCORE = ["entity_type", "precision", "recall", "f1"] as const;

export function formatCell(cell: Cell | undefined): string {
  if (!cell) return "";
  return cell.f1.toFixed(2) + (cell.spread === undefined ? "" : ` ± ${cell.spread.toFixed(2)}`);
}

/** Records of `quick` and `fast` exist with subword vectors and without, under the one name. */
function mixtureOf(records: readonly Table2Record[], { corpus, recipe }: Cell): string {
  const own = records.filter(isTable2Run)
    .filter(({ settings }) => settings.corpus === corpus && settings.recipe.name === recipe);
  const plain = own.filter(({ settings }) => !settings.recipe.enrichment).length;
  if (plain === 0 || plain === own.length) return "";
  return ` (MIXED: ${plain} of ${own.length} runs lack subword vectors, and need redoing)`;
}

/** One corpus and recipe as the paper lays them out, with its micro F1 beside ours. */
function gridOf(cells: Cell[], remark: string): Grid {
  const { corpus, recipe } = cells[0], real = corpus === "jnlpba";
  const lines = Map.groupBy(cells, ({ types, method }) => `${types} ${method}`).values();
  const rows = [...lines].map((line) => {
    const { types, method, seeds } = line[0];
    const at = (type: string) => line.find(({ entity_type }) => entity_type === type);
    return [
      types > 1 ? `${types}-split` : "",
      METHOD_TITLES[method],
      `${seeds}`,
      ...[...JNLPBA_TYPES, "micro"].map((type) => formatCell(at(type))),
      ...real ? [at("micro")?.paper?.toFixed(2) ?? ""] : [],
    ];
  });
  const title = real ? "JNLPBA" : "the TOY corpus (generated; not comparable with the paper)";
  return {
    caption: `Test F1 on ${title}, ${recipe} recipe${remark}`,
    header: [
      "Split",
      "Method",
      "Seeds",
      ...JNLPBA_TYPES,
      "Micro",
      ...real ? ["Paper's micro"] : [],
    ],
    rows,
    textColumns: 2,
  };
}

function table2Grids(records: readonly Table2Record[]): Grid[] {
  const blocks = Map.groupBy(table2Cells(records), ({ corpus, recipe }) => `${corpus} ${recipe}`);
  return [...blocks.values()].map((cells) => gridOf(cells, mixtureOf(records, cells[0])));
}

export function formatTable2(records: readonly Table2Record[]): string {
  return table2Grids(records).map(asMarkdown).join("\n");
}

function runsGrid(records: readonly Table2Record[], caption: string): Grid {
  const rows = records.map(({ settings, training, epochs, keptEpoch, test }) => [
    settings.corpus,
    settings.method,
    settings.recipe.name,
    ...[settings.seed, training.sentences].map(String),
    ...[epochs[keptEpoch - 1].devel, test].map(({ micro }) => micro.f1.toFixed(2)),
  ]);
  const header = ["Corpus", "Method", "Recipe", "Seed", "Sentences", "Devel F1", "Test F1"];
  return { caption, header, rows, textColumns: 3 };
}

/** A line a run, for the experiments that the paper has no table for. */
export function formatRuns(records: readonly Table2Record[]): string {
  return asMarkdown(runsGrid(records, "Micro F1 on the 5-split"));
}

/** The runs at smaller budgets, and the runs at Table 2's own that continue their curves. */
export function budgetRuns(records: readonly Table2Record[]): Table2Record[] {
  const curve = ({ settings: s }: Table2Record) =>
    JSON.stringify([s.corpus, s.types, s.method, s.recipe.name, s.seed]);
  const swept = new Set(records.filter(({ settings }) => settings.share < 1).map(curve));
  return records.filter((record) => swept.has(curve(record)));
}

/** Contents by file name: each table as CSV, Markdown and LaTeX, unless it has no run. */
export function table2Files(records: readonly Table2Record[]): Map<string, string> {
  const files = new Map<string, string>();
  function add(name: string, csv: string, grids: Grid[]): void {
    if (!grids.some(({ rows }) => rows.length > 0)) return;
    files.set(`${name}.csv`, csv);
    files.set(`${name}.md`, grids.map(asMarkdown).join("\n"));
    files.set(`${name}.tex`, grids.map(asLatex).join("\n"));
  }
  const scores = (runs: Table2Record[]) => sortedCsv(runs.flatMap(scoreRows), [...RUN, ...SCORE]);
  add("table2", scores(records.filter(isTable2Run)), table2Grids(records));

  const swept = budgetRuns(records), ablated = records.filter(ablationOf);
  const budgets = swept.flatMap((record) => {
    const { settings: { share }, training: { sentences, entities } } = record;
    const budget = { share, sentences, entities: Object.values(entities).reduce((a, b) => a + b) };
    return scoreRows(record).map((row) => ({ ...row, ...budget }));
  });
  add("budget", sortedCsv(budgets, [...RUN, "share", "sentences", "entities", ...SCORE]), [
    runsGrid(swept, "Micro F1 against annotation budget"),
  ]);
  add("ablations", scores(ablated), [runsGrid(ablated, "Micro F1 with one part taken away")]);
  return files;
}
