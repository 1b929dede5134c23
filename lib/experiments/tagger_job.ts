/** What the jobs that train a tagger share: their records, word vectors, length and progress. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import type { Sentence } from "../corpus/sentence.ts";
import { PretrainedId } from "../features/features.ts";
import { featureStoreOf } from "../features/store.ts";
import { type Identity, recipeName, SHIPPED_VECTORS_SHA256 } from "../jobs/identity.ts";
import type { Job, JobPaths, Notify } from "../jobs/job.ts";
import { checkpointPath } from "../jobs/records.ts";
import type { Score } from "../scoring/f1.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import { checkpointFile } from "../training/checkpoint_files.ts";
import type { FitOptions } from "../training/fit_options.ts";
import { Recipe, RECIPE_NAMES, type RecipeName, teacherRecipe } from "../training/recipes.ts";
import { bestEpoch, EpochReport } from "../training/reports.ts";
import { type Circumstances, resolveRecipe } from "../training/schedule.ts";
import { loadRunVectors, type RunText } from "../training/vectors.ts";
import type { RichVectors } from "../vectors/enrich.ts";
import { fingerprintVectors, loadVectors } from "../vectors/load.ts";

/** One training, in a record. The tagger is scored at `keptEpoch`, which was the best on devel. */
export const Training = z.object({ epochs: z.array(EpochReport), keptEpoch: z.int() });
export type Training = z.infer<typeof Training>;

export function trainingOf(epochs: EpochReport[]): Training {
  return { epochs, keptEpoch: bestEpoch(epochs).epoch };
}

export const TaggerSettings = z.object({
  recipe: Recipe,
  encoder: PretrainedId.optional(),
  /** The random seed of the data's sample, the first weights, the batches and the dropout. */
  seed: z.int(),
});
type TaggerSettings = z.infer<typeof TaggerSettings>;

/** The columns that tell one run of an arm from another. */
export function runColumns(
  { identity, settings }: { identity: Identity; settings: { seed: number } },
) {
  return { recipe: recipeName(identity), seed: settings.seed };
}

export function scoreColumns({ precision, recall, f1 }: Score) {
  return { precision, recall, f1 };
}

/**
 * The `vectors` field of an identity. A file with no word of the training set is refused here,
 * once, and not by every job.
 */
export async function chooseVectors(path: string | null, train: readonly Sentence[]) {
  if (path === null) return "none";
  const hash = await fingerprintVectors(path);
  if (hash === SHIPPED_VECTORS_SHA256) return "shipped";
  if ((await loadVectors(path, wordsOf(train))).words.length > 0) return hash;
  throw new UserError(`Cannot use ${path}: it has a vector for no word of the training set`);
}

/** Whether today's code can plan a run of this recipe. */
export function isKnownRecipe({ recipe }: Identity): boolean {
  return RECIPE_NAMES.includes(recipe as RecipeName);
}

/** The recipe as a job runs it, under the name that its identity gives. */
export function jobRecipe(
  identity: Identity,
  circumstances: Circumstances,
  base: RecipeName | Recipe = identity.recipe as RecipeName,
): Recipe {
  const subwords = identity.vectors === "none" ? false : circumstances.subwords;
  return { ...resolveRecipe(base, { ...circumstances, subwords }), name: recipeName(identity) };
}

/**
 * A job's word vectors. Only the words of `text` are loaded, which saves memory and changes no
 * score on them.
 */
export async function loadJobVectors(
  { hashes, recipe }: { recipe: Recipe; hashes: { vectors: string | null } },
  paths: JobPaths,
  text: RunText,
): Promise<RichVectors | undefined> {
  if (hashes.vectors === null) return undefined;
  if (hashes.vectors !== await fingerprintVectors(paths.vectors!)) {
    throw new UserError(`${paths.vectors} has changed since these runs were planned`);
  }
  return (await loadRunVectors(paths.vectors!, recipe, text, 0)).used;
}

/** The devel F1 of each epoch. */
export function develCurve(epochs: readonly EpochReport[]): number[] {
  return epochs.map(({ devel }) => devel.micro.f1);
}

/** The devel F1 of the epoch that a training kept. */
export function develF1(run: Training): number {
  return run.epochs[run.keptEpoch - 1].devel.micro.f1;
}

/** The speed of a middling laptop core. The progress bars correct for the real one. */
const TRAINED_TOKENS_A_SECOND = 22_000;
const SCORED_TOKENS_A_SECOND = 50_000;
const STARTUP_SECONDS = 3;

/** Early stopping tends to end a run at about three quarters of its cap. */
function expectedEpochs(recipe: Recipe): number {
  const { epochs, patience } = recipe;
  const teacher = teacherRecipe(recipe);
  return (patience === null ? epochs : 0.75 * epochs) + (teacher ? expectedEpochs(teacher) : 0);
}

/** An estimate of how long a training takes on one core. */
export function trainingSeconds(recipe: Recipe, trainTokens: number, develTokens: number): number {
  const epoch = trainTokens / TRAINED_TOKENS_A_SECOND + develTokens / SCORED_TOKENS_A_SECOND;
  return STARTUP_SECONDS + expectedEpochs(recipe) * epoch;
}

/**
 * The options that make a training resume from its job's checkpoint, and tell its progress. In a
 * job of several trainings, each `round` has a checkpoint that stays until the record is saved.
 */
export function asJob(
  { id, settings: { recipe, seed, encoder } }: Pick<Job<TaggerSettings>, "id" | "settings">,
  { out }: JobPaths,
  notify: Notify,
  round?: { number: number; done: number; count: number },
): Omit<FitOptions, "corpora" | "devel"> & { recipe: Recipe } {
  const { done, count } = round ?? { done: 0, count: 1 };
  const prefix = round ? `round ${round.number}, ` : "";
  let lastNotified = -Infinity;
  let earlier = 0;
  let whose = "";
  return {
    recipe,
    seed,
    features: encoder && featureStoreOf(encoder),
    checkpoint: checkpointFile(checkpointPath(out, round ? `${id}-round-${round.number}` : id)),
    onRole(role) {
      whose = `${role}'s `;
      if (role === "student") earlier = expectedEpochs(teacherRecipe(recipe)!);
    },
    onStep(epochs) {
      if (performance.now() - lastNotified < 250) return;
      lastNotified = performance.now();
      const share = Math.min(0.99, (earlier + epochs) / expectedEpochs(recipe));
      notify({ type: "progress", fraction: (done + share) / count });
    },
    onEpoch({ epoch, loss, devel: { micro } }, history) {
      const text = `epoch ${epoch}, loss ${loss.toFixed(2)}, devel F1 ${micro.f1.toFixed(2)}`;
      return notify({ type: "status", text: prefix + whose + text, curve: develCurve(history) });
    },
    onWarning: (text) => notify({ type: "warning", text: prefix + text }),
  };
}
