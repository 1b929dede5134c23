import { tf } from "../../lib/ops/tf.ts";
import * as exercises from "../../notebooks/exercises/05-the-tagger.ts";
import * as solutions from "../../notebooks/solutions/05-the-tagger.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.weightCount, {
  solution: solutions.weightCount,
  wrong: { "counts one direction": solutions.weightCount / 2 },
});

testExercise(exercises.forgetBias, {
  solution: solutions.forgetBias,
  wrong: { "gives the gate, not its bias": 0.5 ** (1 / 30) },
});

testExercise(exercises.clip, {
  solution: solutions.clip,
  wrong: {
    "clips each tensor alone": (gradients, limit) =>
      gradients.flatMap((own) => solutions.clip([own], limit)),
    "clips each number": (gradients, limit) =>
      gradients.map((own) => own.map((g) => Math.max(-limit, Math.min(limit, g)))),
  },
});

const onRows = (layer: (hidden: tf.Tensor2D) => tf.Tensor2D) => (rows: number[][]) =>
  tf.tidy(() => layer(tf.tensor2d(rows)).arraySync());

testExercise(exercises.normalise, {
  solution: onRows(solutions.normalise),
  wrong: {
    "normalises the columns": onRows((hidden) =>
      solutions.normalise(hidden.transpose()).transpose()
    ),
  },
});
