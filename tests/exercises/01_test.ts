import type { Span } from "../../lib/corpus/sentence.ts";
import * as exercises from "../../notebooks/exercises/01-the-problem.ts";
import * as solutions from "../../notebooks/solutions/01-the-problem.ts";
import { testExercise } from "./support.ts";

const person = (start: number, end: number): Span => ({ start, end, type: "PER" });

testExercise(exercises.falseOutside, {
  solution: Number(solutions.falseOutside.toFixed(1)),
  wrong: { "divides by all tokens": 15, "divides by the true O labels": 18.75 },
});

testExercise(exercises.fromIobes, {
  solution: solutions.fromIobes,
  wrong: {
    "ends on the last token": (labels) =>
      solutions.fromIobes(labels).map((span) => ({ ...span, end: span.end - 1 })),
    "forgets S": (labels) => solutions.fromIobes(labels).filter((s) => s.end - s.start > 1),
  },
});

const untyped = (spans: readonly Span[]) => spans.map(({ start, end }) => person(start, end));
const endless = (spans: readonly Span[]) => spans.map((span) => ({ ...span, end: 0 }));

testExercise(exercises.entityF1, {
  solution: solutions.entityF1,
  wrong: {
    "ignores types": (gold, predicted) => solutions.entityF1(untyped(gold), untyped(predicted)),
    "ignores ends": (gold, predicted) => solutions.entityF1(endless(gold), endless(predicted)),
    "runs from 0 to 1": (gold, predicted) => solutions.entityF1(gold, predicted) / 100,
  },
});

testExercise(exercises.sameBareTypes, {
  solution: solutions.sameBareTypes,
  wrong: {
    "the same list twice": [[person(0, 2)], [person(0, 2)]],
    "names that do not touch": [[person(0, 3)], [person(0, 1), person(2, 3)]],
    "overlapping spans": [[person(0, 2)], [person(0, 2), person(1, 2)]],
  },
});
