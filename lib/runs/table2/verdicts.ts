/** @deprecated The released lessons' rule, which asked only one question. See `../claims.ts`. */
import type { Interval } from "../../scoring/bootstrap.ts";
import { MARGIN, type Row, rowComparer } from "../claims.ts";
import { paperF1 } from "./published.ts";
import type { Table2Method, Table2Record } from "./record.ts";

export type { Row };
export type Verdict = "reproduced" | "not reproduced" | "inconclusive";

const against = (method: Table2Method) =>
  [3, 4, 5].map((types): [Row, Row] => [[types, "partial"], [types, method]]);

export const CLAIMS: { statement: string; threshold: number; pairs: [Row, Row][] }[] = [
  { statement: "Partial beats Concat", threshold: 0, pairs: against("concat") },
  {
    statement: "Partial beats Propagate",
    threshold: 0,
    pairs: [...against("propagate"), [[5, "partial"], [5, "propagate-hard"]]],
  },
  {
    statement: "Partial beats full annotation at the same budget",
    threshold: 0,
    pairs: against("standard-small"),
  },
  {
    statement: "Partial is comparable to full annotation of every sentence",
    threshold: -MARGIN,
    pairs: against("standard-all"),
  },
  {
    statement: "Scores fall as N grows",
    threshold: 0,
    pairs: [[[3, "partial"], [4, "partial"]], [[4, "partial"], [5, "partial"]]],
  },
];

export function judge({ low, high }: Pick<Interval, "low" | "high">, threshold: number): Verdict {
  return low > threshold ? "reproduced" : high < threshold ? "not reproduced" : "inconclusive";
}

export type Finding = ReturnType<typeof judgeClaims>[number];

export function judgeClaims(records: readonly Table2Record[], recipe: string) {
  const compare = rowComparer(records, recipe);
  return CLAIMS.map((claim) => {
    const comparisons = claim.pairs.flatMap(compare).map((gap) => {
      const [a, b] = [gap.first, gap.second].map((row) => paperF1(...row));
      return { ...gap, paper: a && b && a - b, verdict: judge(gap, claim.threshold) };
    });
    const count = (verdict: Verdict) => comparisons.filter((c) => c.verdict === verdict).length;
    const all = count("reproduced") === claim.pairs.length ? "reproduced" : "inconclusive";
    const verdict: Verdict = count("not reproduced") > 0 ? "not reproduced" : all;
    return { claim, comparisons, verdict };
  });
}
