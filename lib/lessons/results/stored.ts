/** Reads the records of stored runs. The other files of this folder make tables and figures of them. */
import { UserError } from "../../base/errors.ts";
import { checkOptions, FLAG, listChoices } from "../../base/options.ts";
import { type DataFrame, table } from "../output/tables.ts";
import { type Experiment, loadRuns } from "../../experiments/experiment.ts";
import { EXPERIMENTS } from "../../experiments/experiments.ts";
import type { TestResult } from "../../experiments/gaps.ts";
import { guidelineRows } from "../../experiments/guidelines.ts";
import { missingRows } from "../../experiments/missing.ts";
import { ownFolder, REFERENCE_FOLDER } from "../../jobs/records.ts";

const KINDS = [
  "table2",
  "espa",
  "bridge",
  "integration",
  "missing",
  "guidelines",
  "active",
] as const;
type Kind = typeof KINDS[number];
type RecordOf<K extends Kind> = typeof EXPERIMENTS[K] extends Experiment<infer R> ? R : never;

/** Refuses a name that no run has, since it is probably misspelt. */
export function requireKnown(key: string, name: string, known: readonly string[]): void {
  if (known.includes(name)) return;
  const expected = listChoices([...new Set(known)]);
  throw new UserError(`No stored run has the ${key} "${name}": expected ${expected}`);
}

/** A cache of the committed runs. The reader's own are read each time, since they may change. */
const reference = new Map<Kind, Promise<unknown[]>>();

/**
 * Every record of one kind of run, whole: the committed ones, or with `yours` those that
 * `deno task reproduce` left on this machine. `table2` has the teachers and the variants too.
 */
export async function storedRecords<K extends Kind>(
  kind: K,
  options: { yours?: boolean } = {},
): Promise<RecordOf<K>[]> {
  requireKnown("kind", kind, KINDS);
  checkOptions("a query of stored runs", { yours: FLAG }, options);
  const { yours } = options;
  const load = (folder: string) => loadRuns(EXPERIMENTS[kind] as Experiment, folder);
  if (!yours && !reference.has(kind)) {
    const loading = load(REFERENCE_FOLDER);
    reference.set(kind, loading);
    loading.catch(() => reference.delete(kind)); // In a browser, the next download may work.
  }
  return [...await (yours ? load(ownFolder()) : reference.get(kind)!)] as RecordOf<K>[];
}

export function withoutCounts<Row extends TestResult>({ counts: _, documents: __, ...row }: Row) {
  return row;
}

/** The rows of `missing.csv` as a danfojs frame: JNLPBA with only some of its mentions marked. */
export async function storedMissing(options: { yours?: boolean } = {}): Promise<DataFrame> {
  const rows = missingRows(await storedRecords("missing", options));
  return table(rows.map(withoutCounts));
}

/** The rows of `guidelines.csv` as a danfojs frame: corpora that mark one type by different rules. */
export async function storedGuidelines(options: { yours?: boolean } = {}): Promise<DataFrame> {
  const rows = guidelineRows(await storedRecords("guidelines", options));
  return table(rows.map(withoutCounts));
}
