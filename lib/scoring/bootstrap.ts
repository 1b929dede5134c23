/**
 * Intervals for F1, and for a difference in F1, by resampling the test set. Sentences of one
 * document share their names, so a tagger's mistakes come in clusters. Resampling sentences ignores
 * that and gives too narrow an interval, so whole documents are resampled where there are enough.
 */
import jstat from "jstat";
import { mean, sum } from "../base/numbers.ts";
import { seededRandom } from "../base/random.ts";
import type { Sentence, Span } from "../corpus/sentence.ts";
import { countMatches, scoreCounts } from "./f1.ts";

/** One run's entities in each test sentence, and the sentence's document if it has one. */
export type SentenceCounts = readonly (readonly [
  correct: number,
  predicted: number,
  gold: number,
  document?: number,
])[];

/** Each sentence's counts without its document, as a run's record stores them. */
export function countTriples(
  gold: readonly Pick<Sentence, "spans">[],
  predicted: readonly (readonly Span[])[],
): [correct: number, predicted: number, gold: number][] {
  return gold.map(({ spans }, s) => {
    const counts = countMatches(spans, predicted[s]);
    return [counts.correct, counts.predicted, counts.gold];
  });
}

/** The counts with each sentence's document, numbered from 0, so that the bootstrap can use it. */
export function countBySentence(
  gold: readonly Pick<Sentence, "spans" | "document">[],
  predicted: readonly (readonly Span[])[],
): [correct: number, predicted: number, gold: number, document?: number][] {
  let number = -1;
  return countTriples(gold, predicted).map((counts, s) => {
    if (gold[s].document === undefined) return counts;
    if (gold[s].document !== gold[s - 1]?.document) number++;
    return [...counts, number];
  });
}

/**
 * Too few documents give too narrow an interval as well. In test sets drawn from JNLPBA's abstracts,
 * the 95% interval by sentence held the true F1 about 81% of the time, whatever their size. By
 * document it did so 72% of the time with 3 abstracts, 82% with 5, 88% with 10 and 94% with 50.
 * So from 10 on, documents gain more than they would cost if sentences were independent (95% to 90%).
 */
export const MIN_DOCUMENTS = 10;

/**
 * The number of sentences in each run of neighbouring sentences of one document, or undefined if
 * too few documents are marked to resample them. A sentence without a document stands alone.
 */
export function documentSizes(
  sentences: readonly { readonly document?: string | number }[],
): number[] | undefined {
  const sizes: number[] = [];
  let documents = 0;
  sentences.forEach(({ document }, s) => {
    if (document !== undefined && document === sentences[s - 1]?.document) {
      sizes[sizes.length - 1]++;
    } else {
      sizes.push(1);
      if (document !== undefined) documents++;
    }
  });
  return documents >= MIN_DOCUMENTS ? sizes : undefined;
}

/** A run's F1 on the test set, and on each resample of it. */
export interface Resampled {
  readonly f1: number;
  readonly resamples: Float64Array;
}

export interface BootstrapOptions {
  resamples?: number;
  seed?: number;
  /** Sizes from `documentSizes`. By default, those of the documents that the counts name. */
  documents?: readonly number[];
}

/** The sizes of the documents named by the first run that names any. */
function documentsNamedIn(runs: readonly SentenceCounts[]): number[] | undefined {
  const named = runs.find((run) => run.some(([, , , document]) => document !== undefined));
  return named && documentSizes(named.map(([, , , document]) => ({ document })));
}

/** What F1 needs of each unit of `sizes[u]` sentences: correct, and predicted plus gold. */
function sumByUnit(run: SentenceCounts, sizes: readonly number[]) {
  const correct = new Int32Array(sizes.length);
  const total = new Int32Array(sizes.length);
  let s = 0;
  sizes.forEach((size, unit) => {
    for (const end = s + size; s < end; s++) {
      correct[unit] += run[s][0];
      total[unit] += run[s][1] + run[s][2];
    }
  });
  return { correct, total };
}

/** Every run is scored on the same resamples, so any two of them can be compared afterwards. */
export function resampleF1(
  runs: readonly SentenceCounts[],
  { resamples = 2000, seed = 1, documents = documentsNamedIn(runs) }: BootstrapOptions = {},
): Resampled[] {
  const sentences = runs[0]?.length ?? 0;
  if (runs.some(({ length }) => length !== sentences)) {
    throw new RangeError("Cannot pair runs that were tested on different sentences");
  }
  const sizes = documents ?? new Array<number>(sentences).fill(1);
  const covered = sum(sizes);
  if (runs.length > 0 && covered !== sentences) {
    throw new RangeError(`The documents hold ${covered} sentences, and the runs ${sentences}`);
  }
  const columns = runs.map((run) => sumByUnit(run, sizes));
  const results = runs.map((run) => {
    const [correct, predicted, gold] = [0, 1, 2].map((i) => sum(run.map((counts) => counts[i]!)));
    const { f1 } = scoreCounts({ correct, predicted, gold });
    return { f1, resamples: new Float64Array(resamples) };
  });
  const { uniform } = seededRandom(seed, "sentences");
  const units = sizes.length;
  const drawn = new Int32Array(units);
  for (let r = 0; r < resamples; r++) {
    for (let i = 0; i < units; i++) drawn[i] = uniform() * units;
    columns.forEach(({ correct, total }, run) => {
      let right = 0;
      let all = 0;
      for (let i = 0; i < units; i++) {
        right += correct[drawn[i]];
        all += total[drawn[i]];
      }
      results[run].resamples[r] = all === 0 ? 0 : 200 * right / all;
    });
  }
  return results;
}

/** The 95% interval is `mean` ± `margin`. One value has no margin: NaN. */
export interface Estimate {
  mean: number;
  margin: number;
}

/** Student's t interval for the mean of independent values. */
export function estimate(values: readonly number[]): Estimate {
  const n = values.length;
  if (n < 2) return { mean: mean(values), margin: NaN };
  const standardError = jstat.stdev(values, true) / Math.sqrt(n);
  return { mean: mean(values), margin: jstat.studentt.inv(0.975, n - 1) * standardError };
}

export interface Interval {
  /** The mean F1 of the first system less that of the second. */
  readonly difference: number;
  /** The ends of its 95% interval. */
  readonly low: number;
  readonly high: number;
}

/**
 * `a[i]` and `b[i]` share a seed. Each resample draws seeds as well as test data. That alone is too
 * narrow where the luck of training outweighs that of the test set: it excludes zero whenever three
 * seeds agree, which is one time in four by chance. So the interval also covers Student's t
 * interval of the seeds' gaps. With one seed it shows only the luck of the test set.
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
  const differences = a[0].resamples.map((_, r) =>
    mean(a.map(() => {
      const i = random.integer(a.length);
      return a[i].resamples[r] - b[i].resamples[r];
    }))
  ).sort();
  const tail = Math.floor(0.025 * differences.length);
  const bySeed = estimate(a.map(({ f1 }, i) => f1 - b[i].f1));
  const reach = a.length > 1 ? bySeed.margin : 0;
  return {
    difference: bySeed.mean,
    low: Math.min(differences[tail], Math.max(-100, bySeed.mean - reach)),
    high: Math.max(differences.at(-1 - tail)!, Math.min(100, bySeed.mean + reach)),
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
