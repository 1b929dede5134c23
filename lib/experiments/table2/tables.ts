/** From the records of runs on splits to rows, and to Table 2 beside the paper's. */
import published from "../../../data/published.json" with { type: "json" };
import type { Grid } from "../../base/grid.ts";
import { JNLPBA_TYPES } from "../../corpus/parts.ts";
import { datasetTitle } from "../../datasets/datasets.ts";
import { NONE, recipeName } from "../../jobs/identity.ts";
import { testDocumentsOf, type TestResult } from "../gaps.ts";
import {
  type Cell,
  columnMean,
  defineTable,
  meanAndSeeds,
  meanOf,
  pivot,
  seedCount,
  sortedBy,
  where,
} from "../table.ts";
import { develF1, scoreColumns } from "../tagger_job.ts";
import { METHOD_TITLES, PUBLISHED_METHODS, TABLE2_METHODS, type Table2Method } from "./data.ts";
import type { Table2Record } from "./record.ts";

/** The paper's Table 1: each fold of each split. */
export const PAPER_TABLE1: readonly {
  types: number;
  type: string;
  sentences: number;
  entities: number;
}[] = published.table1;

/** A cell of the paper's own Table 2, if it has one. `entityType` is a type or `micro`. */
export function paperF1(types: number, method: string, entityType = "micro"): number | undefined {
  const row = published.table2.find((row) => row.types === types && row.method === method);
  return new Map(Object.entries(row?.f1 ?? {})).get(entityType);
}

/** One run, with its test micro scores. */
export interface RunRow extends TestResult {
  corpus: string;
  /** N, or 1 for 1-Type. */
  types: number;
  method: Table2Method;
  /** The whole name, with any encoder and variant. */
  recipe: string;
  variant: string;
  share: number;
  sentences: number;
  devel_f1: number;
  precision: number;
  recall: number;
  f1: number;
  /** The paper's F1 for this row of Table 2, on JNLPBA only. */
  paper?: number;
  record: Table2Record;
}

/** A row a run. Teachers have none. */
export function runRows(records: readonly Table2Record[]): RunRow[] {
  return records.flatMap((record) => {
    const { identity, settings: { corpus, types, method, share, seed } } = record;
    if (method === "teacher") return [];

    return {
      corpus,
      types: types.length,
      method,
      recipe: recipeName(identity),
      variant: identity.variant ?? NONE,
      share,
      seed,
      sentences: record.training.sentences,
      devel_f1: develF1(record),
      ...scoreColumns(record.test.micro),
      paper: corpus === "jnlpba" ? paperF1(types.length, method) : undefined,
      counts: () => record.testCounts,
      documents: record.testDocuments ?? testDocumentsOf(corpus),
      record,
    };
  });
}

/** The runs that are rows of Table 2, rather than smaller budgets or variants. */
export function table2Rows(records: readonly Table2Record[]): RunRow[] {
  return runRows(records).filter(({ share, variant }) => share === 1 && variant === NONE);
}

/** A run's scores on one type, or on `micro`: a line of `table2.csv`. */
export type ScoreRow = RunRow & { entity_type: string };

/** A run's types in the split's order, then `micro` unless that would repeat its only type. */
export function scoreRows(run: RunRow): ScoreRow[] {
  const { corpus, types, method, record: { test } } = run;
  const scores = Object.entries(test.types);
  if (method !== "one-type") scores.push(["micro", test.micro]);
  return scores.map(([entity_type, score]) => {
    const paper = corpus === "jnlpba" ? paperF1(types, method, entity_type) : undefined;
    return { ...run, entity_type, ...scoreColumns(score), paper };
  });
}

/** The order of the paper's table, with 1-Type last. */
export function table2Order({ corpus, recipe, types, method }: RunRow): (string | number)[] {
  return [corpus, recipe, types === 1 ? Infinity : types, TABLE2_METHODS.indexOf(method)];
}

/** The cells of Table 2 that `records` hold, in its order. `f1` is the mean over `seeds`. */
export function table2Cells(records: readonly Table2Record[]): (ScoreRow & { seeds: number })[] {
  const rows = sortedBy(table2Rows(records), table2Order).flatMap(scoreRows);
  const cells = Map.groupBy(rows, (row) => JSON.stringify([table2Order(row), row.entity_type]));
  return [...cells.values()].map((cell) => (
    { ...cell[0], f1: columnMean(cell, "f1"), seeds: cell.length }
  ));
}

export const RUN_COLUMNS = ["corpus", "types", "method", "recipe", "seed"] as const;
export const SCORE_COLUMNS = ["entity_type", "precision", "recall", "f1"] as const;
const MICRO = { entity_type: "micro" };

/** A cell with the paper's F1 for its line. */
export const paperCell = ([row]: RunRow[]): string => row?.paper?.toFixed(2) ?? "";

/** A column for each type, as the paper lays them out, with its micro F1 beside ours. */
function typeColumns(grid: ScoreRow[]): [string, Cell<ScoreRow>][] {
  const present = new Set(grid.map(({ entity_type }) => entity_type));
  const types = new Set([...JNLPBA_TYPES.filter((type) => present.has(type)), ...present]);
  types.delete("micro");
  const columns: [string, Cell<ScoreRow>][] = [["Seeds", seedCount]];
  for (const entity_type of types) columns.push([entity_type, meanOf("f1", { entity_type })]);
  columns.push(["Micro", meanOf("f1", MICRO)]);
  if (grid[0].corpus === "jnlpba") {
    columns.push(["Paper's micro", (line) => paperCell(where(line, MICRO))]);
  }
  return columns;
}

export const TABLE2_TABLE = defineTable({
  name: "table2",
  rows: (records: readonly Table2Record[]) => table2Rows(records).flatMap(scoreRows),
  columns: [...RUN_COLUMNS, ...SCORE_COLUMNS],
  pivot: {
    caption: ({ corpus, recipe }) => `Test F1 on ${datasetTitle(corpus)}, ${recipe} recipe`,
    lines: {
      Split: ({ types }) => types > 1 ? `${types}-split` : "",
      Method: ({ method }) => METHOD_TITLES[method],
    },
    cells: typeColumns,
    order: table2Order,
  },
});

/** The runs behind the front page: the paper's rows of JNLPBA's 5-split. */
export function headlineRows(records: readonly Table2Record[]): RunRow[] {
  return where(table2Rows(records), { corpus: "jnlpba", types: 5 })
    .filter(({ method }) => PUBLISHED_METHODS.includes(method));
}

/** A column for each of `recipes`, and a line for each published method. */
export function headlineGrid(records: readonly Table2Record[], recipes: readonly string[]): Grid {
  const ours = (recipe: string) => meanAndSeeds<RunRow>("f1", { recipe });
  return pivot(headlineRows(records), {
    caption: () => "Test micro F1 on the 5-split of JNLPBA, as mean ± standard deviation (seeds)",
    lines: { Method: ({ method }) => METHOD_TITLES[method] },
    cells: {
      "The paper": paperCell,
      ...Object.fromEntries(recipes.map((recipe) => [`Ours, ${recipe}`, ours(recipe)])),
    },
    order: ({ method }) => [PUBLISHED_METHODS.indexOf(method)],
  })[0];
}
