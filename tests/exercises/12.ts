import type { Effort } from "../../lib/theory/costs.ts";
import * as exercises from "../../notebooks/exercises/12-the-bridge.ts";
import { testCheckers } from "./support.ts";

const price = (a: Effort, b: Effort) =>
  (b.labels / b.bits - a.labels / a.bits) / (a.tokens / a.bits - b.tokens / b.bits);

testCheckers("12-the-bridge", exercises, {
  oneToken: {
    right: [0.65],
    wrong: {
      "a fifth of the whole": [0.517, /more than a fifth/],
      "forgets the silence": [0.43, /silence/],
      "two answers, one bit": [1, /not equally likely/],
    },
  },
  flipPrice: {
    right: [price],
    wrong: {
      "prices the label": [(a, b) => 1 / price(a, b), /price of a label/],
      "assumes equal reading": [
        (a, b) => price(a, { ...b, tokens: a.tokens }),
        /same number of tokens/,
      ],
      "loses a sign": [(a, b) => -price(a, b), /wrong sign/],
    },
  },
  oneTypeTellsAll: {
    right: [[0, 50, 50], [0, 0.33, 0.66]],
    wrong: {
      uniform: [[0.33, 0.33, 0.33], /bits, complete +1.58\d+\nbits, protein only +0.918/],
      certain: [[1, 0, 0], /✗ .*half a bit/],
      "only protein": [[0.5, 0.5, 0], /DNA only +0/],
    },
  },
  escape: {
    right: [0.71, 0.72, 71.4, "5/7"],
    wrong: {
      "a majority": [0.5, /Only 70%/],
      "multiplies": [0.35, /Solve for/],
      "gives the unseen share": [0.29, /unseen/],
    },
  },
});
