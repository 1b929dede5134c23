/** The files and text that are derived from Table 2's records. */
import { datasetTitle, JNLPBA_TYPES } from "../../corpus/datasets.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "../grid.ts";
import { ROWS } from "./data.ts";
import type { Table2Record } from "./record.ts";
import { ablationOf, type Cell, isTable2Run, scoreRows, table2Cells } from "./rows.ts";

const RUN = ["corpus", "types", "method", "recipe", "seed"] as const;
const SCORE = ["entity_type", "precision", "recall", "f1"] as const;

export function formatCell(cell: Cell | undefined): string {
  if (!cell) return "";
  return cell.f1.toFixed(2) + (cell.spread === undefined ? "" : ` ± ${cell.spread.toFixed(2)}`);
}

/** One corpus and recipe as the paper lays them out, with its micro F1 beside ours. */
function gridOf(cells: Cell[]): Grid {
  const { corpus, recipe } = cells[0], paper = corpus === "jnlpba";
  const present = new Set(cells.map(({ entity_type }) => entity_type));
  const columns = new Set([...JNLPBA_TYPES.filter((type) => present.has(type)), ...present]);
  columns.delete("micro");
  const lines = Map.groupBy(cells, ({ types, method }) => `${types} ${method}`).values();
  const rows = [...lines].map((line) => {
    const { types, method, seeds } = line[0];
    const at = (type: string) => line.find(({ entity_type }) => entity_type === type);
    return [
      types > 1 ? `${types}-split` : "",
      ROWS[method].title,
      `${seeds}`,
      ...[...columns, "micro"].map((type) => formatCell(at(type))),
      ...paper ? [at("micro")?.paper?.toFixed(2) ?? ""] : [],
    ];
  });
  return {
    caption: `Test F1 on ${datasetTitle(corpus)}, ${recipe} recipe`,
    header: ["Split", "Method", "Seeds", ...columns, "Micro", ...paper ? ["Paper's micro"] : []],
    rows,
    textColumns: 2,
  };
}

function table2Grids(records: readonly Table2Record[]): Grid[] {
  const blocks = Map.groupBy(table2Cells(records), ({ corpus, recipe }) => `${corpus} ${recipe}`);
  return [...blocks.values()].map(gridOf);
}

export function formatTable2(records: readonly Table2Record[]): string {
  return table2Grids(records).map(asMarkdown).join("\n");
}

/** What the runs of one configuration have in common: all but the seed. */
const configuration = ({ settings: s }: Table2Record) =>
  JSON.stringify([s.corpus, s.types, s.method, s.recipe.name]);

function runsGrid(records: readonly Table2Record[], caption: string): Grid {
  const lines = Map.groupBy(records, (run) => configuration(run) + run.settings.share).values();
  const rows = [...lines].map((runs) => {
    const { settings: { corpus, method, recipe }, training } = runs[0];
    return [
      ...[corpus, method, recipe.name, `${runs.length}`, `${training.sentences}`],
      meanAndSpread(runs.map(({ epochs, keptEpoch }) => epochs[keptEpoch - 1].devel.micro.f1)),
      meanAndSpread(runs.map(({ test }) => test.micro.f1)),
    ];
  });
  const header = ["Corpus", "Method", "Recipe", "Seeds", "Sentences", "Devel F1", "Test F1"];
  return { caption, header, rows, textColumns: 3 };
}

/** A line a configuration, for the experiments that the paper has no table for. */
export function formatRuns(records: readonly Table2Record[]): string {
  return asMarkdown(runsGrid(records, "Micro F1"));
}

/** The runs at smaller budgets, and the runs at Table 2's budget that continue their curves. */
export function budgetRuns(records: readonly Table2Record[]): Table2Record[] {
  const curve = (run: Table2Record) => configuration(run) + run.settings.seed;
  const swept = new Set(records.filter(({ settings }) => settings.share < 1).map(curve));
  return records.filter((record) => swept.has(curve(record)));
}

const scores = (runs: Table2Record[]) => sortedCsv(runs.flatMap(scoreRows), [...RUN, ...SCORE]);

export function table2Files(records: readonly Table2Record[]): Record<string, string> {
  return tableFiles("table2", scores(records.filter(isTable2Run)), table2Grids(records));
}

export function budgetFiles(records: readonly Table2Record[]): Record<string, string> {
  const swept = budgetRuns(records);
  const rows = swept.flatMap((record) => {
    const { settings: { share }, training: { sentences, entities } } = record;
    const budget = { share, sentences, entities: Object.values(entities).reduce((a, b) => a + b) };
    return scoreRows(record).map((row) => ({ ...row, ...budget }));
  });
  const csv = sortedCsv(rows, [...RUN, "share", "sentences", "entities", ...SCORE]);
  return tableFiles("budget", csv, [runsGrid(swept, "Micro F1 against annotation budget")]);
}

export function ablationFiles(records: readonly Table2Record[]): Record<string, string> {
  const ablated = records.filter(ablationOf);
  const grid = runsGrid(ablated, "Micro F1 with one part taken away");
  return tableFiles("ablations", scores(ablated), [grid]);
}
