/** The claims of Section 3.3, each put to the records. */
import { type Interval, pairedInterval, resampleF1 } from "../../scoring/bootstrap.ts";
import { paperF1 } from "./published.ts";
import type { Table2Method, Table2Record } from "./record.ts";
import { isTable2Run } from "./rows.ts";

export type Verdict = "reproduced" | "not reproduced" | "inconclusive";

/** A row of Table 2: N and the method. */
export type Row = readonly [types: number, method: Table2Method];

export interface Claim {
  readonly statement: string;
  /** It says that the first row's micro F1, less the second's, is above this. */
  readonly threshold: number;
  readonly pairs: readonly (readonly [Row, Row])[];
}

/** The widest gap that the paper calls comparable is 1.75 points. This is that, rounded up. */
const COMPARABLE_POINTS = 2;

const against = (method: Table2Method) =>
  [3, 4, 5].map((types): [Row, Row] => [[types, "partial"], [types, method]]);

export const CLAIMS: readonly Claim[] = [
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
    threshold: -COMPARABLE_POINTS,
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

export interface Comparison extends Interval {
  readonly first: Row;
  readonly second: Row;
  /** The difference under each seed that both rows have. */
  readonly bySeed: readonly number[];
  /** The paper's own difference, if it has both rows. */
  readonly paper?: number;
  readonly verdict: Verdict;
}

export interface Finding {
  readonly claim: Claim;
  /** Those of the claim's pairs that have been run. */
  readonly comparisons: readonly Comparison[];
  /** One failure refutes a claim, and it is reproduced only once every pair bears it out. */
  readonly verdict: Verdict;
}

/** `records` are of one corpus. */
export function judgeClaims(records: readonly Table2Record[], recipe: string): Finding[] {
  const runs = records.filter((run) => isTable2Run(run) && run.settings.recipe.name === recipe);
  const resampled = resampleF1(runs.map(({ testCounts }) => testCounts));
  const bySeedOf = ([types, method]: Row) =>
    new Map(
      runs.flatMap(({ settings: s }, i) =>
        s.types.length === types && s.method === method ? [[s.seed, resampled[i]]] : []
      ),
    );

  return CLAIMS.map((claim) => {
    const comparisons = claim.pairs.flatMap(([first, second]): Comparison[] => {
      const sides = [first, second].map(bySeedOf);
      const seeds = [...sides[0].keys()].filter((seed) => sides[1].has(seed));
      if (seeds.length === 0) return [];
      const [a, b] = sides.map((side) => seeds.map((seed) => side.get(seed)!));
      const interval = pairedInterval(a, b);
      const [paperA, paperB] = [first, second].map((row) => paperF1(...row));
      return [{
        ...interval,
        first,
        second,
        bySeed: a.map(({ f1 }, i) => f1 - b[i].f1),
        paper: paperA && paperB && paperA - paperB,
        verdict: judge(interval, claim.threshold),
      }];
    });
    const count = (verdict: Verdict) => comparisons.filter((c) => c.verdict === verdict).length;
    const verdict = count("not reproduced") > 0
      ? "not reproduced"
      : count("reproduced") === claim.pairs.length
      ? "reproduced"
      : "inconclusive";
    return { claim, comparisons, verdict };
  });
}
