/** Continuing from a saved model: `train --init`. */
import { basename } from "node:path";
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import { grownArchitecture, keptTypes, vectorsOf } from "../tagger/grow.ts";
import { decodeModel } from "../tagger/model_format.ts";
import { disposeTagger, type Tagger } from "../tagger/tagger.ts";
import { vocabularyOf } from "../tagger/vocabulary.ts";
import { withWords } from "./pretrained.ts";
import type { Origin } from "./provenance.ts";
import type { Recipe } from "./recipes.ts";

export interface Init extends Disposable {
  /** The model, knowing only the words that training will read, so that checkpoints stay small. */
  readonly tagger: Tagger;
  readonly origin: Origin;
  /** A tagger that grew from it, with the model's other words again. */
  restoreWords(grown: Tagger): Tagger;
}

/** What the model has already settled. */
const SETTLED = { vectors: "vectors", subwords: "subword vectors", encoder: "encoder" };

export async function loadInit(
  path: string,
  words: ReadonlySet<string>,
  options: Partial<Record<keyof typeof SETTLED, unknown>>,
): Promise<Init> {
  for (const [option, name] of Object.entries(SETTLED)) {
    if (options[option as keyof typeof SETTLED] === undefined) continue;
    throw new UserError(`Cannot choose the ${name} when continuing from ${path}: it keeps its own`);
  }
  const bytes = await readBytes(path),
    { tagger: whole, provenance } = decodeModel(bytes, { source: path });
  const known = [...whole.vocabulary.words.keys()], D = whole.architecture.wordDimensions;
  const wordless = {
    ...whole,
    vocabulary: vocabularyOf([], whole.vocabulary.characters.keys()),
    wordTable: whole.wordTable.subarray(0, D),
  };
  return {
    tagger: withWords(wordless, vectorsOf(whole, known.filter((word) => words.has(word)), D)),
    origin: { name: basename(path), sha256: sha256(bytes), types: whole.types, provenance },
    restoreWords: (grown) =>
      withWords(
        grown,
        vectorsOf(
          whole,
          known.filter((word) => !words.has(word)),
          grown.architecture.wordDimensions,
        ),
      ),
    [Symbol.dispose]: () => disposeTagger(whole),
  };
}

/** At the full rates, a small corpus undoes more than it teaches. Chosen on JNLPBA's devel set. */
const FINE_TUNING_RATE = 0.1;

/** The recipe as it runs from `init`, on corpora of these types. */
export function continuing(
  { enrichment: _, ...recipe }: Recipe,
  init: Tagger,
  types: TypeSet,
): Recipe {
  // Beside a frozen network, most of what learns is new, and starts from nothing.
  const share = keptTypes(init, types).length > 0 ? 1 : FINE_TUNING_RATE;
  const architecture = grownArchitecture(init, types);
  return { ...recipe, architecture, rate: share * recipe.rate, wordRate: share * recipe.wordRate };
}
