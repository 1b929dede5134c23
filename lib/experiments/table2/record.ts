/** The record of one tagger trained on one simulated split. It holds no corpus text or gold span. */
import { z } from "zod";
import type { Span } from "../../corpus/sentence.ts";
import { CountsBySentence, TaggerRecordHead } from "../../jobs/records.ts";
import { Assessment, EpochReport } from "../../training/reports.ts";
import { TaggerSettings, Training } from "../tagger_job.ts";
import { TABLE2_METHODS } from "./data.ts";

export const Table2Settings = TaggerSettings.extend({
  /** `jnlpba`, `toy`, or a user's. */
  corpus: z.string(),
  /** The size of the training set, to which the recipe is fitted. JNLPBA's goes without saying. */
  sentences: z.int().optional(),
  /** The N types of the split, one a fold; for 1-Type, its type. */
  types: z.array(z.string()),
  method: z.enum([...TABLE2_METHODS, "teacher"]),
  /** The fold that one of Propagate's teachers learns from. */
  fold: z.int().optional(),
  /** The share of each fold that is annotated: 1, except in the budget sweep. */
  share: z.number(),
  /** How the folds are dealt, if not as random sentences. */
  sample: z.enum(["abstracts", "first", "last"]).optional(),
  /** Fingerprints of what a caller of `compare` brought: a method, an encoder, or the folds. */
  own: z.partialRecord(z.enum(["method", "encoder", "folds"]), z.string()).optional(),

  /** SHA-256 of the data. */
  hashes: z.object({
    train: z.string(),
    devel: z.string(),
    test: z.string(),
    vectors: z.string().nullable(),
  }),
});
export type Table2Settings = z.infer<typeof Table2Settings>;

/** Sentence by sentence: start, end, and the type's place in `settings.types`, for each span. */
const PackedSpans = z.array(z.array(z.number()));

export const Table2Record = TaggerRecordHead.extend({
  settings: Table2Settings,
  /** What the annotators delivered. */
  training: z.object({
    sentences: z.int(),
    tokens: z.int(),
    entities: z.record(z.string(), z.int()),
  }),
  /** The epochs of self-training's teacher, if there was one. `epochs` are then the student's. */
  teacherEpochs: z.array(EpochReport).optional(),
  ...Training.shape,
  test: Assessment,
  testSpans: PackedSpans,
  testCounts: CountsBySentence,
  /** The sizes of the test set's documents, if it is a user's and marks enough of them. */
  testDocuments: z.array(z.int()).optional(),
  /** A teacher's entities in every training sentence outside its own fold. */
  proposals: PackedSpans.optional(),
});
export type Table2Record = z.infer<typeof Table2Record>;

export function packSpans(spans: readonly Span[], types: readonly string[]): number[] {
  return spans.flatMap(({ start, end, type }) => [start, end, types.indexOf(type)]);
}

/** One sentence's spans, from the numbers that a record stores. `types` are the record's. */
export function unpackSpans(packed: readonly number[], types: readonly string[]): Span[] {
  return Array.from({ length: packed.length / 3 }, (_, i) => {
    const [start, end, type] = packed.slice(3 * i, 3 * i + 3);
    return { start, end, type: types[type] };
  });
}
