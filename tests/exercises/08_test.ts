import * as exercises from "../../notebooks/exercises/08-verdicts.ts";
import * as solutions from "../../notebooks/solutions/08-verdicts.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.meanResampledF1, {
  solution: solutions.meanResampledF1,
  wrong: { "scores the test set itself": () => 25 },
});

testExercise(exercises.verdict, {
  solution: solutions.verdict,
  wrong: {
    "ignores the threshold": (low, high) => solutions.verdict(low, high, 0),
    "knows no inconclusive": (low, _, threshold) =>
      low > threshold ? "reproduced" : "not reproduced",
  },
});

testExercise(exercises.overlapMisleads, {
  solution: solutions.overlapMisleads,
  wrong: {
    "is far ahead": () => ({ a: solutions.rightIn(90), b: solutions.rightIn(50) }),
    "is one sentence ahead": () => ({ a: solutions.rightIn(51), b: solutions.rightIn(50) }),
  },
});
