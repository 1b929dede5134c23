/** Continuing from a saved model: `train --init`. */
import { basename } from "node:path";
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import { grownArchitecture, keptTypes, vectorsOf } from "../tagger/grow.ts";
import { decodeModel } from "../tagger/model_format.ts";
import { modelFile } from "../tagger/shipped.ts";
import { disposeTagger, type Tagger } from "../tagger/tagger.ts";
import { vocabularyOf } from "../tagger/vocabulary.ts";
import type { Recipe } from "./recipes.ts";
import { withWords } from "./vectors.ts";

/** The model that training continued from. */
export interface Origin {
  readonly name: string;
  readonly sha256: string;
  readonly types: TypeSet;
  readonly provenance: Record<string, unknown>;
}

export interface Init extends Disposable {
  readonly tagger: Tagger;
  readonly origin: Origin;
}

/** The model at `path`, if there is a path. */
export async function loadInit(path?: string): Promise<Init | undefined> {
  if (path === undefined) return;
  const bytes = await readBytes(modelFile(path));
  const { tagger, provenance } = decodeModel(bytes, {
    source: path,
    features() {
      throw new UserError(
        `Cannot continue from ${path}: it has a pretrained encoder; train on all the corpora instead`,
      );
    },
  });
  const origin = { name: basename(path), sha256: sha256(bytes), types: tagger.types, provenance };
  return { tagger, origin, [Symbol.dispose]: () => disposeTagger(tagger) };
}

/**
 * The model with only these of its words. The others wait outside, which keeps checkpoints small.
 */
export function onlyWords(init: Tagger, words: ReadonlySet<string>): Tagger {
  const D = init.architecture.wordDimensions;
  const vocabulary = vocabularyOf([], init.vocabulary.characters.keys());
  const wordless = { ...init, vocabulary, wordTable: init.wordTable.subarray(0, D) };
  return restoreWords(wordless, init, words);
}

/** The tagger, with the words of `init` that it lacks: all of them, or those that are `wanted`. */
export function restoreWords(tagger: Tagger, init: Tagger, wanted?: ReadonlySet<string>): Tagger {
  const missing = [...init.vocabulary.words.keys()]
    .filter((word) => !tagger.vocabulary.words.has(word) && (wanted?.has(word) ?? true));
  return withWords(tagger, vectorsOf(init, missing, tagger.architecture.wordDimensions));
}

/** At the full rates, a small corpus undoes more than it teaches. Chosen on JNLPBA's devel set. */
const FINE_TUNING_RATE = 0.1;

/** The recipe as it runs from `init`, on corpora of these types. */
export function continuing(recipe: Recipe, init: Tagger, types: TypeSet): Recipe {
  // Beside a frozen network, most of what learns is new, and starts from nothing.
  const share = keptTypes(init, types).length > 0 ? 1 : FINE_TUNING_RATE;
  const architecture = grownArchitecture(init, types);
  return { ...recipe, architecture, rate: share * recipe.rate, wordRate: share * recipe.wordRate };
}
