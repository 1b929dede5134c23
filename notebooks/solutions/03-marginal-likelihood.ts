/** Solutions to the exercises of lesson 3. */
import { marginals } from "../../lib/lattice/inference.ts";
import type { Labels } from "../../lib/lattice/labels.ts";
import type { Lattice } from "../../lib/lattice/lattice.ts";
import { buildMask, type LabelMask } from "../../lib/lattice/masks.ts";

/** The last free token is O, or ends an entity of either hidden type that began at any token. */
export function countAllowed(): number {
  const a0 = 1;
  const a1 = a0 + 2 * a0;
  const a2 = a1 + 2 * (a1 + a0);
  return a2 + 2 * (a2 + a1 + a0);
}

/** This annotator writes down the first letter of the true label. */
export function untypedMask(scheme: Labels, prefixes: string[]): LabelMask {
  return buildMask(scheme, prefixes.length, (t, label) => scheme.names[label][0] === prefixes[t]);
}

export function typePosterior(lattice: Lattice, allowed: LabelMask, type: string): number[] {
  return marginals(lattice, allowed).map((row) =>
    row.reduce((sum, p, label) => lattice.labels.typeOf[label] === type ? sum + p : sum, 0)
  );
}

/**
 * At "Ada", LOC narrowly beats O and PER, which together hold almost two thirds. Concat allows one
 * path, and a path with more than half of the probability cannot be beaten.
 */
export const splitVote = [[0, 0, 0.1], [9, 0, 0], [0, 0, 9]];
