import * as exercises from "../../notebooks/exercises/11-partial-or-complete.ts";
import { testCheckers } from "./support.ts";

function greedy(scores: number[][], known: number[]): number[] {
  const roles = [...known];
  scores.forEach((row, j) => {
    const free = [0, 1, 2].filter((role) => role === 2 || !roles.includes(role));
    if (roles[j] < 0) roles[j] = free.sort((a, b) => row[b] - row[a])[0];
  });
  return roles;
}

/** By counting in base 3. Of tied labellings, it gives the last. */
function lastBest(scores: number[][], known: number[]): number[] {
  const total = (roles: number[]) => roles.reduce((sum, role, j) => sum + scores[j][role], 0);
  return Array.from(
    { length: 3 ** known.length },
    (_, n) => known.map((_, j) => Math.floor(n / 3 ** j) % 3),
  )
    .filter((roles) =>
      roles.every((y, j) => (y === 2 || roles.indexOf(y) === j) && (known[j] < 0 || known[j] === y))
    )
    .reduce((best, next) => total(next) >= total(best) ? next : best);
}

testCheckers("11-partial-or-complete", exercises, {
  twoSidesKnown: {
    right: [0.19, 18.9, "19%"],
    wrong: {
      "fixes which pair is unknown": [0.063, /Any of the three/],
      "ignores the third pair": [0.09, /must be unknown/],
      "counts at least two": [0.216, /all three/],
    },
  },
  bestRoles: {
    right: [lastBest],
    wrong: {
      "ignores the known roles": [
        (scores, known) => lastBest(scores, known.map(() => -1)),
        /known +\[\d\]/,
      ],
      "is greedy": [greedy, /expected .*which scores \d+\nactual .*which scores \d+/],
      "ignores the constraint": [
        (scores, known) =>
          scores.map((row, j) => known[j] < 0 ? row.indexOf(Math.max(...row)) : known[j]),
        /favourite[^]*repeats a core role/,
      ],
    },
  },
  backfire: {
    wrong: {
      "the label helps": [
        { scores: [[1, 2, 0], [0, 2, 0.5]], gold: [1, 2] },
        /✗ +with nothing known[^]*nothing known +\[0, 1\]/,
      ],
      "the label changes nothing": [
        { scores: [[5, 0, 1], [0, 3, 1]], gold: [0, 1] },
        /✗ +with the first/,
      ],
      "gold repeats a role": [
        { scores: [[5, 0, 0], [2, 1, 0]], gold: [1, 1] },
        /✗ +the gold roles/,
      ],
    },
  },
  seedsNeeded: {
    right: [75],
    wrong: {
      "forgets the square root": [9, /square root/],
      "rounds down": [74, /Round up/],
      "forgets 1.96": [20, /1.96/],
    },
  },
});
