/** Differences between systems that were run with the same seeds. */
import { type Interval, pairedBootstrap, type SentenceCounts } from "../scoring/bootstrap.ts";
import { signed } from "./grid.ts";

/** One system on one test set, in one run. */
export interface Outcome {
  counts: SentenceCounts;
  seed: number;
}

/** The gap in F1 from `b` to `a` with its 95% interval, over the seeds that both have. */
export function pairedGap(a: readonly Outcome[], b: readonly Outcome[]): Interval | undefined {
  const pairs = a.flatMap((one) =>
    b.filter(({ seed }) => seed === one.seed).map((other) => [one, other])
  );
  const [first, second] = [0, 1].map((side) => pairs.map((pair) => pair[side].counts));
  return pairs.length > 0 ? pairedBootstrap(first, second) : undefined;
}

export function formatGap(gap?: Interval): string {
  return gap ? `${signed(gap.difference)} (${signed(gap.low, 1)} to ${signed(gap.high, 1)})` : "";
}
