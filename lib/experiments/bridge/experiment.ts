/**
 * The *bridge* between the two papers: Ning et al.'s hard EM on Zhi et al.'s split, and the bits in
 * an annotation of one type.
 */
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { tagsToSpans } from "../../corpus/schemes.ts";
import { type Sentence, type Span, typedCorpus } from "../../corpus/sentence.ts";
import { tagsOf } from "../../crf/labels.ts";
import { buildLattice } from "../../crf/lattice.ts";
import { goldPath } from "../../crf/methods/method.ts";
import { datasetTitle } from "../../datasets/datasets.ts";
import { defineJob, type Job } from "../../jobs/job.ts";
import { CountsBySentence, TaggerRecordHead } from "../../jobs/records.ts";
import { countTriples } from "../../scoring/bootstrap.ts";
import { type Score, scoreEntities } from "../../scoring/f1.ts";
import { createTagger, type Tagger } from "../../tagger/tagger.ts";
import { tagWithLattices } from "../../tagger/tagging.ts";
import { buildVocabulary } from "../../tagger/vocabulary.ts";
import {
  bitsPerCost,
  COST_MODELS,
  schemeEfforts,
  Survey,
  surveyAnnotations,
} from "../../theory/costs.ts";
import { assess } from "../../training/assess.ts";
import { train } from "../../training/loop.ts";
import { Recipe, RECIPES } from "../../training/recipes.ts";
import { Assessment } from "../../training/reports.ts";
import type { Experiment } from "../experiment.ts";
import { describeIntervals, gapCell, testDocumentsOf } from "../gaps.ts";
import { type Cell, columnMean, defineTable, meanOf, seedCount, where } from "../table.ts";
import { prepareSplits } from "../table2/experiments.ts";
import { planRuns, type Setup, setupOf } from "../table2/plan.ts";
import { Table2Settings } from "../table2/record.ts";
import {
  asJob,
  develF1,
  loadJobVectors,
  runColumns,
  scoreColumns,
  Training,
  trainingOf,
} from "../tagger_job.ts";
import { datasetOf } from "../user_corpus.ts";
import {
  type Annotations,
  BRIDGE_METHODS,
  type BridgeMethod,
  learn,
  splitAnnotations,
} from "./learners.ts";

const BridgeSettings = Table2Settings
  .pick({ corpus: true, types: true, recipe: true, seed: true, hashes: true })
  .extend({
    method: z.enum(BRIDGE_METHODS),
    /** One sentence in this many, in each fold, is fully typed: the initial set. */
    initialEvery: z.int().positive(),
    /** For training on the initial set alone, which is repeated up to the size of a fold. */
    initialRecipe: Recipe,
    /** SSPAN's limit. */
    rounds: z.int().positive().optional(),
  });
type BridgeSettings = z.infer<typeof BridgeSettings>;

/** One training, and its tagger at the best devel epoch. */
export const BridgeStage = Training.extend({
  /** 0 is the initial set alone. From 1, every annotation. */
  round: z.int(),
  test: Assessment,
  testCounts: CountsBySentence,
  /** The entities that SSPAN filled in for this round, against the hidden gold ones. */
  filledIn: Assessment.shape.micro.optional(),
});
export type BridgeStage = z.infer<typeof BridgeStage>;

/** Which distribution over paths: all alike, SSPAN's initial model, or the `marginal` model. */
export const BELIEFS = ["uniform", "initial", "trained"] as const;

/** One way to learn from the 5-split and a small fully typed set. It holds no text. */
export const BridgeRecord = TaggerRecordHead.extend({
  settings: BridgeSettings,
  sentences: z.object({ initial: z.int(), partial: z.int() }),
  stages: z.array(BridgeStage).nonempty(),
  /** What annotating the devel sentences would yield. */
  surveys: z.partialRecord(z.enum(BELIEFS), Survey),
});
export type BridgeRecord = z.infer<typeof BridgeRecord>;

/** The first stage with the highest devel F1. */
export function keptStage({ stages }: BridgeRecord): BridgeStage {
  return stages.reduce((best, next) => develF1(next) > develF1(best) ? next : best);
}

/** The trainings of a job at most: 0 on the initial set, and from 1 on everything. */
function roundsOf({ method, rounds = 1 }: BridgeSettings): number[] {
  const startsWarm = method === "sspan" || method === "hard-warm";
  return range(rounds + 1).slice(startsWarm ? 0 : 1);
}

function survey(tagger: Tagger, sentences: readonly Sentence[], { uniform = false } = {}): Survey {
  const { labels, types } = tagger;
  const tagged = tagWithLattices(tagger, sentences.map(({ tokens }) => tokens));
  const cases = tagged.map(({ lattice }, s) => ({
    lattice: uniform ? buildLattice(labels, lattice.length) : lattice,
    gold: goldPath(labels, sentences[s]),
  }));
  return surveyAnnotations(cases, types);
}

/** The annotators' own entities are in every filled-in path, and earn nothing. */
function scoreFilledIn(filled: Span[][], { initial, folds, hidden }: Annotations): Score {
  const marked = folds.flatMap(({ types, sentences }) => sentences.map(() => types));
  const guessed = filled.map((spans, s) => spans.filter(({ type }) => !marked[s].includes(type)));
  return scoreEntities(hidden.map(({ spans }) => spans), guessed, initial.types).micro;
}

export const runBridgeJob: Experiment<BridgeRecord>["run"] = async (job, paths, notify) => {
  const { settings } = job;
  const { method, types, seed } = settings;
  const dataset = await datasetOf(settings, paths);
  const annotations = splitAnnotations(dataset.train, settings);
  const [devel, test] = [dataset.devel, dataset.test].map((part) => typedCorpus(part, types));
  const others = [...dataset.devel, ...dataset.test];
  const vectors = await loadJobVectors(settings, paths, { train: dataset.train, others });
  const vocabulary = buildVocabulary(dataset.train, vectors?.words);
  const { architecture } = settings.recipe;

  const count = roundsOf(settings).length;
  const stages: BridgeStage[] = [];
  const surveys: BridgeRecord["surveys"] = {};

  await learn(settings, annotations, {
    create: () => createTagger({ types, vocabulary, architecture, vectors, seed }),
    async train(tagger, { examples, round, loss, filled }) {
      const recipe = round === 0 ? settings.initialRecipe : settings.recipe;
      const place = { number: round, done: stages.length, count };
      const options = asJob({ ...job, settings: { recipe, seed } }, paths, notify, place);
      const epochs = await train(tagger, examples, { ...options, devel: [devel], loss });
      const { assessment, predicted } = assess(tagger, [test]);
      stages.push({
        round,
        ...trainingOf(epochs),
        test: assessment,
        testCounts: countTriples(test.sentences, predicted),
        filledIn: filled &&
          scoreFilledIn(filled.map((y) => tagsToSpans(tagsOf(tagger.labels, y))), annotations),
      });
      if (method === "sspan" && round === 0) surveys.initial = survey(tagger, devel.sentences);
      if (method === "marginal") {
        surveys.uniform = survey(tagger, devel.sentences, { uniform: true });
        surveys.trained = survey(tagger, devel.sentences);
      }
    },
  });

  return {
    sentences: {
      initial: annotations.initial.sentences.length,
      partial: annotations.hidden.length,
    },
    stages,
    surveys,
  };
};

export const BRIDGE_TITLES: Record<BridgeMethod, string> = {
  marginal: "Marginal likelihood",
  sspan: "SSPAN",
  "hard-warm": "Batchwise hard EM, warm start",
  "hard-cold": "Batchwise hard EM, cold start",
};

const runOf = (record: BridgeRecord) => ({ corpus: record.settings.corpus, ...runColumns(record) });

/** One training: a line of `bridge.csv`. `kept` marks the round that devel chose. */
export function stageRows(records: readonly BridgeRecord[]) {
  return records.flatMap((record) =>
    record.stages.map((stage) => ({
      ...runOf(record),
      method: record.settings.method,
      round: stage.round,
      epoch: stage.keptEpoch,
      kept: stage === keptStage(record) ? 1 : 0,
      devel_f1: develF1(stage),
      ...scoreColumns(stage.test.micro),
      counts: () => stage.testCounts,
      documents: testDocumentsOf(record.settings.corpus),
    }))
  );
}

const BEST = "best on devel";

/** Each method's kept round, after all its rounds if it has several. */
function modelRows(records: readonly BridgeRecord[]) {
  return records.flatMap((record) => {
    const stages = stageRows([record]);
    const rounds = stages.length > 1 ? stages : [];
    return [
      ...rounds.map((row) => ({ ...row, model: `round ${row.round}` })),
      ...where(stages, { kept: 1 }).map((row) => ({ ...row, model: BEST })),
    ];
  });
}

/** One scheme under one distribution, for a devel sentence: a line of `bridge-bits.csv`. */
function bitsRows(records: readonly BridgeRecord[]) {
  return records.flatMap((record) =>
    BELIEFS.flatMap((distribution) => {
      const survey = record.surveys[distribution];
      return Object.entries(survey ? schemeEfforts(survey) : {}).map(([scheme, effort]) => ({
        ...runOf(record),
        distribution,
        scheme,
        ...effort,
        bits_per_label: bitsPerCost(effort, COST_MODELS["label placed"]),
        bits_per_token: bitsPerCost(effort, COST_MODELS["token read"]),
      }));
    })
  );
}
type BitsRow = ReturnType<typeof bitsRows>[number];

const overComplete = (key: keyof BitsRow): Cell<BitsRow> => (line, grid) => {
  const complete = where(grid, { distribution: line[0].distribution, scheme: "complete" });
  return (columnMean(line, key) / columnMean(complete, key)).toFixed(2);
};

const BRIDGE_TABLES = [
  defineTable({ name: "bridge", rows: stageRows, columns: "all" }),
  defineTable({
    name: "bridge",
    rows: modelRows,
    pivot: {
      caption: (run) =>
        `Micro F1 on ${datasetTitle(run.corpus)}, ${run.recipe} recipe, with ` +
        `${describeIntervals(run)}. Round 0 is the initial set alone`,
      lines: { Method: ({ method }) => BRIDGE_TITLES[method], Model: ({ model }) => model },
      cells: {
        Seeds: seedCount,
        Devel: meanOf("devel_f1"),
        Test: meanOf("f1"),
        "Less marginal likelihood (95%)": (line, grid) =>
          line[0].model === BEST ? gapCell(line, where(grid, { method: "marginal" })) : "",
      },
      order: ({ method, model, round }) => [
        BRIDGE_METHODS.indexOf(method),
        model === BEST ? Infinity : round,
      ],
    },
  }),
  defineTable({
    name: "bridge",
    rows: bitsRows,
    pivot: {
      caption: ({ corpus, recipe }) =>
        `Bits from annotating a devel sentence of ${datasetTitle(corpus)}, ${recipe} recipe, ` +
        "and bits for each cost relative to complete annotation",
      lines: { Paths: ({ distribution }) => distribution, Annotation: ({ scheme }) => scheme },
      cells: {
        Bits: (line) => columnMean(line, "bits").toFixed(2),
        "A label placed": overComplete("bits_per_label"),
        "A token read": overComplete("bits_per_token"),
      },
      order: ({ distribution }) => [BELIEFS.indexOf(distribution)],
    },
  }),
  defineTable({ name: "bridge-bits", rows: bitsRows, columns: "all" }),
];

/** 2% of the sentences: enough to start SSPAN, and few enough to leave the 5-split what it is. */
const INITIAL_EVERY = 50;

/** Each round is a whole training. */
const ROUNDS = 3;

/** It takes the folds and the recipe of Table 2's Partial, and the small Standard's to start on. */
export function bridgeJob(setup: Setup, method: BridgeMethod): Job<BridgeSettings> {
  const [[partial], [small]] = (["partial", "standard-small"] as const)
    .map((method) => planRuns(setup, [{ method }]));
  const { corpus, types, recipe, seed, hashes } = partial.settings;
  const settings: BridgeSettings = {
    corpus,
    types,
    method,
    recipe,
    seed,
    hashes,
    initialEvery: INITIAL_EVERY,
    initialRecipe: small.settings.recipe,
    rounds: method === "sspan" ? ROUNDS : undefined,
  };
  return defineJob({
    kind: "bridge",

    identity: partial.identity,
    settings,
    title: `${corpus} bridge ${method} ${recipe.name} seed ${seed}`,

    seconds: roundsOf(settings).reduce((sum, round) => sum + (round ? partial : small).seconds, 0),
  });
}

export const BRIDGE: Experiment<BridgeRecord> = {
  description: "SSPAN against marginal likelihood, and the bits in an annotation",
  kind: "bridge",
  refuses: { flags: ["--train"], reason: "runs only on JNLPBA or the toy corpus" },
  record: BridgeRecord,
  async plan(request) {
    if (request.recipe && RECIPES[request.recipe].selfTraining) {
      throw new UserError(
        `The bridge fills in labels its own way, so it has no ${request.recipe} recipe`,
      );
    }

    const setup = await prepareSplits(request, request.full ? "fast" : "quick");
    return (seed) => BRIDGE_METHODS.map((method) => bridgeJob({ ...setup, seed }, method));
  },
  run: runBridgeJob,
  current(record) {
    const setup = setupOf(record);
    return setup && bridgeJob(setup, record.settings.method);
  },
  tables: BRIDGE_TABLES,
};
