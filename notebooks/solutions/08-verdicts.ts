import type { Verdict } from "../../lib/runs/table2/verdicts.ts";
import type { SentenceCounts } from "../../lib/scoring/bootstrap.ts";

/** The first sentence twice scores 100, one of each 25 (two ways), and the second twice 0. */
export const meanResampledF1 = (): number => (100 + 25 + 25 + 0) / 4;

export function verdict(low: number, high: number, threshold: number): Verdict {
  if (low > threshold) return "reproduced";
  return high < threshold ? "not reproduced" : "inconclusive";
}

/** One entity a sentence, and the first `right` of 100 are found. */
export const rightIn = (right: number): SentenceCounts =>
  Array.from({ length: 100 }, (_, s) => [s < right ? 1 : 0, 1, 1]);

/**
 * Each score is uncertain by about 10 points. But the taggers differ on eight sentences only, all in
 * `a`'s favour, and hardly any resample misses all eight.
 */
export const overlapMisleads = (): { a: SentenceCounts; b: SentenceCounts } => ({
  a: rightIn(58),
  b: rightIn(50),
});

// To discuss: too narrow. Sentences that share names succeed or fail together, so the test set holds
// fewer independent trials than it has sentences. Resampling whole abstracts would allow for that.
