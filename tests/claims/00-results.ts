import { claim, mean, paperF1, rowsOf } from "partial-ner/course";

const comparisonsOf = (name: string) => findings.find(({ claim }) => claim === name)!.comparisons;
claim("The abstract's claim comes first", findings[0].claim === "same-budget-similar");
claim(
  "It holds, but for a split that three seeds leave open",
  findings[0].comparisons.map(({ verdict }) => verdict).join() === "inconclusive,holds,holds",
);
claim("Its margin is 2", findings[0].region.join() === "-2,2");
claim("Partial is far better than Concat", comparisonsOf("beats-concat").every((c) => c.low > 40));
claim(
  "It is not found better than full annotation",
  comparisonsOf("same-budget-better").every(({ low }) => low < 0),
);
claim(
  "Its lead over Propagate is less than published",
  comparisonsOf("beats-propagate").every(({ high, paperGap }) => high < paperGap),
);
claim(
  "Neither lead holds, as the slide says",
  ["same-budget-better", "beats-propagate"].map((name) => comparisonsOf(name).at(-1)!)
    .every(({ verdict }) => verdict === "does not hold"),
);
const [ofPartial, ...ofRivals] = ["partial", "propagate", "standard-small"].map((method) =>
  mean(rowsOf<{ f1: number }>(runs.query(runs["method"].eq(method))).map(({ f1 }) => f1)) -
  paperF1(5, method)!
);
claim("Partial is about a point below theirs", Math.round(ofPartial) === -1);
claim("Its rivals differ more, and do better", ofRivals.every((gap) => gap > Math.abs(ofPartial)));
