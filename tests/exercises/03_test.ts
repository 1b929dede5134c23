import { marginals } from "../../lib/lattice/inference.ts";
import { buildMask } from "../../lib/lattice/masks.ts";
import * as exercises from "../../notebooks/exercises/03-marginal-likelihood.ts";
import * as solutions from "../../notebooks/solutions/03-marginal-likelihood.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.countAllowed, {
  solution: solutions.countAllowed,
  wrong: { "counts illegal paths": 9 ** 3, "hides one type": 13 },
});

testExercise(exercises.untypedMask, {
  solution: solutions.untypedMask,
  wrong: {
    "lets an O hide anything": (labels, prefixes) =>
      buildMask(
        labels,
        prefixes.length,
        (t, y) => prefixes[t] === "O" || labels.names[y][0] === prefixes[t],
      ),
    "finds the letter in the type's name": (labels, prefixes) =>
      buildMask(labels, prefixes.length, (t, y) => labels.names[y].includes(prefixes[t])),
  },
});

testExercise(exercises.typePosterior, {
  solution: solutions.typePosterior,
  wrong: {
    "ignores the annotation": (lattice, allowed, type) =>
      solutions.typePosterior(lattice, allowed.map(() => 1), type),
    "takes one label of the type": (lattice, allowed, type) =>
      marginals(lattice, allowed).map((row) => row[lattice.labels.typeOf.indexOf(type)]),
  },
});

testExercise(exercises.splitVote, {
  solution: solutions.splitVote,
  wrong: {
    "is sure of the forbidden label": [[0, 0, 9], [9, 0, 0], [0, 0, 9]],
    "only ties": [[0, 0, 0], [9, 0, 0], [0, 0, 9]],
    "scores one token": [[0, 0, 0.1]],
  },
});
