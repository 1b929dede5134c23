/**
 * Experiments in which each run trains one tagger, and scores it on some test sets. An arm is plain
 * JSON that tells one of the experiment's runs from another of the same seed.
 */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { allSentences, type Corpus, countTokens } from "../corpus/sentence.ts";
import { datasetHashes, type DatasetName } from "../datasets/datasets.ts";
import { type Identity, vectorsHash } from "../jobs/identity.ts";
import { defineJob, type Job } from "../jobs/job.ts";
import { CountsBySentence, TaggerRecordHead } from "../jobs/records.ts";
import { countTriples } from "../scoring/bootstrap.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { assess } from "../training/assess.ts";
import { fitTagger } from "../training/fit.ts";
import type { FitOptions } from "../training/fit_options.ts";
import { Recipe } from "../training/recipes.ts";
import { Assessment } from "../training/reports.ts";
import type { Circumstances } from "../training/schedule.ts";
import { textOf } from "../training/vectors.ts";
import type { Experiment, Request, Results } from "./experiment.ts";
import {
  asJob,
  chooseVectors,
  isKnownRecipe,
  jobRecipe,
  loadJobVectors,
  TaggerSettings,
  Training,
  trainingOf,
  trainingSeconds,
} from "./tagger_job.ts";

/** What the records of all such experiments have. None holds corpus text or a gold span. */
export const ArmRecord = TaggerRecordHead.extend({
  ...Training.shape,
  settings: TaggerSettings.extend({
    /** SHA-256 of each part of each corpus, and of the vectors. */
    hashes: z.object({
      corpora: z.record(z.string(), z.record(z.string(), z.string())),
      vectors: z.string().nullable(),
    }),
  }),
});
type ArmRecord = z.infer<typeof ArmRecord>;

/** What one run learns from, and how it is judged. */
interface Prepared<R extends ArmRecord>
  extends Pick<FitOptions, "corpora" | "devel" | "method" | "unlabelled"> {
  /** The test sets. Until `score`, only their words are read, so that those get vectors. */
  tests?: Corpus[];
  score(tagger: Tagger): Omit<Results<R>, keyof Training>;
}

/** How records hold an arm, and the size of its training set. */
interface RecordLayout<Arm, R extends ArmRecord> {
  record: z.ZodType<R>;
  settingsOf(arm: Arm, sentences: number): Omit<R["settings"], keyof ArmRecord["settings"]>;
  armOf(settings: R["settings"]): Arm;
  sentencesOf(record: R): number;
}

/**
 * `arms` lists the arms, `prepare` gives one arm's data and scorer, and `tables` turns records into
 * tables.
 */
interface ArmsDeclaration<Arm, R extends ArmRecord>
  extends Pick<Experiment<R>, "description" | "kind" | "seeds" | "refuses" | "tables"> {
  resultsVersion?: number;
  layout: RecordLayout<Arm, R>;
  arms(request: Request): Arm[];
  /** The arm as today's code would plan it, if it holds constants that may have changed since. */
  current?(arm: Arm): Arm;
  /**
   * Whether the arm reads the user's pretrained encoder. Seed 1's arms must hold every sentence
   * that any seed reads, since features are computed for those.
   */
  readsEncoder?(arm: Arm): boolean;
  title(arm: Arm): string;
  datasets(arm: Arm): DatasetName[];
  /** What decides its recipe, besides the size of its training set. */
  circumstances?(
    arm: Arm,
  ): Pick<Circumstances, "slowStart" | "subwords" | "text" | "epochs"> & Pick<Recipe, "shrinkage">;
  prepare(arm: Arm, seed: number): Promise<Prepared<R>>;
}

/** An experiment's `own` corpora, or the toy one in their place. */
export function ownOrToy<C extends string>(
  own: readonly C[],
  { corpus }: Request,
): readonly (C | "toy")[] {
  if (corpus === "toy") return [corpus];
  if (!corpus || (own.length === 1 && corpus === own[0])) return own;
  throw new UserError("This experiment has corpora of its own, and takes only --corpus toy");
}

/** A run's `settings.hashes`. */
export function hashesOf(datasets: readonly DatasetName[], identity: Identity) {
  const corpora = Object.fromEntries(datasets.map((name) => [name, datasetHashes(name)]));
  return { corpora, vectors: vectorsHash(identity) };
}

/**
 * An experiment from a declaration of its arms. Planning, training, resuming and stale records are
 * handled here.
 */
export function defineArms<Arm, R extends ArmRecord>(
  declared: ArmsDeclaration<Arm, R>,
): Experiment<R> {
  const { kind, resultsVersion, layout } = declared;
  type PlannedRun = { arm: Arm; identity: Identity; sentences: number; seed: number };

  /** A run's job. The numbers of tokens serve only to estimate its length. */
  function jobOf(run: PlannedRun, trainTokens = 0, develTokens = 0): Job<R["settings"]> {
    const { arm, identity, sentences, seed } = run;
    const { shrinkage, ...circumstances } = declared.circumstances?.(arm) ?? {};
    const recipe = { ...jobRecipe(identity, { ...circumstances, sentences }), shrinkage };
    const hashes = hashesOf(declared.datasets(arm), identity);
    const { encoder } = identity;
    return defineJob({
      kind,
      resultsVersion,
      identity,
      settings: { ...layout.settingsOf(arm, sentences), recipe, encoder, seed, hashes },
      title: `${kind} ${declared.title(arm)} ${recipe.name} seed ${seed}`,

      seconds: trainingSeconds(recipe, trainTokens, develTokens),
    });
  }

  return {
    ...declared,
    needsEncoder: declared.readsEncoder && true,
    record: layout.record,
    async plan(request) {
      const planned: ((seed: number) => Job<R["settings"]>)[] = [];
      let vectors: string | undefined;
      for (const arm of declared.arms(request)) {
        const { corpora, devel, tests = [] } = await declared.prepare(arm, 1);
        const train = allSentences(corpora);
        const encoder = declared.readsEncoder?.(arm) ? request.encoder : undefined;
        encoder?.willRead(allSentences([...corpora, ...devel, ...tests]));
        vectors ??= await chooseVectors(request.vectors, train);
        const identity = { recipe: request.recipe ?? "fast", vectors, encoder: encoder?.id };
        const run = { arm, identity, sentences: train.length };
        const [trainTokens, develTokens] = [train, allSentences(devel)].map(countTokens);
        planned.push((seed) => jobOf({ ...run, seed }, trainTokens, develTokens));
      }
      return (seed) => planned.map((jobOf) => jobOf(seed)).sort((a, b) => b.seconds - a.seconds);
    },
    async run(job, paths, notify) {
      const { settings } = job;
      const { tests = [], score, ...data } = await declared.prepare(
        layout.armOf(settings),
        settings.seed,
      );
      const text = textOf({ ...data, devel: [...data.devel, ...tests] });
      const { tagger, history } = await fitTagger({
        ...asJob(job, paths, notify),
        ...data,
        vectors: await loadJobVectors(settings, paths, text),
        errorRates: false,
      });
      return { ...trainingOf(history), ...score(tagger) } as Results<R>;
    },
    current(record) {
      const { identity, settings } = record;
      const stored = layout.armOf(settings);
      if (!isKnownRecipe(identity)) return undefined;
      const arm = declared.current?.(stored) ?? stored;
      return jobOf({ arm, identity, sentences: layout.sentencesOf(record), seed: settings.seed });
    },
  };
}

/** One test set, as one view of the tagger does on it. */
const TestScore = z.object({
  name: z.string(),
  score: Assessment.shape.micro,
  counts: CountsBySentence,
});

/** Scores a tagger on one test set, which the record will call `name`. */
export function scoreOn(name: string, tagger: Tagger, test: Corpus): z.infer<typeof TestScore> {
  const { assessment, predicted } = assess(tagger, [test], { errorRates: false });
  return { name, score: assessment.micro, counts: countTriples(test.sentences, predicted) };
}

const ScoredRecord = ArmRecord.extend({
  /** Whatever the experiment measures besides scores. */
  facts: z.record(z.string(), z.number()),
  scores: z.array(TestScore),
});
export type ScoredRecord<Arm = unknown> = z.infer<typeof ScoredRecord> & {
  settings: { trial: Arm; sentences: number };
};

/** The usual layout: `scores` from `scoreOn`, some `facts`, and the arm as `settings.trial`. */
export function withScores<Arm>(arm: z.ZodType<Arm>): RecordLayout<Arm, ScoredRecord<Arm>> {
  const settings = ArmRecord.shape.settings.extend({ trial: arm, sentences: z.int() });
  return {
    record: ScoredRecord.extend({ settings }) as z.ZodType<ScoredRecord<Arm>>,
    settingsOf: (trial, sentences) => ({ trial, sentences }),
    armOf: ({ trial }) => trial,
    sentencesOf: ({ settings }) => settings.sentences,
  };
}
