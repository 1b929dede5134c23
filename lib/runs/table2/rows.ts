/** From run records to the rows of tables. */
import jstat from "jstat";
import { parseRecipeName } from "../tagger_job.ts";
import { ROWS, TABLE2_METHODS, type Table2Method } from "./data.ts";
import { ABLATIONS } from "./plan.ts";
import { paperF1 } from "./published.ts";
import type { Table2Record } from "./record.ts";

/** One test score of one run: a line of `table2.csv`. */
export interface ScoreRow {
  corpus: string;
  /** N, or 1 for 1-Type. */
  types: number;
  method: Table2Method;
  recipe: string;
  seed: number;
  /** A type, or `micro`. */
  entity_type: string;
  precision: number;
  recall: number;
  f1: number;
}

/** How tables and figures name each row of Table 2. */
export const METHOD_TITLES = Object.fromEntries(
  TABLE2_METHODS.map((method) => [method, ROWS[method].title]),
) as Record<Table2Method, string>;

/** The one thing that a run changes, if it changes any. */
export function variantOf({ settings }: Table2Record): string | undefined {
  return parseRecipeName(settings)?.variant;
}

/** What a run of Partial leaves out of the tagger, if anything. */
export function ablationOf(run: Table2Record): string | undefined {
  return ABLATIONS.find((name) => name === variantOf(run) && run.settings.method === "partial");
}

/** Whether a run is a row of Table 2, rather than a teacher, a smaller budget or a variant. */
export function isTable2Run(run: Table2Record): boolean {
  return run.settings.method !== "teacher" && run.settings.share === 1 && !variantOf(run);
}

/** A run's types in the split's order, then `micro` unless that would repeat its only type. */
export function scoreRows({ settings, test }: Table2Record): ScoreRow[] {
  const { corpus, types, method, recipe, seed } = settings;
  if (method === "teacher") return [];
  const scores = Object.entries(test.types);
  if (method !== "one-type") scores.push(["micro", test.micro]);
  const run = { corpus, types: types.length, method, recipe: recipe.name, seed };
  return scores.map(([entity_type, { precision, recall, f1 }]) => (
    { ...run, entity_type, precision, recall, f1 }
  ));
}

/** One cell of Table 2 over seeds. */
export interface Cell extends Omit<ScoreRow, "seed"> {
  seeds: number;
  /** The sample standard deviation of F1; none for one seed. */
  spread?: number;
  /** The paper's F1, on JNLPBA only. */
  paper?: number;
}

/** Means over seeds, in the order of the paper's table. */
export function summarise(rows: readonly ScoreRow[]): Cell[] {
  const groups = Map.groupBy(
    rows,
    (row) => JSON.stringify([row.corpus, row.recipe, row.types, row.method, row.entity_type]),
  );
  const cells = [...groups.values()].map((group): Cell => {
    const { corpus, types, method, recipe, entity_type } = group[0], seeds = group.length;
    const [precision, recall, f1] = (["precision", "recall", "f1"] as const)
      .map((key) => jstat.mean(group.map((row) => row[key])));
    return {
      ...{ corpus, types, method, recipe, entity_type, precision, recall, f1, seeds },
      spread: seeds > 1 ? jstat.stdev(group.map((row) => row.f1), true) : undefined,
      paper: corpus === "jnlpba" ? paperF1(types, method, entity_type) : undefined,
    };
  });
  const block = ({ types }: Cell) => types === 1 ? Infinity : types;
  return cells.sort((a, b) =>
    a.corpus.localeCompare(b.corpus) || a.recipe.localeCompare(b.recipe) || block(a) - block(b) ||
    TABLE2_METHODS.indexOf(a.method) - TABLE2_METHODS.indexOf(b.method)
  );
}

/** The cells of Table 2 that `records` hold. */
export function table2Cells(records: readonly Table2Record[]): Cell[] {
  return summarise(records.filter(isTable2Run).flatMap(scoreRows));
}
