/** Choosing what to annotate, against annotating at random, on a fifth of the whole budget. */
import { z } from "zod";
import { type Asked, randomQuestions, SimulatedAnnotator } from "../active/annotator.ts";
import { openQuestions } from "../active/bits.ts";
import { chooseQuestions } from "../active/choose.ts";
import { allSentences, type Corpus, countTokens, typedCorpus } from "../corpus/sentence.ts";
import { logPartition } from "../crf/inference.ts";
import { logScore } from "../crf/lattice.ts";
import { datasetTitle, loadDataset } from "../datasets/datasets.ts";
import { type Identity, recipeName } from "../jobs/identity.ts";
import { defineJob, type Job, type JobPaths, type Notify } from "../jobs/job.ts";
import { CountsBySentence, readRecord, recordPath } from "../jobs/records.ts";
import { latticesGiven } from "../tagger/predict.ts";
import { disposeTagger, type Tagger } from "../tagger/tagger.ts";
import { type Fit, fitTagger } from "../training/fit.ts";
import { Assessment } from "../training/reports.ts";
import { ArmRecord, hashesOf, ownOrToy, scoreOn } from "./arms.ts";
import type { Experiment, Request, Results } from "./experiment.ts";
import { describeIntervals, gapCell, testDocumentsOf } from "./gaps.ts";
import { columnMean, defineTable, meanOf, seedCount, where } from "./table.ts";
import {
  asJob,
  chooseVectors,
  jobRecipe,
  loadJobVectors,
  trainingOf,
  trainingSeconds,
} from "./tagger_job.ts";

/** How questions are ranked, and then whether each names one type or all of them. */
export const STRATEGY_TITLES = {
  "random-type": "Random, one type",
  "bits-type": "By bits, one type",
  "random-all": "Random, all types",
  "confidence-all": "Least confidence, all types",
  "bits-all": "By bits, all types",
};
type Strategy = keyof typeof STRATEGY_TITLES;

const Policy = z.object({
  corpus: z.enum(["jnlpba", "BC5CDR", "toy"]),
  strategy: z.enum(Object.keys(STRATEGY_TITLES) as Strategy[]),
  /** What the budget limits, and a question is charged for: decisions, or mentions as well. */
  cost: z.enum(["decisions", "both"]),
  /** What has been spent by the end of each round, as a share of annotating everything. */
  budgets: z.array(z.number()),
});
type Policy = z.infer<typeof Policy>;

const Spending = z.object({ decisions: z.number(), mentions: z.number(), reading: z.number() });

/**
 * A `rounds` run asks and trains in turn. A `final` run trains again, by another recipe, on the
 * answers of the `rounds` run that it needs. `recipe` is as written, since each training fits it to
 * the number of sentences that have answers by then.
 */
const ActiveRecord = ArmRecord.extend({
  settings: ArmRecord.shape.settings.extend({ policy: Policy, stage: z.enum(["rounds", "final"]) }),
  /** One for each training. `epochs` and `test` are those of the last. */
  rounds: z.array(z.object({ round: z.int(), spent: Spending, develF1: z.number() })),
  /** By type, the sentences that were asked about, by their places in the training set. */
  asked: z.record(z.string(), z.array(z.int())).optional(),
  test: Assessment.shape.micro,

  testCounts: CountsBySentence,
});
type ActiveRecord = z.infer<typeof ActiveRecord>;
type ActiveSettings = ActiveRecord["settings"];

/**
 * The usual baseline: whole sentences, by how improbable the best path is. As in Shen et al. 2017,
 * its log probability is divided by the length, or long sentences would always come first.
 */
function* doubtedSentences(tagger: Tagger, annotator: SimulatedAnnotator) {
  const { types } = tagger;
  const unasked = annotator.pool().filter(({ annotated }) => annotated.length === 0);
  let s = 0;
  for (const { lattice, path } of latticesGiven(tagger, unasked)) {
    const worth = (logPartition(lattice) - logScore(lattice, path)) / lattice.length;
    yield { about: unasked[s++], types, decisions: lattice.length * types.length, worth };
  }
}

/** The questions of one round, which brings the spending to `budget`. Without a tagger, at random. */
function nextQuestions(
  { strategy, cost }: Policy,
  round: { gold: Corpus; annotator: SimulatedAnnotator; budget: number; seed: number },
  tagger?: Tagger,
): Asked[] {
  const { gold, annotator, budget, seed } = round;
  const ask = strategy.endsWith("-all") ? "all" : "type";
  if (!tagger || strategy.startsWith("random")) return randomQuestions(gold, ask, seed);
  const left = annotator.decisionsLeft(budget);
  if (strategy === "confidence-all") {
    return chooseQuestions(doubtedSentences(tagger, annotator), left);
  }
  // Each limit is the same share of its whole, so a mention uses as much of one as these of the other.
  const mentionCost = cost === "both" ? annotator.whole.decisions / annotator.whole.mentions : 0;
  return chooseQuestions(openQuestions(tagger, annotator.pool(), { ask, mentionCost }), left);
}

/** One run, in which the gold labels play the annotator. */
async function runActiveJob(
  job: Job<ActiveSettings>,
  paths: JobPaths,
  notify: Notify,
): Promise<Results<ActiveRecord>> {
  const { settings } = job;
  const { policy, stage, seed } = settings;
  const { train, devel, test, types } = await loadDataset(policy.corpus);
  const gold = typedCorpus(train, types);
  const annotator = new SimulatedAnnotator(gold);
  const vectors = await loadJobVectors(settings, paths, { train, others: [...devel, ...test] });
  const trainings = stage === "final" ? 1 : policy.budgets.length;
  const rounds: ActiveRecord["rounds"] = [];

  /** Trains a new tagger on the answers so far, as `train` would. */
  async function fitAnswers(round: number, unlabelled: (readonly string[])[] = []): Promise<Fit> {
    const corpora = annotator.corpora();
    const sentences = allSentences(corpora).length;
    const written = { ...settings.recipe, name: job.identity!.recipe };
    const recipe = jobRecipe(job.identity!, { sentences, text: unlabelled.length }, written);
    const place = { number: round, done: rounds.length, count: trainings };
    const fit = await fitTagger({
      ...asJob({ ...job, settings: { ...settings, recipe } }, paths, notify, place),
      corpora,
      unlabelled,
      devel: [typedCorpus(devel, types)],
      vectors,
      errorRates: false,
    });
    rounds.push({ round, spent: annotator.spent, develF1: fit.best.devel.micro.f1 });
    return fit;
  }

  function resultsOf({ tagger, history }: Fit): Results<ActiveRecord> {
    const { score, counts } = scoreOn("test", tagger, typedCorpus(test, types));
    disposeTagger(tagger);
    return { rounds, ...trainingOf(history), test: score, testCounts: counts };
  }

  if (stage === "final") {
    const { asked } = await readRecord(recordPath(paths.out, job.needs[0]), ActiveRecord);
    for (const [type, indices] of Object.entries(asked!)) {
      annotator.answer(indices.map((index) => ({ about: { index }, types: [type] })));
    }
    const text = annotator.unasked().map(({ tokens }) => tokens);
    return resultsOf(await fitAnswers(policy.budgets.length, text));
  }

  let fit: Fit | undefined;
  for (const [r, budget] of policy.budgets.entries()) {
    const questions = nextQuestions(policy, { gold, annotator, budget, seed }, fit?.tagger);
    const limits = policy.cost === "both" ? { mentions: budget } : {};
    annotator.answer(questions, { ...limits, decisions: budget });
    if (fit) disposeTagger(fit.tagger);
    fit = await fitAnswers(r + 1);
  }
  const pool = annotator.pool();
  const askedAbout = (type: string) =>
    pool.flatMap(({ index, annotated }) => annotated.includes(type) ? index : []);
  const asked = Object.fromEntries(types.map((type) => [type, askedAbout(type)]));
  return { ...resultsOf(fit!), asked };
}

/** A row for each training. Only the last of a run is scored on test. */
export function activeRows(records: readonly ActiveRecord[]) {
  return records.flatMap((
    { identity, settings: { policy, stage, seed }, rounds, test, testCounts },
  ) =>
    rounds.map(({ round, spent, develF1 }) => ({
      corpus: policy.corpus,
      strategy: policy.strategy,
      cost: policy.cost,
      recipe: recipeName(identity),
      stage,
      seed,
      round,
      decisions_share: spent.decisions,
      mentions_share: spent.mentions,
      devel_f1: develF1,
      f1: round === policy.budgets.length ? test.f1 : undefined,
      reading_share: spent.reading,
      counts: () => testCounts,
      documents: testDocumentsOf(policy.corpus),
    }))
  );
}
export type ActiveRow = ReturnType<typeof activeRows>[number];

/** The random questions of the same kind, and from the same recipe, as this row's. */
export function randomRows(rows: readonly ActiveRow[], { corpus, strategy, recipe }: ActiveRow) {
  const random = strategy.endsWith("-all") ? "random-all" : "random-type";
  return where(rows, { corpus, recipe, strategy: random }).filter(({ f1 }) => f1 !== undefined);
}

const percentOf = (column: keyof ActiveRow) => (line: ActiveRow[]) =>
  `${(100 * columnMean(line, column)).toFixed(1)}%`;

/** The keys by which tables and charts sort their lines. */
export function rowOrder({ corpus, stage, strategy, cost }: ActiveRow): number[] {
  const place = Object.keys(STRATEGY_TITLES).indexOf(strategy);
  return [+(corpus !== "jnlpba"), +(stage === "final"), place, +(cost === "both")];
}

const ACTIVE_TABLE = defineTable({
  name: "active",
  rows: activeRows,
  columns: [
    "corpus",
    "strategy",
    "cost",
    "recipe",
    "seed",
    "round",
    "decisions_share",
    "mentions_share",
    "devel_f1",
    "f1",
    "reading_share",
  ],
  pivot: {
    caption: (row) =>
      `F1 on ${datasetTitle(row.corpus)} after the last round, with its cost as shares of ` +
      `annotating everything, and ${describeIntervals(row)}`,
    lines: {
      Recipe: ({ recipe }) => recipe,
      Questions: ({ strategy }) => STRATEGY_TITLES[strategy],
      Limit: ({ cost }) => cost === "both" ? "decisions and mentions" : cost,
    },
    cells: {
      Seeds: seedCount,
      Decisions: percentOf("decisions_share"),
      Mentions: percentOf("mentions_share"),
      Reading: percentOf("reading_share"),
      "Devel F1": meanOf("devel_f1"),
      "Test F1": meanOf("f1"),
      "Less random": (line, grid) => gapCell(line, randomRows(grid, line[0])),
    },
    order: rowOrder,
    shown: ({ f1 }) => f1 !== undefined,
  },
});

/** The first round is random. The last reaches a fifth, which is the 5-split's share of both costs. */
const BUDGETS = [0.04, 0.09, 0.14, 0.2];

/**
 * `final` marks those whose answers are trained on again, by the `strong` recipe. They had the best
 * devel F1 under each limit, on the first seed.
 */
type Arm = Pick<Policy, "strategy" | "cost"> & { final?: true };

const ARMS: Arm[] = [
  { strategy: "bits-type", cost: "decisions", final: true },
  { strategy: "bits-type", cost: "both", final: true },
  { strategy: "random-type", cost: "decisions" },
  { strategy: "bits-all", cost: "decisions" },
  { strategy: "bits-all", cost: "both" },
  { strategy: "confidence-all", cost: "decisions" },
  { strategy: "random-all", cost: "decisions" },
];

/** BC5CDR only confirms that `suggest`'s default beats chance. Nothing was chosen on it. */
const CONFIRMING_ARMS: Arm[] = [
  { strategy: "bits-type", cost: "decisions" },
  { strategy: "random-type", cost: "decisions" },
];

type Run = Pick<ActiveSettings, "policy" | "stage" | "seed"> & Pick<Identity, "vectors">;

const RECIPE_OF_STAGE = { rounds: "quick", final: "strong" };

/** The numbers of tokens serve only to guess the run's length. */
function jobOf(run: Run, trainTokens = 0, develTokens = 0): Job<ActiveSettings> {
  const { policy, stage, seed, vectors } = run;
  const identity = { recipe: RECIPE_OF_STAGE[stage], vectors };
  const { corpus, strategy, cost, budgets } = policy;
  const recipe = jobRecipe(identity, {});

  const trainings = stage === "final" ? 1 : budgets.length;
  // About this much of the text is trained on.
  const share = strategy.endsWith("-all") ? 0.25 : 0.6;
  return defineJob({
    kind: "active",
    identity,
    settings: { policy, stage, recipe, seed, hashes: hashesOf([corpus], identity) },
    title: `active ${corpus} ${strategy} ${cost} ${recipe.name} seed ${seed}`,
    needs: stage === "final" ? [jobOf({ ...run, stage: "rounds" }).id] : [],
    seconds: trainings * trainingSeconds(recipe, share * trainTokens, develTokens),
  });
}

async function plan(request: Request) {
  const planned: ((seed: number) => Job<ActiveSettings>)[] = [];
  for (const corpus of ownOrToy(["jnlpba", "BC5CDR"], request)) {
    const { train, devel } = await loadDataset(corpus);
    const [trainTokens, develTokens] = [train, devel].map(countTokens);
    const vectors = await chooseVectors(request.vectors, train);
    for (const { strategy, cost, final } of corpus === "BC5CDR" ? CONFIRMING_ARMS : ARMS) {
      const policy = { corpus, strategy, cost, budgets: BUDGETS };
      for (const stage of final ? ["rounds", "final"] as const : ["rounds"] as const) {
        planned.push((seed) => jobOf({ policy, stage, seed, vectors }, trainTokens, develTokens));
      }
    }
  }
  return (seed: number) => planned.map((jobOf) => jobOf(seed));
}

export const ACTIVE: Experiment<ActiveRecord> = {
  description: "choosing what to annotate, on a fifth of the budget",
  kind: "active",
  refuses: { flags: ["--recipe"], reason: "uses quick, and then strong" },
  record: ActiveRecord,
  seeds: 3,
  plan,
  run: runActiveJob,
  current: ({ identity: { vectors }, settings: { policy, stage, seed } }) =>
    jobOf({ policy: { ...policy, budgets: BUDGETS }, stage, seed, vectors }),
  tables: [ACTIVE_TABLE],
};
