/** Solutions to the exercises of lesson 4. */
import { countPaths } from "../../lib/lattice/inference.ts";
import type { Labels, Path } from "../../lib/lattice/labels.ts";
import { buildLattice } from "../../lib/lattice/lattice.ts";
import { partialMask } from "../../lib/lattice/masks.ts";

/** The first corpus adds nothing to the second, and at worst the third overlaps neither. */
export const largestError = 0.4;

/** The intersection of masks is a mask. It always allows gold, so count whether that is all. */
export function isDetermined(scheme: Labels, truth: Path, typeSets: string[][]): boolean {
  const shared = typeSets.map((types) => partialMask(scheme, truth, types))
    .reduce((a, b) => a.map((allowed, i) => allowed & b[i]));
  return countPaths(buildLattice(scheme, truth.length), shared) === 1;
}

/** People flag three sentences and places two, with one in common: 2.5 < 3 < 4 < 5. */
export const allStrict = ["O O LOC", "O O LOC", "PER O O", "O O O"];

/**
 * Each annotator finds a winner to their liking, but not the same one, and gold is not a winner.
 * With ≤, every winner must please every annotator, which is what step 1 of the proof needs.
 */
export const forgivenTies = ["PER O", "O LOC"];
