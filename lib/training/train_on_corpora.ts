/** The road from a user's corpora to a model: read, check, plan, fit, save. */
import { host } from "../base/host.ts";
import { checkOptions } from "../base/options.ts";
import type { Span } from "../corpus/sentence.ts";
import { methodOf } from "../crf/methods/mod.ts";
import { disposeTagger } from "../tagger/tagger.ts";
import { bestSpans } from "../tagger/tagging.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import type { RichVectors } from "../vectors/enrich.ts";
import { loadVectors, SHIPPED_VECTORS } from "../vectors/load.ts";
import { checkData } from "./check.ts";
import {
  checkpointBeside,
  checkpointFile,
  checkpointsBeside,
  filesOf,
  lockModel,
} from "./checkpoint_files.ts";
import { fingerprintStage } from "./fingerprint.ts";
import { type Fit, fitTagger as fitInMemory } from "./fit.ts";
import { FIT_OPTIONS, type FitOptions } from "./fit_options.ts";
import { loadInit, onlyWords } from "./init.ts";
import { checkTrainOptions, type TrainOptions } from "./options.ts";
import { type Plan, planTraining } from "./plan.ts";
import { readData } from "./read.ts";
import { saveTrained, type Trained } from "./save.ts";
import { scheduleFor } from "./schedule.ts";
import type { Stage } from "./stages.ts";
import { textOf, withSubwords } from "./vectors.ts";

/** Trains one tagger of every type that some corpus annotates, as `deno task train` does. */
export async function trainOnCorpora(options: TrainOptions): Promise<Trained> {
  checkTrainOptions(options);
  const { out, onWarning = console.warn } = options;
  using init = await loadInit(options.init);
  const data = await readData(options, init);
  checkData(data, options.rename);
  const plan = await planTraining(data, options);
  using _lock = out === undefined ? undefined : await lockModel(out, onWarning);
  const fit = await fitStages(plan, options);
  return await saveTrained(fit, plan, options);
}

/** `train --dry-run`: the same road, as far as the plan. */
export async function dryRun(options: TrainOptions): Promise<Plan> {
  checkTrainOptions(options);
  using init = await loadInit(options.init);
  const data = await readData(options, init);
  checkData(data, options.rename);
  return await planTraining(data, options);
}

/** Each stage's checkpoint. One of other data or settings has another name, and is never read. */
function checkpointsOf(out: string, { teachers, model, shared, init }: Plan): string[] {
  const run = { ...shared, initHash: init?.origin.sha256 };
  const fingerprints = teachers.map((stage) => fingerprintStage(stage, run));
  return [...fingerprints, fingerprintStage(model, { ...run, teachers: fingerprints })]
    .map((fingerprint) => checkpointBeside(out, fingerprint));
}

/** Trains the teachers, if any, and then the model. With `out`, each resumes from its checkpoint. */
async function fitStages(plan: Plan, options: TrainOptions): Promise<Fit> {
  const { teachers, model, shared, init, sentences } = plan;
  const { out, onStep, onEpoch, onRole, onWarning = console.warn } = options;
  const checkpoints = out ? checkpointsOf(out, plan) : [];
  if (out && checkpointsBeside(out).some((path) => !checkpoints.includes(path))) {
    onWarning(`An unfinished run for ${out} had other data or settings, and is not resumed.`);
  }
  await shared.features?.prepare(sentences.map(({ tokens }) => tokens));

  function fit(stage: Stage, index: number, more?: Partial<FitOptions>): Promise<Fit> {
    const path = checkpoints.at(index);
    const resumed = path !== undefined && filesOf(path).some(host.exists);
    options.onStage?.(stage, { index, count: teachers.length + 1, resumed });
    const { selection: _, ...settings } = stage;
    const checkpoint = path === undefined ? undefined : checkpointFile(path);
    const callbacks = { onStep, onEpoch, onRole, onWarning };
    return fitInMemory({
      ...settings,
      ...shared,
      ...more,
      ...callbacks,
      checkpoint,
      errorRates: false,
    });
  }

  // Each teacher tags the corpora that lack one of its types.
  const proposals = model.corpora.map(({ sentences }) => sentences.map((): Span[] => []));
  for (const [index, teacher] of teachers.entries()) {
    const { tagger } = await fit(teacher, index);
    model.corpora.forEach(({ types, sentences }, c) => {
      if (tagger.types.every((type) => types.includes(type))) return;
      bestSpans(tagger, sentences.map(({ tokens }) => tokens))
        .forEach((spans, s) => proposals[c][s].push(...spans));
    });
    disposeTagger(tagger);
  }
  const start = init && onlyWords(init.tagger, wordsOf(sentences));
  return await fit(model, teachers.length, { proposals, init: start });
}

/**
 * From corpora in memory to one trained tagger of all their types. As in `trainOnCorpora`, our
 * recipes read the shipped word vectors unless `vectors` gives others, or null for none. A recipe
 * of your own that has no subword vectors (`enrichment`) reads only the `vectors` that you give.
 */
export async function fitTagger(
  given: Omit<FitOptions, "vectors"> & { vectors?: RichVectors | null },
): Promise<Fit> {
  checkOptions("fitTagger", { ...FIT_OPTIONS, vectors: FIT_OPTIONS.vectors.nullable() }, given);
  const { corpora, init } = given;
  const recipe = scheduleFor(corpora, methodOf(given.method ?? "partial"), given);
  const readsShipped = !init && (typeof given.recipe !== "object" || recipe.enrichment);
  const { vectors = readsShipped ? await loadVectors(SHIPPED_VECTORS) : null } = given;
  return await fitInMemory({
    ...given,
    recipe,
    vectors: vectors ? await withSubwords(vectors, recipe, textOf(given)) : undefined,
  });
}
