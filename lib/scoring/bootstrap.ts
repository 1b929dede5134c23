/** Intervals for a difference in F1, by resampling the test sentences that both systems were given. */
import { seededRandom } from "../base/random.ts";
import type { Sentence, Span } from "../corpus/sentence.ts";
import { countMatches, scoreCounts } from "./f1.ts";

/** One run's correct, predicted and gold entities in each test sentence. */
export type SentenceCounts = readonly (readonly [number, number, number])[];

export function countBySentence(
  gold: readonly Sentence[],
  predicted: readonly (readonly Span[])[],
): [number, number, number][] {
  return gold.map(({ spans }, s) => {
    const counts = countMatches(spans, predicted[s]);
    return [counts.correct, counts.predicted, counts.gold];
  });
}

/** A run's F1 on the test set, and on each resample of it. */
export interface Resampled {
  readonly f1: number;
  readonly resamples: Float64Array;
}

export interface BootstrapOptions {
  resamples?: number;
  seed?: number;
}

/** Every run is scored on the same resamples, so any two of them can be compared afterwards. */
export function resampleF1(
  runs: readonly SentenceCounts[],
  { resamples = 2000, seed = 1 }: BootstrapOptions = {},
): Resampled[] {
  const n = runs[0]?.length ?? 0, { uniform } = seededRandom(seed, "sentences");
  if (runs.some(({ length }) => length !== n)) {
    throw new RangeError("Cannot pair runs that were tested on different sentences");
  }
  // F1 needs only correct, and predicted plus gold.
  const columns = runs.map((run) => ({
    correct: Int32Array.from(run, ([correct]) => correct),
    total: Int32Array.from(run, ([, predicted, gold]) => predicted + gold),
  }));
  const results = runs.map((run) => {
    const [correct, predicted, gold] = [0, 1, 2].map((i) => run.reduce((sum, c) => sum + c[i], 0));
    return {
      f1: scoreCounts({ correct, predicted, gold }).f1,
      resamples: new Float64Array(resamples),
    };
  });
  const drawn = new Int32Array(n);
  for (let r = 0; r < resamples; r++) {
    for (let i = 0; i < n; i++) drawn[i] = uniform() * n;
    columns.forEach(({ correct, total }, run) => {
      let right = 0, all = 0;
      for (let i = 0; i < n; i++) right += correct[drawn[i]], all += total[drawn[i]];
      results[run].resamples[r] = all === 0 ? 0 : 200 * right / all;
    });
  }
  return results;
}

export interface Interval {
  /** The mean F1 of the first system less that of the second. */
  readonly difference: number;
  /** The middle 95% of the resampled differences. */
  readonly low: number;
  readonly high: number;
}

/**
 * `a[i]` and `b[i]` share a seed. Each resample draws seeds as well as sentences, so the interval
 * covers the luck of training too, as far as so few seeds can show it. With one seed it cannot.
 */
export function pairedInterval(
  a: readonly Resampled[],
  b: readonly Resampled[],
  seed = 1,
): Interval {
  if (a.length === 0 || a.length !== b.length) {
    throw new RangeError(`Cannot pair ${a.length} runs with ${b.length}`);
  }
  const random = seededRandom(seed, "seeds");
  const meanOver = (gap: (i: number) => number) =>
    a.reduce((sum, _, i) => sum + gap(i), 0) / a.length;
  const differences = a[0].resamples.map((_, r) =>
    meanOver(() => {
      const i = random.integer(a.length);
      return a[i].resamples[r] - b[i].resamples[r];
    })
  ).sort();
  const tail = Math.floor(0.025 * differences.length);
  return {
    difference: meanOver((i) => a[i].f1 - b[i].f1),
    low: differences[tail],
    high: differences[differences.length - 1 - tail],
  };
}

/** The interval for two systems, each given as one run a seed. */
export function pairedBootstrap(
  a: readonly SentenceCounts[],
  b: readonly SentenceCounts[],
  options: BootstrapOptions = {},
): Interval {
  const runs = resampleF1([...a, ...b], options);
  return pairedInterval(runs.slice(0, a.length), runs.slice(a.length), options.seed);
}
