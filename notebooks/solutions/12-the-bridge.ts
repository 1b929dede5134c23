import type { Effort } from "../../lib/theory/costs.ts";

/** 1. About 0.65 bits: a quarter of the complete annotation's log 6, for a fifth of its labels. */
export const oneToken: number = Math.log2(6) / 6 + 5 / 6 * Math.log2(6 / 5);

/** 2. From a.bits (b.labels + r b.tokens) = b.bits (a.labels + r a.tokens). */
export function flipPrice(a: Effort, b: Effort): number {
  return (a.bits * b.labels - b.bits * a.labels) / (b.bits * a.tokens - a.bits * b.tokens);
}

/**
 * 3. The token is surely an entity, and only its type is in doubt. The left side is tight. Type-wise
 * annotation then ties by the token read and is twice as good by the label placed, so buy that.
 */
export const oneTypeTellsAll: number[] = [0, 0.5, 0.5];

/** 4. After a round p = 0.7 × seen, which must pass one half. Even a 2-split sees too little. */
export const escape: number = 0.5 / 0.7;

// 5. A generalist who knows the guidelines spends most of her time reading, which favours complete
// annotation. A specialist who skims or searches for her own type reads cheaply, which favours
// type-wise annotation. Both models leave out learning the guidelines, errors and their review, and
// the fully typed sentences that you still need for testing. In a pilot, time both ways of working
// and regress seconds a sentence on its tokens and its labels: the ratio of the two slopes is r.
