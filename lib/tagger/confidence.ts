/** How sure a tagger is of an entity: the summed probability of every path that holds it. */
import type { Labels } from "../crf/labels.ts";

/**
 * The probability that the tokens from `start` on have exactly the labels of `stretch`. In IOBES an
 * entity's labels fix both its ends and its type, so this is the probability of the entity itself.
 * `pairMarginals` is [tokens × legal pairs]. A path is a Markov chain, so the result is the
 * probability of the first label, times that of each later one given the label before it.
 */
export function stretchProbability(
  { pairs, pairIndex }: Labels,
  pairMarginals: ArrayLike<number>,
  start: number,
  stretch: readonly number[],
): number {
  function pairAt(t: number, from: number, to: number): number {
    const pair = pairIndex[from][to];
    return pair < 0 ? 0 : pairMarginals[t * pairs.length + pair];
  }
  function labelAt(t: number, label: number): number {
    let total = 0;
    for (let from = 0; from < pairIndex.length; from++) total += pairAt(t, from, label);
    return total;
  }
  let probability = labelAt(start, stretch[0]);
  for (let i = 1; i < stretch.length && probability > 0; i++) {
    const before = stretch[i - 1];
    probability *= pairAt(start + i, before, stretch[i]) / labelAt(start + i - 1, before);
  }
  return probability;
}
