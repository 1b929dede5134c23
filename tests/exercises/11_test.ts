import * as exercises from "../../notebooks/exercises/11-partial-or-complete.ts";
import * as solutions from "../../notebooks/solutions/11-partial-or-complete.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.twoSidesKnown, {
  solution: solutions.twoSidesKnown,
  wrong: { "fixes which pair is unknown": () => 0.3 * 0.3 * 0.7 },
});

testExercise(exercises.bestRoles, {
  solution: solutions.bestRoles,
  wrong: {
    "ignores the known roles": (scores) => solutions.bestRoles(scores, scores.map(() => -1)),
    "is greedy": (scores, known) => {
      const roles = [...known];
      scores.forEach((row, j) => {
        const free = [0, 1, 2].filter((role) => role === 2 || !roles.includes(role));
        if (roles[j] < 0) roles[j] = free.sort((a, b) => row[b] - row[a])[0];
      });
      return roles;
    },
  },
});

testExercise(exercises.backfire, {
  solution: solutions.backfire,
  wrong: { "the label helps": () => ({ scores: [[1, 2, 0], [0, 2, 0.5]], gold: [1, 2] }) },
});

testExercise(exercises.seedsNeeded, {
  solution: solutions.seedsNeeded,
  wrong: { "forgets the square root": () => 9 },
});
