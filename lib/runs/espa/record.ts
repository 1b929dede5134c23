/** The record of one task and seed: every scheme at every budget. It holds counts, and no text. */
import { z } from "zod";
import { SCHEME_NAMES } from "../../espa/simulation.ts";
import { TASK_NAMES } from "../../espa/task.ts";
import { readRecords, RecordHead } from "../records.ts";

export const KIND = "espa", RESULTS_VERSION = 1;

export const EspaSettings = z.object({
  task: z.enum(TASK_NAMES),
  /** Draws what is annotated, and the order in which the perceptron sees it. */
  seed: z.int(),
  epochs: z.int(),
  /** The limit on SSPAN's rounds. */
  rounds: z.int(),
  schemes: z.array(z.enum(SCHEME_NAMES)),
  /** In percent of the pool's labels. */
  budgets: z.array(z.number()),
  /** The SHA-256 of the lines "SHA-256 path" of the corpus's files, in the manifest's order. */
  dataHash: z.string(),
});
export type EspaSettings = z.infer<typeof EspaSettings>;

const Counts = z.object({ correct: z.int(), predicted: z.int(), gold: z.int() });

const Size = z.object({
  structures: z.int(),
  labels: z.int(),
  /** Structures whose gold labels break a constraint. */
  breaking: z.int(),
});

export const EspaRecord = RecordHead.extend({
  settings: EspaSettings,
  data: z.object({
    initial: Size,
    pool: Size,
    test: Size,
    leftOut: z.record(z.string(), z.int()),
  }),
  /** On the test set: the trivial rule, and the perceptron after the initial set alone. */
  baseline: Counts,
  initial: Counts,
  /** See `Outcome` in lib/espa/simulation.ts. */
  outcomes: z.array(z.object({
    scheme: z.enum(SCHEME_NAMES),
    budget: z.number(),
    structures: z.object({ whole: z.int(), part: z.int(), empty: z.int() }),
    labels: z.object({ known: z.int(), filled: z.int(), filledCorrectly: z.int() }),
    lifted: z.int(),
    test: Counts,
  })),
  cpuSeconds: z.number(),
});
export type EspaRecord = z.infer<typeof EspaRecord>;

/** The runs in a folder, by task and seed. Where new code or data redid one, the latest counts. */
export async function loadEspaRuns(out: string): Promise<EspaRecord[]> {
  const records = await readRecords(out, KIND, EspaRecord);
  const latest = new Map(records.map((run) => [`${run.settings.task} ${run.settings.seed}`, run]));
  return [...latest.values()]
    .sort(({ settings: a }, { settings: b }) => a.task.localeCompare(b.task) || a.seed - b.seed);
}
