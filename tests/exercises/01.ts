import { tagsToSpans } from "../../lib/corpus/schemes.ts";
import type { Span } from "../../lib/corpus/sentence.ts";
import * as exercises from "../../notebooks/exercises/01-the-problem.ts";
import { testCheckers } from "./support.ts";

const person = (start: number, end: number): Span => ({ start, end, type: "PER" });

/** F1, for some notion of a match. */
const f1By = (key: (span: Span) => string) => (gold: readonly Span[], predicted: readonly Span[]) =>
  200 * predicted.filter((a) => gold.some((b) => key(a) === key(b))).length /
  (gold.length + predicted.length || 1);
const f1 = f1By(({ start, end, type }) => `${start} ${end} ${type}`);

testCheckers("01-the-problem", exercises, {
  falseOutside: {
    right: [15.8, "15.8%", "15,8", 15.79],
    wrong: {
      "divides by all tokens": [15, /number of O labels/],
      "divides by the true O labels": [18.8, /denominator/],
      "gives a share, where a percentage is asked for": [0.158, /100 times too small/],
      "gives no decimal place": [16, /16 is/],
    },
  },
  fromIobes: {
    right: [
      (labels: string[]) => tagsToSpans(labels).map((span) => ({ text: "Ada", ...span })),
      (labels: string[]) => tagsToSpans(labels).map(({ start, end, type }) => [start, end, type]),
    ],
    wrong: {
      "ends on the last token": [
        (labels) => tagsToSpans(labels).map((span) => ({ ...span, end: span.end - 1 })),
        /one past it[^]*expected +\w+ 0–1\nactual +\w+ 0–0/,
      ],
      "forgets S": [
        (labels) => tagsToSpans(labels).filter(({ start, end }) => end - start > 1),
        /S label/,
      ],
      "reads from the right": [(labels) => tagsToSpans(labels).reverse(), /wrong order/],
    },
  },
  entityF1: {
    right: [(gold: Span[], predicted: Span[]) => Math.round(10 * f1(gold, predicted)) / 10],
    wrong: {
      "ignores types": [f1By(({ start, end }) => `${start} ${end}`), /types must match/],
      "runs from 0 to 1": [(gold, predicted) => f1(gold, predicted) / 100, /100 times too small/],
      "divides 0 by 0": [
        (gold, predicted) => gold.length + predicted.length ? f1(gold, predicted) : NaN,
        /0 \/ 0/,
      ],
    },
  },
  sameBareTypes: {
    right: [[[person(0, 2)], [person(1, 2), person(0, 1)]], [[[3, 5, "LOC"]], [[3, 4, "LOC"], [
      4,
      5,
      "LOC",
    ]]]],
    wrong: {
      "the same spans in another order": [[[person(0, 1), person(2, 3)], [
        person(2, 3),
        person(0, 1),
      ]], /✗ +the lists differ/],
      "names that do not touch": [
        [[person(0, 3)], [person(0, 1), person(2, 3)]],
        /first +PER PER PER O.*\nsecond +PER O PER/,
      ],
      "overlapping spans": [[[person(0, 2)], [person(0, 2), person(1, 2)]], /✗ .*without overlaps/],
    },
  },
});
