/** Gaps between two systems, paired seed by seed, and their intervals. */
import jnlpba from "../../data/jnlpba-test-documents.json" with { type: "json" };
import { signed } from "../base/grid.ts";
import { pairedInterval, resampleF1, type SentenceCounts } from "../scoring/bootstrap.ts";
import type { Gap } from "../scoring/verdict.ts";

/** The number of sentences in each abstract of JNLPBA's test set, in order. */
export const JNLPBA_TEST_DOCUMENTS: readonly number[] = jnlpba.sentences;

/** Of the data sets that we name, only JNLPBA marks the documents of its test set. */
export function testDocumentsOf(corpus: string): readonly number[] | undefined {
  return corpus === "jnlpba" ? JNLPBA_TEST_DOCUMENTS : undefined;
}

/** One system on one test set, in one run. */
export interface TestResult {
  readonly seed: number;
  /**
   * Its counts in each test sentence. It is a function, since a browser downloads them only when
   * they are read.
   */
  counts(): SentenceCounts;
  /** The sizes of the test set's documents. Without them, sentences are resampled. */
  readonly documents?: readonly number[];
}

/** For a caption: what the intervals of these runs resample. */
export function describeIntervals({ documents }: TestResult): string {
  return `95% intervals over seeds and test ${documents ? "documents" : "sentences"}`;
}

/** A gap in F1 with its 95% interval. */
export interface PairedGap extends Gap {
  /** How many seeds both sides have, and the gap under each. */
  readonly seeds: number;
  readonly bySeed: readonly number[];
}

/** The F1 of `a` less that of `b`, over the seeds that both have. Undefined if they share none. */
export function pairedGap(
  a: readonly TestResult[],
  b: readonly TestResult[],
): PairedGap | undefined {
  const [first, second] = [a, b].map((side) => new Map(side.map((run) => [run.seed, run])));
  if (first.size < a.length || second.size < b.length) {
    throw new RangeError("Cannot pair runs seed by seed: one side has several runs of a seed");
  }
  const seeds = [...first.keys()].filter((seed) => second.has(seed));
  const { documents } = a[0] ?? {};
  if (seeds.length === 0) return undefined;
  const counts = [first, second].flatMap((side) => seeds.map((seed) => side.get(seed)!.counts()));
  const resampled = resampleF1(counts, { documents });
  const ours = resampled.slice(0, seeds.length);
  const theirs = resampled.slice(seeds.length);
  const { difference, low, high } = pairedInterval(ours, theirs);
  return {
    gap: difference,
    low,
    high,
    seeds: seeds.length,
    bySeed: ours.map(({ f1 }, i) => f1 - theirs[i].f1),
  };
}

/** As in "+0.08 (−0.63 to +0.80)". */
export function formatGap({ gap, low, high }: Gap): string {
  return `${signed(gap)} (${signed(low)} to ${signed(high)})`;
}

/** For a table's cell: empty if there is no gap to give. */
export function gapCell(a: readonly TestResult[], b: readonly TestResult[]): string {
  const gap = a[0] === b[0] ? undefined : pairedGap(a, b);
  return gap ? formatGap(gap) : "";
}
