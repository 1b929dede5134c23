import * as exercises from "../../notebooks/exercises/04-the-theorem.ts";
import * as solutions from "../../notebooks/solutions/04-the-theorem.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.largestError, {
  solution: solutions.largestError,
  wrong: { "adds all three": 0.5, "takes the maximum": 0.25 },
});

testExercise(exercises.isDetermined, {
  solution: solutions.isDetermined,
  wrong: {
    "asks whether every type is covered": (labels, _gold, typeSets) =>
      labels.typeOf.every((type) => type === undefined || typeSets.flat().includes(type)),
    "asks whether gold's types are covered": (labels, gold, typeSets) =>
      gold.map((label) => labels.typeOf[label])
        .every((type) => type === undefined || typeSets.flat().includes(type)),
  },
});

testExercise(exercises.allStrict, {
  solution: solutions.allStrict,
  wrong: {
    "gives both corpora the same rate": ["O O LOC", "PER O O", "O O O"],
    "has no mistake in common": ["O O LOC", "O O LOC", "PER O O"],
    "lists nothing": [],
  },
});

testExercise(exercises.forgivenTies, {
  solution: solutions.forgivenTies,
  wrong: { "lets gold win too": ["PER LOC", "O O"], "has one winner": ["PER O"] },
});
