/** The experiment of Ning et al. 2019 for one seed: annotate the pool, run SSPAN, and test. */
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import type { Counts } from "../scoring/f1.ts";
import {
  annotate,
  completeOrder,
  countKnown,
  earlyStoppingOrder,
  type Labelling,
  type PartialLabelling,
  UNKNOWN,
} from "./annotation.ts";
import { perceptronLearner, type PerceptronWeights } from "./perceptron.ts";
import { sspan } from "./sspan.ts";
import { breaksConstraints, countTest, type Task } from "./task.ts";

export const SCHEME_NAMES = ["complete", "espa", "complete-drop-empty"] as const;
export type SchemeName = typeof SCHEME_NAMES[number];

/** The poster self-trains on the structures that Complete leaves empty; the scripts drop them. */
const ANNOTATION_SCHEMES = {
  "complete": { order: completeOrder, keepsEmpty: true },
  "espa": { order: earlyStoppingOrder, keepsEmpty: true },
  "complete-drop-empty": { order: completeOrder, keepsEmpty: false },
};

export interface SimulationSettings {
  readonly seed: number;
  readonly epochs: number;
  readonly rounds: number;
}

/** What one scheme bought with one budget, and what came of it. */
export const BudgetOutcome = z.object({
  /** Structures of the pool, by how much of them is annotated. */
  structures: z.object({ whole: z.int(), part: z.int(), empty: z.int() }),
  /** Labels: bought, filled in by the last round, and filled in correctly. */
  labels: z.object({ known: z.int(), filled: z.int(), filledCorrectly: z.int() }),
  /** Structures whose known labels forced a constraint to be lifted. */
  lifted: z.int(),
  test: z.object({ correct: z.int(), predicted: z.int(), gold: z.int() }),
});
export type BudgetOutcome = z.infer<typeof BudgetOutcome>;

export interface Simulation {
  /** LEARN(𝒯) on the test set: where every scheme and budget starts. */
  readonly initial: Counts;
  /** `budget` is in percent of the pool's labels. */
  run(scheme: SchemeName, budget: number): Promise<BudgetOutcome>;
}

function countStructures(annotations: readonly PartialLabelling[]): BudgetOutcome["structures"] {
  const structures = { whole: 0, part: 0, empty: 0 };
  for (const annotation of annotations) {
    const known = countKnown(annotation);
    structures[known === 0 ? "empty" : known < annotation.length ? "part" : "whole"]++;
  }
  return structures;
}

/** Learns from a task's initial set. The result then runs any scheme at any budget. */
export async function simulate(task: Task, settings: SimulationSettings): Promise<Simulation> {
  const learner = perceptronLearner(task, settings);
  const { pool } = task;
  const initial = await learner.learn(task.initial, 0);
  const gold = pool.map(({ labels }) => labels);
  const test = async (model: PerceptronWeights) =>
    countTest(task, await learner.infer(model, task.test));

  async function outcomeOf(
    annotations: readonly PartialLabelling[],
    keepsEmpty: boolean,
  ): Promise<BudgetOutcome> {
    const used = [...pool.keys()].filter((i) => keepsEmpty || countKnown(annotations[i]) > 0);
    const partial = used.map((i) => ({ input: pool[i].input, known: annotations[i] }));
    let last: readonly Labelling[] = [];
    const { model } = await sspan(learner, task.initial, partial, {
      rounds: settings.rounds,
      initial,
      onRound({ filled }) {
        last = filled;
      },
    });
    const verdicts = last.flatMap((labels, u) =>
      labels.flatMap((label, j) =>
        partial[u].known[j] === UNKNOWN ? label === gold[used[u]][j] : []
      )
    );
    return {
      structures: countStructures(annotations),
      labels: {
        known: countKnown(annotations.flat()),
        filled: verdicts.length,
        filledCorrectly: verdicts.filter(Boolean).length,
      },
      lifted: last.filter((labels, u) => breaksConstraints(task, partial[u].input, labels)).length,
      test: await test(model),
    };
  }

  /** With every label bought, the schemes are one and the same run. */
  let everything: Promise<BudgetOutcome> | undefined;
  return {
    initial: await test(initial),
    run(scheme, budget) {
      if (budget === 100) return everything ??= outcomeOf(gold, true);
      const { order, keepsEmpty } = ANNOTATION_SCHEMES[scheme];
      const sizes = gold.map(({ length }) => length);
      const questions = order(sizes, seededRandom(settings.seed, "annotation"));
      return outcomeOf(annotate(gold, questions, budget / 100), keepsEmpty);
    },
  };
}
