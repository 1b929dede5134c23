/** A job names its word vectors by their hash, and finds the file through its `Places`. */
import { UserError } from "../base/errors.ts";
import type { Sentence } from "../corpus/sentence.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import type { Recipe } from "../training/recipes.ts";
import { enrichVectors } from "../vectors/enrich.ts";
import {
  fingerprintVectors,
  loadVectors,
  SHIPPED_VECTORS,
  type WordVectors,
} from "../vectors/load.ts";
import type { Places } from "./job.ts";

/** Other vectors than the shipped ones have a name, which is added to the recipe's. */
export interface VectorChoice {
  readonly hash: string | null;
  readonly name?: string;
}

/** A file that is unreadable, or useless for `train`, is refused here once and not by every job. */
export async function chooseVectors(
  path: string | null,
  train: readonly Sentence[],
): Promise<VectorChoice> {
  if (path === null) return { hash: null, name: "random-vectors" };
  const hash = await fingerprintVectors(path);
  if (hash === await fingerprintVectors(SHIPPED_VECTORS)) return { hash };
  if ((await loadVectors(path, wordsOf(train))).words.length === 0) {
    throw new UserError(`Cannot use ${path}: it has a vector for no word of the training set`);
  }
  return { hash, name: `vectors-${hash.slice(0, 8)}` };
}

/**
 * Only the words of `train` and `others` are loaded, which saves memory and changes no score on
 * them. The words of `others` change nothing in training.
 */
export async function loadJobVectors(
  { hashes, recipe }: { hashes: { vectors: string | null }; recipe: Recipe },
  places: Places,
  train: readonly Sentence[],
  others: readonly Sentence[],
): Promise<WordVectors | undefined> {
  if (hashes.vectors === null) return undefined;
  if (hashes.vectors !== await fingerprintVectors(places.vectors!)) {
    throw new UserError(`${places.vectors} has changed since these runs were planned`);
  }
  const wanted = wordsOf([...train, ...others]);
  const vectors = await loadVectors(places.vectors!, wanted);
  if (!recipe.enrichment) return vectors;
  return await enrichVectors(vectors, recipe.enrichment, { trained: wordsOf(train), wanted });
}
