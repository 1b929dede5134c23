/** Solutions to the exercises of lesson 11. */
import { UNKNOWN } from "../../lib/espa/annotation.ts";
import type { Backfire } from "../exercises/11-partial-or-complete.ts";

/** 1. Three choices of the unknown pair. Small budgets rarely buy two sides of one triangle. */
export const twoSidesKnown = () => 3 * 0.3 * 0.3 * 0.7;

/** 2. Extend every legal start by one argument at a time, and keep the best. */
export function bestRoles(scores: number[][], known: number[]): number[] {
  let starts = [{ roles: [] as number[], score: 0 }];
  scores.forEach((row, j) => {
    starts = starts.flatMap(({ roles, score }) =>
      (known[j] === UNKNOWN ? [0, 1, 2] : [known[j]])
        .filter((role) => role === 2 || !roles.includes(role))
        .map((role) => ({ roles: [...roles, role], score: score + row[role] }))
    );
  });
  return starts.reduce((best, each) => each.score > best.score ? each : best).roles;
}

/**
 * 3. Both arguments want role 0, and both are wrong. The first takes it, which pushes the second
 * to its right role. Once the first is corrected, role 0 is free and the second takes it. So a
 * label always shrinks the feasible set, but helps a given model only on average, if at all.
 */
export const backfire = (): Backfire => ({ scores: [[5, 0, 0], [2, 1, 0]], gold: [2, 1] });

/** 4. (1.96 × 1.1 / 0.25)² is 74.4. */
export const seedsNeeded = () => 75;

// 5. Reading is paid for once a structure, so charge each scheme for the structures that it opens
// as well as for its labels. Early stopping opens nearly all of them at every budget. It then buys
// fewer labels than Complete for the same money, and a gain of a fraction of a point is soon spent.
