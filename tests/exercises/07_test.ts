import * as exercises from "../../notebooks/exercises/07-the-theorem-on-real-models.ts";
import * as solutions from "../../notebooks/solutions/07-the-theorem-on-real-models.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.fromOverlap, {
  solution: solutions.fromOverlap,
  wrong: { "multiplies by m": 0.6 * 1.25 },
});

testExercise(exercises.pairBound, {
  solution: solutions.pairBound,
  wrong: {
    "takes each pair twice": (errors) =>
      errors.map((row) => row.reduce((a, b) => a + b))
        .reduce((total, k) => total + k - k * (k - 1), 0) / errors.length,
    "gives E_all itself": (errors) =>
      errors.filter((row) => row.includes(1)).length / errors.length,
  },
});

testExercise(exercises.betterOnEveryType, {
  solution: solutions.betterOnEveryType,
  wrong: { "leaves the rates as they were": { before: [[1, 1], [0, 0]], after: [[1, 0], [0, 1]] } },
});

const { first, second } = solutions.measuresDisagree;

testExercise(exercises.measuresDisagree, {
  solution: solutions.measuresDisagree,
  wrong: {
    "has the taggers the other way round": { first: second, second: first },
    "changes the test set": { first, second: [second[0], { correct: 0, predicted: 0, gold: 9 }] },
  },
});
