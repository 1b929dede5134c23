import * as exercises from "../../notebooks/exercises/08-verdicts.ts";
import { testCheckers } from "./support.ts";

const rightIn = (right: number) =>
  Array.from({ length: 100 }, (_, s) => [s < right ? 1 : 0, 1, 1] as const);
const asObjects = (right: number) =>
  rightIn(right).map(([correct, predicted, gold]) => ({ correct, predicted, gold }));

const rule = (low: number, high: number, threshold: number) =>
  low > threshold ? "reproduced" : high < threshold ? "not reproduced" : "inconclusive";

testCheckers("08-verdicts", exercises, {
  meanResampledF1: {
    right: [37.5, 0.375, "3/8", 38],
    wrong: {
      "scores the test set itself": [25, /test set itself/],
      "averages sentences": [0.5, /pools/],
      "counts three resamples": [41.7, /two orders/],
    },
  },
  verdict: {
    right: [(...args: Parameters<typeof rule>) => rule(...args).toUpperCase()],
    wrong: {
      "ignores the threshold": [(low, high) => rule(low, high, 0), /compare with 0/],
      "knows no inconclusive": [
        (low, _, threshold) => low > threshold ? "reproduced" : "not reproduced",
        /refutes nothing/,
      ],
      "lets touching decide": [
        (low, high, threshold) => rule(low + 1e-9, high - 1e-9, threshold),
        /only touches/,
      ],
    },
  },
  overlapMisleads: {
    right: [{ a: asObjects(58), b: asObjects(50) }],
    wrong: {
      "is far ahead": [{ a: rightIn(90), b: rightIn(50) }, /✗ .*overlap\nF1 of a +90.0, from 8/],
      "is one sentence ahead": [{ a: rightIn(51), b: rightIn(50) }, /paired +1.0, from 0.0/],
      "has other sentences": [{ a: rightIn(58), b: rightIn(50).slice(1) }, /✗ .*same sentences/],
    },
  },
});
