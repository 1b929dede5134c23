/** Ning et al.'s "Partial or Complete": one job a task and seed. */
import { z } from "zod";
import { signed } from "../base/grid.ts";
import { sha256 } from "../base/hash.ts";
import { mean, sum } from "../base/numbers.ts";
import { usage } from "../base/usage.ts";
import { fetchCorpusFile } from "../datasets/fetch.ts";
import { baselineCounts } from "../espa/baseline.ts";
import { type LoadedTask, loadTask, taskFiles } from "../espa/corpora.ts";
import { perceptronLearner } from "../espa/perceptron.ts";
import { BudgetOutcome, SCHEME_NAMES, type SchemeName, simulate } from "../espa/simulation.ts";
import { breaksConstraints, countTest, TASK_NAMES, type TaskName } from "../espa/task.ts";
import { defineJob, type Job, type Notify } from "../jobs/job.ts";
import { RecordHead, StoredCounts } from "../jobs/records.ts";
import { type Estimate, estimate } from "../scoring/bootstrap.ts";
import { type Counts, scoreCounts } from "../scoring/f1.ts";
import { detectableGap } from "../scoring/verdict.ts";
import type { Experiment, Results } from "./experiment.ts";
import { columnMean, defineTable } from "./table.ts";

const EspaSettings = z.object({
  task: z.enum(TASK_NAMES),
  /** Draws what is annotated, and the order in which the perceptron sees it. */
  seed: z.int(),
  epochs: z.int(),
  /** The limit on SSPAN's rounds. */
  rounds: z.int(),
  schemes: z.array(z.enum(SCHEME_NAMES)),
  /** In percent of the pool's labels. */
  budgets: z.array(z.number()),
  /** The SHA-256 of the lines "SHA-256 path" of the corpus's files, in the manifest's order. */
  dataHash: z.string(),
});
type EspaSettings = z.infer<typeof EspaSettings>;

const Size = z.object({
  structures: z.int(),
  labels: z.int(),
  /** Structures whose gold labels break a constraint. */
  breaking: z.int(),
});

/** Every scheme at every budget. It holds counts, and no text. */
export const EspaRecord = RecordHead.extend({
  settings: EspaSettings,
  data: z.object({
    initial: Size,
    pool: Size,
    test: Size,
    leftOut: z.record(z.string(), z.int()),
  }),
  /** On the test set: the trivial rule, and the perceptron after the initial set alone. */
  baseline: StoredCounts,
  initial: StoredCounts,
  outcomes: z.array(BudgetOutcome.extend({ scheme: z.enum(SCHEME_NAMES), budget: z.number() })),
  /**
   * Where some of the authors' initial set is withheld: on a fifth of the pool, after learning from
   * our initial set, from theirs, and from theirs and the rest of the pool.
   */
  learningCurve: z.array(z.object({ labels: z.int(), devel: StoredCounts })).optional(),
  cpuSeconds: z.number(),
});
export type EspaRecord = z.infer<typeof EspaRecord>;

/** ESPA minus Complete in F1, at the best budget, as Ning et al. found it. None of these is ours. */
export const PUBLISHED_GAINS: Record<TaskName, number> = {
  chunking: 0.15,
  roles: 0.30,
  temporal: 1.16,
  "temporal-small": 1.16,
};

/** The lines of `espa.csv`. */
function espaRows({ settings: { task, seed }, outcomes }: EspaRecord) {
  return outcomes.map(({ scheme, budget, test }) => (
    { task, scheme, budget, seed, f1: scoreCounts(test).f1 }
  ));
}

interface Gains {
  /** Below 100%, where the schemes are the same run. */
  byBudget: (Estimate & { budget: number })[];
  /** Of each seed's mean over those budgets: one comparison, with no choosing among budgets. */
  overall: Estimate;
  /** Those means themselves. */
  bySeed: number[];
  /** The budget with the highest mean. Having been chosen for that, it flatters ESPA. */
  best: Estimate & { budget: number };
}

/** ESPA's F1 minus `rival`'s, seed by seed, for some records of one task. */
export function pairedGains(records: readonly EspaRecord[], rival: SchemeName): Gains {
  const budgets = records[0].settings.budgets.filter((budget) => budget < 100);
  const bySeed = records.map(espaRows).map((rows) =>
    budgets.map((budget) => {
      const f1 = (scheme: SchemeName) =>
        rows.find((row) => row.scheme === scheme && row.budget === budget)!.f1;
      return f1("espa") - f1(rival);
    })
  );
  const byBudget = budgets.map((budget, b) => ({
    budget,
    ...estimate(bySeed.map((gains) => gains[b])),
  }));
  const means = bySeed.map(mean);
  return {
    byBudget,
    overall: estimate(means),
    bySeed: means,
    best: byBudget.reduce((best, each) => each.mean > best.mean ? each : best),
  };
}

/** As in "+0.12 ± 0.05". */
export function formatGain({ mean, margin }: Estimate): string {
  return signed(mean) + (Number.isNaN(margin) ? "" : ` ± ${margin.toFixed(2)}`);
}

const meanF1 = <Row>(countsOf: (row: Row) => Counts, digits = 2) => (line: Row[]) =>
  mean(line.map((row) => scoreCounts(countsOf(row)).f1)).toFixed(digits);

const wholePool = ({ outcomes }: EspaRecord) => outcomes.find(({ budget }) => budget === 100)!;

/** A row for each task and rival of ESPA. */
function gainRows(records: readonly EspaRecord[]) {
  return [...Map.groupBy(records, ({ settings }) => settings.task)].flatMap(([task, runs]) =>
    (["complete", "complete-drop-empty"] as const)
      .map((rival) => ({ task, rival, ...pairedGains(runs, rival) }))
  );
}

const CURVE_POINTS = [
  "A tenth of the authors' initial set",
  "All of it",
  "That and the rest of the pool",
];

const ESPA_TABLES = [
  defineTable({
    name: "espa",
    rows: (records: readonly EspaRecord[]) => records.flatMap(espaRows),
    columns: "all",
  }),
  defineTable({
    name: "espa",
    rows: (records: readonly EspaRecord[]) => records,
    pivot: {
      caption: () =>
        "Mean test F1, and the structures of the whole pool whose labels lift a constraint",
      lines: { Task: ({ settings }) => settings.task },
      cells: {
        Seeds: (line) => `${line.length}`,
        "Trivial baseline": meanF1((run) => run.baseline),
        "Initial set only": meanF1((run) => run.initial),
        "Whole pool": meanF1((run) => wholePool(run).test),
        Lifted: ([run]) => `${wholePool(run).lifted} of ${run.data.pool.structures}`,
      },
    },
  }),
  defineTable({
    name: "espa",
    rows: gainRows,
    pivot: {
      caption: () => "ESPA minus Complete in test F1, with 95% intervals over paired seeds",
      lines: { Task: ({ task }) => task, Against: ({ rival }) => rival },
      cells: {
        "Mean over budgets below 100%": ([{ overall }]) => formatGain(overall),
        Detectable: ([{ bySeed }]) => bySeed.length > 1 ? detectableGap(bySeed).toFixed(2) : "",
        "Best budget": ([{ best }]) => `${formatGain(best)} at ${best.budget}%`,
        // The authors' scripts drop Complete's empty structures, so only that row is like theirs.
        "Ning et al., at best": ([{ task, rival }]) =>
          rival === "complete" ? "" : `+${PUBLISHED_GAINS[task].toFixed(2)}`,
      },
    },
  }),
  defineTable({
    name: "espa",
    rows: (records: readonly EspaRecord[]) =>
      records.flatMap(({ learningCurve = [] }) =>
        learningCurve.map((point, i) => ({ ...point, name: CURVE_POINTS[i] }))
      ),
    pivot: {
      caption: () => "Temporal relations: mean F1 on a held-out fifth of the pool",
      lines: { "Learnt from": ({ name }) => name },
      cells: {
        Labels: (line) => columnMean(line, "labels").toFixed(0),
        "Devel F1": meanF1(({ devel }) => devel, 1),
      },
    },
  }),
];

const BUDGETS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];

/**
 * The perceptron's epochs were chosen on a held-out fifth of each pool, with the rest of it wholly
 * annotated. `seconds` is a job's length on a middling laptop core.
 */
const TASKS: Record<TaskName, { epochs: number; seconds: number }> = {
  chunking: { epochs: 12, seconds: 20 },
  roles: { epochs: 8, seconds: 15 },
  temporal: { epochs: 2, seconds: 10 },
  "temporal-small": { epochs: 2, seconds: 10 },
};

export function espaJob(task: TaskName, seed: number): Job<EspaSettings> {
  const dataHash = sha256(taskFiles(task).map((file) => `${file.sha256} ${file.path}\n`).join(""));
  const { epochs, seconds } = TASKS[task];
  const settings = {
    task,
    seed,
    epochs,
    rounds: 1,
    schemes: [...SCHEME_NAMES],
    budgets: BUDGETS,
    dataHash,
  };
  return defineJob({ kind: "espa", settings, title: `espa ${task} seed ${seed}`, seconds });
}

const labelCount = (part: LoadedTask["pool"]) => sum(part.map(({ labels }) => labels.length));

/**
 * Devel counts after learning from three sizes of training set. The seed chooses which fifth of the
 * pool is devel, and the test set is never read.
 */
async function learningCurve(task: LoadedTask, settings: EspaSettings) {
  const { initial, withheld = [], pool } = task;
  const learner = perceptronLearner(task, settings);
  const isDevel = (i: number) => i % 5 === settings.seed % 5;
  const curve = [];
  const devel = pool.filter((_, i) => isDevel(i));
  const rest = pool.filter((_, i) => !isDevel(i));
  for (const train of [initial, [...initial, ...withheld], [...initial, ...withheld, ...rest]]) {
    const predicted = await learner.infer(await learner.learn(train, 0), devel);
    curve.push({
      labels: labelCount(train),
      devel: countTest({ ...task, test: devel }, predicted),
    });
  }
  return curve;
}

/** Runs every scheme at every budget. */
export async function sweepBudgets(
  task: LoadedTask,
  settings: EspaSettings,
  notify: Notify,
): Promise<Omit<Results<EspaRecord>, "cpuSeconds">> {
  const { initial, run } = await simulate(task, settings);
  const { schemes, budgets } = settings;
  const outcomes: EspaRecord["outcomes"] = [];
  for (const scheme of schemes) {
    for (const budget of budgets) {
      notify({ type: "progress", fraction: outcomes.length / (schemes.length * budgets.length) });
      outcomes.push({ scheme, budget, ...await run(scheme, budget) });
    }
  }
  const sizeOf = (part: LoadedTask["pool"]) => ({
    structures: part.length,
    labels: labelCount(part),
    breaking: part.filter(({ input, labels }) => breaksConstraints(task, input, labels)).length,
  });
  const data = { initial: sizeOf(task.initial), pool: sizeOf(task.pool), test: sizeOf(task.test) };
  return {
    data: { ...data, leftOut: task.leftOut },
    baseline: baselineCounts(task),
    initial,
    outcomes,
    learningCurve: task.withheld && await learningCurve(task, settings),
  };
}

export const ESPA: Experiment<EspaRecord> = {
  description: "partial against complete annotation, of Ning et al.",
  kind: "espa",
  refuses: {
    flags: ["--recipe", "--vectors", "--corpus", "--train"],
    reason: "trains a perceptron on corpora of its own",
  },
  record: EspaRecord,
  seeds: 20,
  async plan() {
    // Fetched here once, and not by every job.
    for (const { path } of TASK_NAMES.flatMap(taskFiles)) await fetchCorpusFile(path);
    return (seed) => TASK_NAMES.map((task) => espaJob(task, seed));
  },
  async run({ settings }, _paths, notify) {
    const results = await sweepBudgets(await loadTask(settings.task), settings, notify);
    return { ...results, cpuSeconds: Math.round(10 * usage().cpuSeconds) / 10 };
  },
  current: ({ settings }) => espaJob(settings.task, settings.seed),
  tables: ESPA_TABLES,
};
