import * as exercises from "../../notebooks/exercises/06-every-method.ts";
import * as solutions from "../../notebooks/solutions/06-every-method.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.propagatePaths, {
  solution: solutions.propagatePaths,
  wrong: { "takes overlapping proposals together": 2 ** 4 },
});

testExercise(exercises.concatFinds, {
  solution: solutions.concatFinds,
  wrong: {
    "forgets the share": (certainty) => certainty > 0.5,
    "tests the two apart": (certainty, share) => certainty > 0.5 && share > 0.5,
  },
});

testExercise(exercises.hardProposals, {
  solution: solutions.hardProposals,
  wrong: {
    "misses an entity, which both readings forbid": solutions.hardProposals.slice(0, 2),
    "proposes only the truth": solutions.hardProposals.toSpliced(1, 1),
  },
});

testExercise(exercises.relaxedRecall, {
  solution: solutions.relaxedRecall,
  wrong: {
    "counts predictions": (gold, predicted) =>
      predicted.reduce((sum, span) => sum + solutions.relaxedRecall(gold, [span]), 0),
    "takes `end` for the last token": (gold, predicted) =>
      solutions.relaxedRecall(gold, predicted.map((span) => ({ ...span, end: span.end + 1 }))),
  },
});
