/** From a user's corpora to one model: all that `deno task train` does, for TypeScript too. */
import { host } from "../base/host.ts";
import { checkOptions } from "../base/options.ts";
import type { Span } from "../corpus/sentence.ts";
import type { Proposals } from "../crf/methods/method.ts";
import { saveModel } from "../tagger/model_file.ts";
import { asQuantised } from "../tagger/model_format.ts";
import { disposeTagger, type Tagger } from "../tagger/tagger.ts";
import { tag } from "../tagger/tagging.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import { closingScore } from "./closing_score.ts";
import {
  checkpointBeside,
  checkpointFile,
  checkpointsBeside,
  filesOf,
  lockModel,
} from "./destination.ts";
import { type Fit, fitTagger } from "./fit.ts";
import { type Init, loadInit, onlyWords, restoreWords } from "./init.ts";
import { withWords } from "./vectors.ts";
import { type Provenance, provenanceOf } from "./provenance.ts";
import type { EpochReport } from "./reports.ts";
import type { NamedCorpus } from "./sources.ts";
import { fingerprintStage, type Stage } from "./stages.ts";
import { TRAIN_OPTIONS, type TrainOptions } from "./train_options.ts";
import { type Plan, planTraining, readSupervision } from "./train_plan.ts";

export interface Trained {
  /** The tagger of the best devel epoch, as it is scored and saved. `disposeTagger` frees it. */
  readonly tagger: Tagger;
  readonly provenance: Provenance;
  /** Empty if only matches of terms chose the epoch, since a score on those says nothing. */
  readonly history: readonly EpochReport[];
}

/** Each teacher tags the corpora of the others. */
async function gatherProposals(
  corpora: readonly NamedCorpus[],
  teachers: ReadonlyMap<NamedCorpus, Stage>,
  fit: (stage: Stage) => Promise<Fit>,
): Promise<Proposals> {
  const proposals = corpora.map(({ sentences }) => sentences.map((): Span[] => []));
  for (const [taught, stage] of teachers) {
    const { tagger } = await fit(stage);
    corpora.forEach(({ types, sentences }, i) => {
      if (taught.types.every((type) => types.includes(type))) return;
      tag(tagger, sentences.map(({ tokens }) => tokens))
        .forEach((spans, s) => proposals[i][s].push(...spans));
    });
    disposeTagger(tagger);
  }
  return proposals;
}

/** Each stage's checkpoint. One of other data or settings has another name, and is never read. */
function checkpointsOf(
  out: string,
  teachers: readonly Stage[],
  model: Stage,
  shared: Parameters<typeof fingerprintStage>[1],
): string[] {
  const fingerprints = teachers.map((stage) => fingerprintStage(stage, shared));
  return [...fingerprints, fingerprintStage(model, { ...shared, teachers: fingerprints })]
    .map((fingerprint) => checkpointBeside(out, fingerprint));
}

/** Trains the teachers, if any, and then the model. With `out`, each resumes from its checkpoint. */
async function fitStages(plan: Plan, options: TrainOptions, init?: Init): Promise<Fit> {
  const { model, teachers, encoder, features, seed, sentences } = plan;
  const stages = [...teachers.values(), model];
  const { out, onStep, onEpoch, onRole, onWarning = console.warn } = options;
  const shared = { seed, encoder, features, vectors: plan.pretrained?.used };
  const checkpoints = out
    ? checkpointsOf(out, stages.slice(0, -1), model, { ...shared, initHash: init?.origin.sha256 })
    : [];
  if (out && checkpointsBeside(out).some((path) => !checkpoints.includes(path))) {
    onWarning(`An unfinished run for ${out} had other data or settings, and is not resumed.`);
  }
  await features?.prepare(sentences.map(({ tokens }) => tokens));

  function fit(stage: Stage, proposals?: Proposals): Promise<Fit> {
    const index = stages.indexOf(stage);
    const path = checkpoints.at(index);
    const resumed = path !== undefined && filesOf(path).some(host.exists);
    options.onStage?.(stage, { index, count: stages.length, resumed });
    const { selection: _, ...settings } = stage;
    return fitTagger({
      ...settings,
      ...shared,
      init: init && stage === model ? onlyWords(init.tagger, wordsOf(sentences)) : undefined,
      proposals,
      checkpoint: path === undefined ? undefined : checkpointFile(path),
      errorRates: false,
      onStep,
      onEpoch,
      onRole,
      onWarning,
    });
  }
  return await fit(model, await gatherProposals(model.corpora, teachers, fit));
}

/** Gives the tagger back the words that waited outside training, then scores and saves it. */
async function scoreAndSave(
  fitted: Fit,
  plan: Plan,
  options: TrainOptions,
  init?: Init,
): Promise<Trained> {
  const { model, pretrained, convention } = plan;
  const { out, quantise, onWarning = console.warn } = options;
  let whole: Tagger = { ...fitted.tagger, convention, trainable: undefined };
  if (init) whole = restoreWords(whole, init.tagger);
  if (pretrained) whole = withWords(whole, pretrained.spare);

  const tagger = quantise ? asQuantised(whole) : whole;
  const scores = closingScore(tagger, model);
  if (fitted.best.devel.micro.f1 === 0) {
    onWarning("The tagger found no devel entity in any epoch. It needs more epochs or more data.");
  }
  const provenance = provenanceOf(model, fitted, scores, {
    seed: plan.seed,
    renaming: options.rename ?? {},
    vectors: plan.vectorFile,
    init: init?.origin,
    overlap: plan.overlap,
  });
  if (out !== undefined) await saveModel(out, whole, { provenance, quantise });
  return { tagger, provenance, history: model.selection === "matches" ? [] : fitted.history };
}

/** Reads and checks everything, and tells the caller what it found. */
async function prepare(options: TrainOptions, init?: Tagger): Promise<Plan> {
  const { onStart, onWarning = console.warn } = options;
  const plan = await planTraining(await readSupervision(options, init), options, init);
  onStart?.(plan.corpora, plan.devel, init?.types ?? [], plan.types, plan.overlap);
  for (const warning of new Set(plan.warnings)) onWarning(warning);
  return plan;
}

/** `train --dry-run`: makes every check, and returns the teachers, if any, and then the model. */
export async function plannedStages(options: TrainOptions): Promise<Stage[]> {
  using init = await loadInit(options);
  const { teachers, model } = await prepare(options, init?.tagger);
  return [...teachers.values(), model];
}

/** Trains one tagger of every type that some corpus annotates. */
export async function trainOnCorpora(options: TrainOptions): Promise<Trained> {
  checkOptions("trainOnCorpora", TRAIN_OPTIONS, options);
  const { out, onWarning = console.warn } = options;
  using init = await loadInit(options);
  const plan = await prepare(options, init?.tagger);

  using lock = out === undefined ? undefined : await lockModel(out, onWarning);
  const fitted = await fitStages(plan, options, init);
  const trained = await scoreAndSave(fitted, plan, options, init);
  lock?.removeCheckpoints();
  return trained;
}
