/** What the jobs that train a tagger share: their word vectors, their length and their progress. */
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import type { Sentence } from "../corpus/sentence.ts";
import type { EncoderId } from "../features/features.ts";
import { storeOf } from "../features/store.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import { checkpointFile } from "../training/destination.ts";
import type { FitOptions } from "../training/fit.ts";
import { type Recipe, type RecipeName, RECIPES } from "../training/recipes.ts";
import { teacherRecipe } from "../training/self_training.ts";
import { enrichVectors } from "../vectors/enrich.ts";
import {
  fingerprintVectors,
  loadVectors,
  SHIPPED_SUBWORDS,
  type WordVectors,
} from "../vectors/load.ts";
import type { JobEvent, Places } from "./job.ts";
import { checkpointPath } from "./records.ts";

/** A job names its vectors by their hash. Others than the shipped ones add to the recipe's name. */
export interface VectorChoice {
  readonly hash: string | null;
  readonly name?: string;
}

/** Of data/vectors.safetensors. */
const SHIPPED: VectorChoice = {
  hash: "c10e83f8e4ec965ede54a2167fd93573936ae815e056d3631bded77a01760b5c",
};

/** A file that is unreadable, or useless for `train`, is refused here once and not by every job. */
export async function chooseVectors(
  path: string | null,
  train: readonly Sentence[],
): Promise<VectorChoice> {
  if (path === null) return { hash: null, name: "random-vectors" };
  const hash = await fingerprintVectors(path);
  if (hash === SHIPPED.hash) return SHIPPED;
  if ((await loadVectors(path, wordsOf(train))).words.length === 0) {
    throw new UserError(`Cannot use ${path}: it has a vector for no word of the training set`);
  }
  return { hash, name: `vectors-${hash.slice(0, 8)}` };
}

interface TaggerSettings {
  recipe: Recipe;
  seed: number;
  encoder?: EncoderId;
  hashes: { vectors: string | null };
}

/** As in `bert-base-cased@1a2b3c`, since one folder's name may stand for two encoders in turn. */
export const encoderTitle = ({ name, revision }: EncoderId): string =>
  `${name}@${revision.replace("sha256:", "").slice(0, 6)}`;

const encoderPrefix = (encoder?: EncoderId) =>
  encoder ? `pretrained-${encoderTitle(encoder)}-` : "";

/** What a run was asked for by. */
export interface Naming {
  readonly recipe: RecipeName;
  readonly vectors: VectorChoice;
  readonly encoder?: EncoderId;
  readonly variant?: string;
}

/** `[pretrained-ENCODER-]RECIPE[-VECTORS][-VARIANT]` */
export function recipeName({ recipe, vectors, encoder, variant }: Naming): string {
  return encoderPrefix(encoder) + [recipe, vectors.name, variant].filter(Boolean).join("-");
}

export function parseRecipeName(settings: TaggerSettings): Naming | undefined {
  const { hashes, encoder } = settings;
  const [, recipe, vectors, variant] = settings.recipe.name.slice(encoderPrefix(encoder).length)
    .match(/^(\w+)(?:-(random-vectors|vectors-\w+))?(?:-(\S+))?/) ?? [];
  if (!Object.hasOwn(RECIPES, recipe)) return;
  const choice = vectors ? { hash: hashes.vectors, name: vectors } : SHIPPED;
  return { recipe: recipe as RecipeName, vectors: choice, encoder, variant };
}

/**
 * Only the words of `train` and `others` are loaded, which saves memory and changes no score on
 * them. The words of `others` change nothing in training.
 */
export async function loadJobVectors(
  { hashes, recipe }: TaggerSettings,
  places: Places,
  train: readonly Sentence[],
  others: readonly Sentence[],
): Promise<WordVectors | undefined> {
  if (hashes.vectors === null) return undefined;
  if (hashes.vectors !== await fingerprintVectors(places.vectors!)) {
    throw new UserError(`${places.vectors} has changed since these runs were planned`);
  }
  const words = { trained: wordsOf(train), wanted: wordsOf([...train, ...others]) };
  const vectors = await loadVectors(places.vectors!, words.wanted);
  if (!recipe.enrichment) return vectors;
  return enrichVectors(vectors, await readBytes(SHIPPED_SUBWORDS), recipe.enrichment, words);
}

/** A middling laptop core. The progress bars correct for the real one. */
const TRAINED_TOKENS_A_SECOND = 22_000, SCORED_TOKENS_A_SECOND = 50_000, STARTUP_SECONDS = 3;

/** Early stopping tends to end a run at about three quarters of its cap. */
function expectedEpochs(recipe: Recipe): number {
  const { epochs, patience } = recipe, teacher = teacherRecipe(recipe);
  return (patience === null ? epochs : 0.75 * epochs) + (teacher ? expectedEpochs(teacher) : 0);
}

export function trainingSeconds(recipe: Recipe, trainTokens: number, develTokens: number): number {
  const epoch = trainTokens / TRAINED_TOKENS_A_SECOND + develTokens / SCORED_TOKENS_A_SECOND;
  return STARTUP_SECONDS + expectedEpochs(recipe) * epoch;
}

/** The options that make a training resume from the checkpoint `id`, and tell its progress. */
export function asJob(
  id: string,
  { recipe, seed, encoder }: Omit<TaggerSettings, "hashes">,
  { out }: Places,
  tell: (event: JobEvent) => void,
): Omit<FitOptions, "corpora" | "devel"> {
  let told = -Infinity, earlier = 0, whose = "";
  return {
    recipe,
    seed,
    features: encoder && storeOf(encoder),
    checkpoint: checkpointFile(checkpointPath(out, id)),
    onRole(role) {
      whose = `${role}'s `;
      if (role === "student") earlier = expectedEpochs(teacherRecipe(recipe)!);
    },
    onStep(epochs) {
      if (performance.now() - told < 250) return;
      told = performance.now();
      const fraction = Math.min(0.99, (earlier + epochs) / expectedEpochs(recipe));
      tell({ type: "progress", fraction });
    },
    onEpoch({ epoch, loss, devel: { micro } }) {
      const text = `epoch ${epoch}, loss ${loss.toFixed(2)}, devel F1 ${micro.f1.toFixed(2)}`;
      tell({ type: "status", text: whose + text });
    },
    onWarning: (text) => tell({ type: "warning", text }),
  };
}
