import * as exercises from "../../notebooks/exercises/12-the-bridge.ts";
import * as solutions from "../../notebooks/solutions/12-the-bridge.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.oneToken, {
  solution: solutions.oneToken,
  wrong: { "a fifth of the whole": Math.log2(6) / 5, "forgets the silence": Math.log2(6) / 6 },
});

testExercise(exercises.flipPrice, {
  solution: solutions.flipPrice,
  wrong: {
    "prices the label": (a, b) => 1 / solutions.flipPrice(a, b),
    "assumes equal reading": (a, b) => solutions.flipPrice(a, { ...b, tokens: a.tokens }),
  },
});

testExercise(exercises.oneTypeTellsAll, {
  solution: solutions.oneTypeTellsAll,
  wrong: { uniform: [1 / 3, 1 / 3, 1 / 3], certain: [1, 0, 0], "only protein": [0.5, 0.5, 0] },
});

testExercise(exercises.escape, { solution: solutions.escape, wrong: { "a majority": 0.5 } });
