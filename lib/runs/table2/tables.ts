/** The files and text that are derived from Table 2's records. */
import { markdownTable } from "markdown-table";
import { JNLPBA_TYPES } from "../../corpus/datasets.ts";
import { sortedCsv } from "../csv.ts";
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

function formatCell(cell: Cell | undefined): string {
  if (!cell) return "";
  return cell.f1.toFixed(2) + (cell.spread === undefined ? "" : ` ± ${cell.spread.toFixed(2)}`);
}

/** One corpus and recipe as the paper lays them out, with its micro F1 beside ours. */
function formatBlock(cells: Cell[]): string {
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
  const header = ["Split", "Method", "Seeds", ...JNLPBA_TYPES, "Micro"];
  if (real) header.push("Paper's micro");
  const align = header.map((_, i) => i < 2 ? "l" : "r");
  const title = real ? "JNLPBA" : "TOY corpus (generated; not comparable with the paper)";
  return `Test F1 on ${title}, ${recipe} recipe:\n\n${
    markdownTable([header, ...rows], { align })
  }\n`;
}

export function formatTable2(records: readonly Table2Record[]): string {
  const blocks = Map.groupBy(table2Cells(records), ({ corpus, recipe }) => `${corpus} ${recipe}`);
  return [...blocks.values()].map(formatBlock).join("\n");
}

/** A line a run, for the experiments that the paper has no table for. */
export function formatRuns(records: readonly Table2Record[]): string {
  const rows = records.map(({ settings, training, epochs, keptEpoch, test }) => [
    settings.corpus,
    settings.method,
    settings.recipe.name,
    ...[settings.seed, training.sentences].map(String),
    ...[epochs[keptEpoch - 1].devel, test].map(({ micro }) => micro.f1.toFixed(2)),
  ]);
  const header = ["Corpus", "Method", "Recipe", "Seed", "Sentences", "Devel F1", "Test F1"];
  return `${
    markdownTable([header, ...rows], { align: header.map((_, i) => i < 3 ? "l" : "r") })
  }\n`;
}

/** The runs at smaller budgets, and the runs at Table 2's own that continue their curves. */
export function budgetRuns(records: readonly Table2Record[]): Table2Record[] {
  const curve = ({ settings: s }: Table2Record) =>
    JSON.stringify([s.corpus, s.types, s.method, s.recipe.name, s.seed]);
  const swept = new Set(records.filter(({ settings }) => settings.share < 1).map(curve));
  return records.filter((record) => swept.has(curve(record)));
}

/** Contents by file name. A table without a run has no file. */
export function table2Files(records: readonly Table2Record[]): Map<string, string> {
  const files = new Map<string, string>();
  const table2 = records.filter(isTable2Run).flatMap(scoreRows);
  if (table2.length > 0) {
    files.set("table2.csv", sortedCsv(table2, [...RUN, ...SCORE]));
    files.set("table2.md", formatTable2(records));
  }
  const budgets = budgetRuns(records).flatMap((record) => {
    const { settings: { share }, training: { sentences, entities } } = record;
    const budget = { share, sentences, entities: Object.values(entities).reduce((a, b) => a + b) };
    return scoreRows(record).map((row) => ({ ...row, ...budget }));
  });
  if (budgets.length > 0) {
    files.set(
      "budget.csv",
      sortedCsv(budgets, [...RUN, "share", "sentences", "entities", ...SCORE]),
    );
  }
  const ablations = records.filter(ablationOf).flatMap(scoreRows);
  if (ablations.length > 0) files.set("ablations.csv", sortedCsv(ablations, [...RUN, ...SCORE]));
  return files;
}
