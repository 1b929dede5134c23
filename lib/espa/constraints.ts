/** The poster's C(ℒᵈ) as linear inequalities over the labels of one structure. */
import type { Labelling } from "./annotation.ts";

/** Worth `sign` if the variable takes one of `labels`, and 0 if not. */
export interface Term {
  readonly variable: number;
  readonly labels: readonly number[];
  readonly sign: 1 | -1;
}

/** The terms, each on a different variable, add up to at most `bound`. */
export interface Constraint {
  readonly terms: readonly Term[];
  readonly bound: number;
}

/** By how much `labelling` is over the bound: 0 if it obeys. */
export function excess({ terms, bound }: Constraint, labelling: Labelling): number {
  let sum = 0;
  for (const { variable, labels, sign } of terms) {
    if (labels.includes(labelling[variable])) sum += sign;
  }
  return Math.max(0, sum - bound);
}

/** Assignment: each of the `unique` labels goes to at most one of `size` variables. */
export function atMostOnce(size: number, unique: readonly number[]): Constraint[] {
  return unique.map((label) => ({
    terms: Array.from({ length: size }, (_, variable) => ({ variable, labels: [label], sign: 1 })),
    bound: 1,
  }));
}

/** How the start of one event stands to the start of another. */
export const RELATIONS = ["BEFORE", "AFTER", "EQUAL", "VAGUE"] as const;
const [BEFORE, AFTER, EQUAL] = RELATIONS.keys();

/**
 * Transitivity, with a variable for each of `pairs` of events and `RELATIONS` as its labels. Write
 * a ≤ b for BEFORE or EQUAL, so that VAGUE is neither a ≤ b nor b ≤ a. The whole composition table
 * is then one rule, on each triangle of pairs: [a ≤ b] + [b ≤ c] − [a ≤ c] ≤ 1.
 */
export function transitivity<Event>(pairs: readonly (readonly [Event, Event])[]): Constraint[] {
  const noLater = new Map(pairs.flat().map((event) => [event, new Map<Event, Term>()]));
  pairs.forEach(([a, b], variable) => {
    noLater.get(a)!.set(b, { variable, labels: [BEFORE, EQUAL], sign: 1 });
    noLater.get(b)!.set(a, { variable, labels: [AFTER, EQUAL], sign: 1 });
  });
  const constraints: Constraint[] = [];
  for (const fromA of noLater.values()) {
    for (const [b, ab] of fromA) {
      for (const [c, bc] of noLater.get(b)!) {
        const ac = fromA.get(c);
        if (ac) constraints.push({ terms: [ab, bc, { ...ac, sign: -1 }], bound: 1 });
      }
    }
  }
  return constraints;
}
