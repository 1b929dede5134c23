import * as exercises from "../../notebooks/exercises/09-your-own-corpora.ts";
import * as solutions from "../../notebooks/solutions/09-your-own-corpora.ts";
import { testExercise } from "./support.ts";

testExercise(exercises.naiveF1, {
  solution: solutions.naiveF1,
  wrong: { "gives the precision": 50, "takes the ordinary mean": 75 },
});

testExercise(exercises.mergeTaggers, {
  solution: solutions.mergeTaggers,
  wrong: {
    "keeps everything": (found) => found.flat().sort((a, b) => a.start - b.start),
    "lets a dropped entity push another out": (found) =>
      found.flat().filter((span, i, all) =>
        all.slice(0, i).every(({ start, end }) => end <= span.start || span.end <= start)
      ).sort((a, b) => a.start - b.start),
  },
});

testExercise(exercises.safeTypes, {
  solution: solutions.safeTypes,
  wrong: {
    "only renames": (annotated, _all, renaming) => [
      ...new Set(annotated.map((type) => renaming.get(type) ?? type)),
    ],
    "drops every renamed type": (annotated, _all, renaming) =>
      annotated.filter((type) => !renaming.has(type)),
  },
});

testExercise(exercises.noPerfectTagger, {
  solution: solutions.noPerfectTagger,
  wrong: {
    "has entities that only touch": {
      genes: [{ start: 0, end: 1, type: "GENE" }],
      diseases: [{ start: 1, end: 2, type: "Disease" }],
    },
  },
});
