/** Solutions to the exercises of lesson 2. */
import { backward, forward, logPartition } from "../../lib/lattice/inference.ts";
import type { Path } from "../../lib/lattice/labels.ts";
import { type Lattice, logPotential } from "../../lib/lattice/lattice.ts";
import { logSum } from "../../lib/lattice/semirings.ts";

/**
 * Call a beginning closed if it ends on O, E or S, and open if on B or I. A closed one goes on with
 * O or S (closed) or B (open); an open one with E (closed) or I (open). From (closed, open) = (1, 0)
 * come (2, 1), (5, 3), (13, 8) and (34, 21), and only closed ones may end the sentence.
 */
export const legalPaths = 34;

/** The edge fixes two labels and leaves the third free, so 3 of 27 paths use it. Its count is 1. */
export const untrainedGradient = 3 / 27 - 1;

/** In the lesson, the tables are `forward(lattice)` and `backward(lattice)`. */
export function pieceProbability(lattice: Lattice, start: number, piece: Path): number {
  const last = piece.length - 1;
  let logThrough = forward(lattice, logSum)[start][piece[0]];
  for (let i = 1; i <= last; i++) {
    logThrough += logPotential(lattice, start + i, piece[i - 1], piece[i]);
  }
  logThrough += backward(lattice, logSum)[start + last][piece[last]];
  return Math.exp(logThrough - logPartition(lattice));
}

/**
 * The paths score: B E 5, O O 3, S O 3, O S 1, S S 1. At the first token B has 5, against 4 each for
 * O and S. At the second, O has 6, against 5 for E. So the likeliest labels are B O.
 */
export const illegalMarginals = [[1, 1, 1, 1, 1], [3, 1, 1, 5, 1]];
