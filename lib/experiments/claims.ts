/** The claims of both papers, each put to the records and answered in a sentence. */
import type { TaskName } from "../espa/task.ts";
import {
  type Gap,
  judgeGap,
  oneRunNoise,
  type Region,
  type Verdict,
  widen,
} from "../scoring/verdict.ts";
import { type EspaRecord, pairedGains, PUBLISHED_GAINS } from "./espa.ts";
import { pairedGap } from "./gaps.ts";
import { signed, sortedCsv } from "../base/grid.ts";
import { where } from "./table.ts";
import type { Table2Method } from "./table2/data.ts";
import { paperF1, table2Rows } from "./table2/tables.ts";
import type { Table2Record } from "./table2/record.ts";

/** The widest gap that the paper calls comparable is 1.75 points. This is that, rounded up. */
const MARGIN = 2;

const AHEAD: Region = [0, Infinity];

/** A row of Table 2: N and the method. */
type PaperRow = readonly [types: number, method: Table2Method];

interface ZhiClaim {
  statement: string;
  /** Of the first row's micro F1 less the second's. */
  region: Region;
  pairs: (readonly [PaperRow, PaperRow])[];
  /** The claim names no size, so the published gap is only shown. */
  unsized?: true;
}

const against = (method: Table2Method, splits = [3, 4, 5]) =>
  splits.map((n) => [[n, "partial"], [n, method]] as const);

/** The abstract's claim, then those of Section 3.3. */
const ZHI_CLAIMS: Record<string, ZhiClaim> = {
  "same-budget-similar": {
    statement: `Partial is within ${MARGIN} points of full annotation at the same budget`,
    region: [-MARGIN, MARGIN],
    pairs: against("standard-small"),
    unsized: true,
  },
  "beats-concat": { statement: "Partial beats Concat", region: AHEAD, pairs: against("concat") },
  "beats-propagate": {
    statement: "Partial beats Propagate, if teachers' labels are only allowed",
    region: AHEAD,
    pairs: against("propagate"),
  },
  "beats-propagate-hard": {
    statement: "Partial beats Propagate, if teachers' labels are forced",
    region: AHEAD,
    pairs: against("propagate-hard", [5]),
  },
  "same-budget-better": {
    statement: "Partial beats full annotation at the same budget",
    region: AHEAD,
    pairs: against("standard-small"),
  },
  "full-comparable": {
    statement: `Partial is within ${MARGIN} points of full annotation of every sentence`,
    region: [-MARGIN, Infinity],
    pairs: against("standard-all"),
  },
  "falls-with-types": {
    statement: "Partial loses F1 with each further type",
    region: AHEAD,
    pairs: [3, 4].map((n) => [[n, "partial"], [n + 1, "partial"]]),
  },
};

/** One gap that bears on a claim. */
interface Comparison extends Gap {
  /** As in `5:partial-5:standard-small`. */
  readonly comparison: string;
  /** The same in words, as in "on the 5-split". */
  readonly where: string;
  /** The gap under each seed that both sides have. */
  readonly bySeed: readonly number[];
  readonly paperGap: number;
  readonly verdict: Verdict;
}

/** A claim, and what the runs say of it. */
export interface Finding {
  readonly paper: "zhi" | "ning";
  readonly claim: string;
  readonly statement: string;
  readonly recipe: string;
  readonly region: Region;
  /** How far one seed's gap may stray, 19 times in 20. */
  readonly noise: number;
  readonly comparisons: readonly Comparison[];
  /** The claim, its verdicts and their numbers, in plain text. */
  readonly sentence: string;
}

const LIST = new Intl.ListFormat("en-GB");

function withSentence(finding: Omit<Finding, "sentence">, digits: number): Finding {
  const { statement, comparisons } = finding;
  function describeRange(values: number[]): string {
    const ends = [Math.min(...values), Math.max(...values)].map((end) => signed(end, digits));
    return [...new Set(ends)].join(" to ");
  }
  const parts = [...Map.groupBy(comparisons, ({ verdict }) => verdict)].map(([verdict, group]) => {
    const places = LIST.format(group.map((one) => one.where))
      .replace(/split(,| and) on the /g, "$1 ").replace(/(?<= and \d-split)/, "s");
    const ours = describeRange(group.map(({ gap }) => gap));
    const theirs = describeRange(group.map(({ paperGap }) => paperGap));
    return `${verdict} ${places} (${ours} F1; published ${theirs})`;
  });
  return { ...finding, sentence: `${statement}: ${parts.join("; ")}.` };
}

/**
 * Zhi et al.'s claims on JNLPBA, as far as `recipe` has been run. One seed cannot measure the luck
 * of training, so it borrows that from `reference`, and its intervals widen by as much.
 */
export function judgeZhi(
  records: readonly Table2Record[],
  recipe: string,
  reference: readonly Finding[] = [],
): Finding[] {
  const runs = where(table2Rows(records), { corpus: "jnlpba", recipe });
  function compare([first, second]: readonly [PaperRow, PaperRow]) {
    const [a, b] = [first, second].map(([types, method]) => where(runs, { types, method }));
    const gap = pairedGap(a, b);
    return gap ? [{ first, second, ...gap }] : [];
  }
  // The paper has one Propagate, which either of our readings may be.
  const published = ([n, method]: PaperRow) => paperF1(n, method.replace("-hard", ""))!;
  return Object.entries(ZHI_CLAIMS).flatMap(([claim, { statement, region, pairs, unsized }]) => {
    const gaps = pairs.flatMap(compare);
    const measured = oneRunNoise(gaps.map(({ bySeed }) => bySeed));
    const borrowed = reference.find((finding) => finding.claim === claim)?.noise ?? Infinity;
    const noise = Number.isNaN(measured) ? borrowed : measured;
    const comparisons = gaps.map(({ first, second, gap, low, high, bySeed }): Comparison => {
      const ours = widen({ gap, low, high }, bySeed.length > 1 ? 0 : noise);
      const paperGap = published(first) - published(second);
      const [n] = first;
      const [m] = second;
      return {
        ...ours,
        bySeed,
        paperGap,
        comparison: `${first.join(":")}-${second.join(":")}`,
        where: n === m ? `on the ${n}-split` : `from ${n} types to ${m}`,
        verdict: judgeGap(ours, region, unsized ? undefined : { gap: paperGap, noise }),
      };
    });
    if (comparisons.length === 0) return [];
    return withSentence({ paper: "zhi", claim, statement, recipe, region, noise, comparisons }, 1);
  });
}

const RIVALS = {
  complete: "if Complete self-trains on its empty structures",
  "complete-drop-empty": "if it drops them",
} as const;

const SUBJECTS: Record<TaskName, string> = {
  chunking: "chunking",
  roles: "semantic roles",
  temporal: "temporal relations",
  "temporal-small": "temporal relations, from a tenth of the initial set",
};

/** Ning et al.'s claim on each task that has two seeds or more. The gap is the mean over budgets. */
export function judgeNing(records: readonly EspaRecord[]): Finding[] {
  const tasks = [...Map.groupBy(records, ({ settings }) => settings.task)];
  return tasks.filter(([, runs]) => runs.length > 1).map(([task, runs]) => {
    const rivals = Object.keys(RIVALS) as (keyof typeof RIVALS)[];
    const gains = rivals.map((rival) => pairedGains(runs, rival));
    const noise = oneRunNoise(gains.map(({ bySeed }) => bySeed));
    const paperGap = PUBLISHED_GAINS[task];
    const comparisons = gains.map(({ overall: { mean, margin }, bySeed }, i): Comparison => {
      const ours = { gap: mean, low: mean - margin, high: mean + margin };
      return {
        ...ours,
        bySeed,
        paperGap,
        where: RIVALS[rivals[i]],
        comparison: `${task}:espa-${task}:${rivals[i]}`,
        verdict: judgeGap(ours, AHEAD, { gap: paperGap, noise }),
      };
    });
    return withSentence({
      paper: "ning",
      claim: `espa-${task}`,
      statement: `ESPA beats Complete on ${SUBJECTS[task]}`,
      recipe: "perceptron",
      region: AHEAD,
      noise,
      comparisons,
    }, 2);
  });
}

/** A row a comparison, with the columns of `claims.csv`. */
export function claimRows(findings: readonly Finding[]) {
  return findings.flatMap(({ paper, claim, recipe, comparisons }) =>
    comparisons.map(({ comparison, bySeed, paperGap, gap, low, high, verdict }) => ({
      paper,
      claim,
      comparison,
      recipe,
      seeds: bySeed.length,
      paper_gap: paperGap,
      gap,
      low,
      high,
      verdict,
    }))
  );
}

export function claimsCsv(findings: readonly Finding[]): string {
  const rows = claimRows(findings);
  return sortedCsv(rows, Object.keys(rows[0]) as (keyof typeof rows[0])[]);
}
