import { marginals } from "../../lib/lattice/inference.ts";
import * as exercises from "../../notebooks/exercises/02-the-crf.ts";
import * as solutions from "../../notebooks/solutions/02-the-crf.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.legalPaths, {
  solution: solutions.legalPaths,
  wrong: { "counts every sequence": 625, "lets a name stay open": 55 },
});

testExercise(exercises.untrainedGradient, {
  solution: solutions.untrainedGradient,
  wrong: { "has the wrong sign": 8 / 9, "uses a node's marginal": -2 / 3 },
});

testExercise(exercises.pieceProbability, {
  solution: solutions.pieceProbability,
  wrong: {
    "multiplies marginals": (lattice, start, piece) =>
      piece.reduce((product, y, i) => product * marginals(lattice)[start + i][y], 1),
    "ignores the rest of the sentence": (lattice, start, piece) =>
      solutions.pieceProbability({ ...lattice, length: start + piece.length }, start, piece),
  },
});

testExercise(exercises.illegalMarginals, {
  solution: solutions.illegalMarginals,
  wrong: {
    "only makes the potentials favour B O": [[1, 9, 1, 1, 1], [9, 1, 1, 3, 1]],
    "relies on a tie": [[1, 1, 1, 1, 1], [1, 1, 1, 2, 1]],
    "gives log potentials": [[0, 0, 0, 0, 0], [1.1, 0, 0, 1.6, 0]],
  },
});
