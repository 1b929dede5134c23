import * as exercises from "../../notebooks/exercises/07-the-theorem-on-real-models.ts";
import { testCheckers } from "./support.ts";

/** Takes each pair of types away `times` times. */
const bound = (times: number) => (errors: number[][]) => {
  let total = 0;
  for (const row of errors) {
    row.forEach((wrong, i) =>
      total += wrong - times * wrong * row.slice(0, i).filter(Boolean).length
    );
  }
  return total / errors.length;
};

const counts = (correct: number, predicted: number, gold: number) => ({ correct, predicted, gold });
const slips = [counts(4, 4, 5), counts(4, 4, 5)], givesUp = [counts(5, 5, 5), counts(0, 0, 5)];

testCheckers("07-the-theorem-on-real-models", exercises, {
  fromOverlap: {
    right: [48, "48%"],
    wrong: {
      "multiplies by m": [0.75, /smaller than the sum/],
      "gives the sum": [0.6, /upper/],
      "gives the mean": [0.2, /lower/],
    },
  },
  pairBound: {
    right: [bound(1)],
    wrong: {
      "takes each pair twice": [bound(2), /twice/],
      "takes no pair": [bound(0), /upper bound/],
      "gives E_all itself": [
        (errors) => errors.filter((row) => row.includes(1)).length / errors.length,
        /E_all itself/,
      ],
    },
  },
  betterOnEveryType: {
    right: [{
      before: ["111", "111", "000"],
      after: [[true, false, false], [false, true, false], [false, false, true]],
    }],
    wrong: {
      "leaves the rates as they were": [
        { before: [[1, 1], [0, 0]], after: [[1, 0], [0, 1]] },
        /rates before +\[0.5, 0.5\]\n.*after +\[0.5, 0.5\]/,
      ],
      "only ties in all": [{ before: [[1, 1], [1, 1]], after: [[1, 0], [0, 1]] }, /✗ +E_all rises/],
      "drops a sentence": [{ before: [[1, 1], [0, 0]], after: [[1, 0]] }, /✗ .*one shape/],
    },
  },
  measuresDisagree: {
    right: [{ first: [[4, 4, 5], [4, 4, 5]], second: [[5, 5, 5], [0, 0, 5]] }],
    wrong: {
      "has the taggers the other way round": [
        { first: givesUp, second: slips },
        /✗ .*higher F1\nF1, first and second +\[66.6/,
      ],
      "changes the test set": [
        { first: slips, second: [givesUp[0], counts(0, 0, 9)] },
        /✗ .*same gold/,
      ],
      "has more right than predicted": [
        { first: [counts(4, 3, 5), slips[0]], second: givesUp },
        /✗ .*at most predicted/,
      ],
    },
  },
});
