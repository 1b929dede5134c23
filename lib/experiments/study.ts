/** A study: some arms, run with the same seeds, and each one's gap from the first. */
import { datasetTitle } from "../datasets/datasets.ts";
import { NONE, recipeName } from "../jobs/identity.ts";
import { describeIntervals, formatGap, pairedGap, type TestResult } from "./gaps.ts";
import { defineTable, meanOf, seedCount, sortedBy, where } from "./table.ts";
import { METHOD_TITLES, TABLE2_METHODS } from "./table2/data.ts";
import type { Table2Record } from "./table2/record.ts";
import { type RunRow, runRows } from "./table2/tables.ts";

/** One arm under one seed. Scores are micro-averaged, and all but `devel_f1` are of the test set. */
export interface StudyRow {
  arm: string;
  seed: number;
  devel_f1: number;
  precision: number;
  recall: number;
  f1: number;
}

/** `setting` names what the arms have in common. Only rows of one setting are compared. */
export type ArmRun = StudyRow & TestResult & { setting: string };

/** One seed cannot measure the luck of training, so its verdict says no more than it knows. */
type StudyVerdict = `${"better" | "worse"}${"" | " on one seed"}` | "inconclusive";

/** An arm's test F1 less that of the first arm, with a 95% interval. */
export interface StudyGap {
  arm: string;
  against: string;
  seeds: number;
  gap: number;
  low: number;
  high: number;
  verdict: StudyVerdict;
}

export function armRun(arm: string, run: RunRow): ArmRun {
  return { ...run, arm, setting: `the ${run.types}-split of ${datasetTitle(run.corpus)}` };
}

function gapOf(runs: readonly ArmRun[], all: readonly ArmRun[]): StudyGap | undefined {
  const { arm } = runs[0];
  const against = all[0].arm;
  const paired = arm === against ? undefined : pairedGap(runs, where(all, { arm: against }));
  if (!paired) return undefined;
  const { seeds, gap, low, high } = paired;
  const side = low > 0 ? "better" : "worse";
  const clear = seeds === 1 ? `${side} on one seed` as const : side;
  const verdict = low <= 0 && 0 <= high ? "inconclusive" : clear;
  return { arm, against, seeds, gap, low, high, verdict };
}

export function studyGaps(runs: readonly ArmRun[]): StudyGap[] {
  return [...Map.groupBy(runs, ({ arm }) => arm).values()].flatMap((own) => gapOf(own, runs) ?? []);
}

export const STUDY_TABLE = defineTable({
  name: "study",
  rows: (runs: readonly ArmRun[]) => runs,
  columns: ["arm", "seed", "devel_f1", "precision", "recall", "f1"],
  pivot: {
    caption: (run) => `Test micro F1 on ${run.setting}, with ${describeIntervals(run)}`,
    lines: { Arm: ({ arm }) => arm },
    cells(grid) {
      const gaps = new Map(studyGaps(grid).map((gap) => [gap.arm, gap]));
      return [
        ["Seeds", seedCount],
        ["Devel F1", meanOf("devel_f1")],
        ["Test F1", meanOf("f1")],
        [`Less ${grid[0].arm}`, ([{ arm }]) => gaps.has(arm) ? formatGap(gaps.get(arm)!) : ""],
        ["Verdict", ([{ arm }]) => gaps.get(arm)?.verdict ?? ""],
      ];
    },
  },
});

/** The runs of `reproduce` as a study, with Partial as its first arm. Empty if there is one arm. */
export function asStudy(records: readonly Table2Record[]): ArmRun[] {
  const order = ({ types, method, variant, share }: RunRow) => [
    types,
    method === "partial" ? -1 : TABLE2_METHODS.indexOf(method),
    variant === NONE ? "" : variant,
    -share,
  ];
  const runs = sortedBy(runRows(records), order).filter(({ method }) => method !== "one-type")
    .map((run) => {
      const { method, variant, share, record: { identity } } = run;
      const changes = [variant !== NONE && variant, share !== 1 && `budget ${share}`];
      const row = armRun([METHOD_TITLES[method], ...changes].filter(Boolean).join(", "), run);
      const recipe = recipeName({ ...identity, variant: undefined });
      return { ...row, setting: `${row.setting}, ${recipe} recipe` };
    });
  return runs.some(({ arm }) => arm !== runs[0].arm) ? runs : [];
}
