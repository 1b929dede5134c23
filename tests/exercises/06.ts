import type { Span } from "../../lib/corpus/sentence.ts";
import * as exercises from "../../notebooks/exercises/06-every-method.ts";
import { testCheckers } from "./support.ts";

const span = (start: number, end: number, type: string): Span => ({ start, end, type });
const truth = [span(0, 1, "protein"), span(3, 5, "DNA")];

const overlap = (a: Span, b: Span) => a.start < b.end && b.start < a.end;
const share = (some: Span[], others: Span[], test: (a: Span, b: Span) => boolean) =>
  some.filter((a) => others.some((b) => test(a, b))).length;

testCheckers("06-every-method", exercises, {
  propagatePaths: {
    right: [9],
    wrong: {
      "takes overlapping proposals together": [16, /overlap/],
      "takes one proposal everywhere": [4, /declined/],
      "lets a proposal replace gold": [18, /gold/],
    },
  },
  concatFinds: {
    right: [(certainty: number, share: number) => certainty * share > 0.5 ? 1 : 0],
    wrong: {
      "forgets the share": [(certainty) => certainty > 0.5, /only in a corpus/],
      "tests the two apart": [(certainty, share) => certainty > 0.5 && share > 0.5, /together/],
      "speaks on a tie": [(certainty, share) => certainty * share >= 0.5, /tie/],
    },
  },
  hardProposals: {
    right: [[[5, 6, "DNA"], [3, 5, "DNA"], [0, 1, "protein"]]],
    wrong: {
      "misses an entity, which both readings forbid": [
        [truth[0], span(1, 2, "protein")],
        /✗ +Propagate allows the true path[^]*B-DNA +· +· +· +·/,
      ],
      "proposes only the truth": [truth, /✗ +the hard reading/],
      "contests its false alarm": [
        [...truth, span(0, 2, "DNA")],
        /✗ +the hard reading[^]*hard reading allows +STAT6/,
      ],
    },
  },
  relaxedRecall: {
    wrong: {
      "counts predictions": [
        (gold, predicted) =>
          100 * share(predicted, gold, (a, b) => a.type === b.type && overlap(a, b)) / gold.length,
        /count predictions/,
      ],
      "takes `end` for the last token": [
        (gold, predicted) =>
          100 * share(gold, predicted, (a, b) =>
            a.type === b.type && a.start <= b.end && b.start <= a.end) /
          gold.length,
        /only touch/,
      ],
      "ignores types": [
        (gold, predicted) => 100 * share(gold, predicted, overlap) / gold.length,
        /entity's type/,
      ],
    },
  },
});
