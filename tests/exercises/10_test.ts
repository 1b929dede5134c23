import * as exercises from "../../notebooks/exercises/10-information-in-a-structure.ts";
import * as solutions from "../../notebooks/solutions/10-information-in-a-structure.ts";
import { members } from "../../lib/theory/information.ts";
import { allEqual, chain, independent } from "../../lib/theory/structures.ts";
import { testExercise } from "./support.ts";

/** Every ranking looks alike, so one of them with each comparison left out gives the mean. */
function countedLastGain(): number {
  const { size, count } = chain(10), ranking = Array<number | null>(size).fill(1);
  return ranking.reduce<number>((sum, _, j) => sum + Math.log2(count(ranking.with(j, null))), 0) /
    size;
}

testExercise(exercises.lastComparison, {
  solution: solutions.lastComparison,
  wrong: { "always implied": 0, "log of the mean": Math.log2(1.2) },
});

testExercise({ ...exercises.lastComparison, title: "The last comparison, by counting" }, {
  solution: countedLastGain,
  wrong: { "never implied": 1 },
});

testExercise(exercises.countRoles, {
  solution: solutions.countRoles,
  wrong: {
    "ignores the constraint": (roles, known) =>
      (roles + 1) ** known.filter((label) => label === null).length,
    "forbids 0 to repeat": (roles, known) =>
      known.filter((label) => label === 0).length > 1 ? 0 : solutions.countRoles(roles, known),
  },
});

testExercise(exercises.hiddenConstraint, {
  solution: solutions.hiddenConstraint,
  wrong: {
    "no constraint": members(independent(4, 2)),
    "all equal": members(allEqual(4, 2)),
    "a copied label": members(independent(3, 2)).map((y) => [...y, y[0]]),
  },
});
