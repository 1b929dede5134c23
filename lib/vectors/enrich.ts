/**
 * *Enrichment* sets a word's subword vector beside its word vector, so that rare and unseen words
 * have an input too.
 */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { decodeVectors } from "./format.ts";
import { embedSubwords, subwordEmbedder } from "./ngrams.ts";
import { vectorAt, type WordVectors } from "./word_vectors.ts";

/** Of data/subwords.safetensors. */
const SUBWORDS_SHA256 = "5db5bdf7ccb343781dedbbc906c09c06c9bf91b4ae9d977a5782018b80b5b568";

/** How a recipe enriches its word vectors. */
export interface Enrichment {
  /** The SHA-256 of the subword vectors, which so becomes part of a run's name. */
  subwords: string;
  /**
   * The length to which each half of a vector is scaled. Skip-gram leaves the vectors of rare words
   * short, and entities are mostly rare words.
   */
  length: number;
}
export const Enrichment: z.ZodType<Enrichment> = z.object({
  subwords: z.string(),
  length: z.number(),
});

export const SHIPPED_ENRICHMENT: Enrichment = { subwords: SUBWORDS_SHA256, length: 6 };

/** What a model needs to give a word that it has never seen the vector that training would have. */
export interface Subwords {
  /** A file of vectors whose "words" are character n-grams. */
  readonly file: Uint8Array;
  /** The mean subword vector of the training set's words. */
  readonly centre: readonly number[];
  readonly length: number;
}

/** Word vectors. With `subwords`, each ends in its word's subword vector. */
export type RichVectors = WordVectors & { readonly subwords?: Subwords };

/** The mean of the `trained` words alone, so that no other word has a say in training. */
function centreOf(vectors: WordVectors, trained: ReadonlySet<string>): number[] {
  const centre = new Array<number>(vectors.dimensions).fill(0);
  const rows = [...vectors.words.keys()].filter((row) => trained.has(vectors.words[row]));
  for (const row of rows) {
    const vector = vectorAt(vectors, row);
    for (let d = 0; d < centre.length; d++) centre[d] += vector[d] / rows.length;
  }
  return centre;
}

function standardise(vector: Float32Array, centre: readonly number[], length: number) {
  const centred = vector.slice();
  let sumOfSquares = 0;
  for (let d = 0; d < centred.length; d++) {
    centred[d] -= centre[d];
    sumOfSquares += centred[d] * centred[d];
  }
  const norm = Math.sqrt(sumOfSquares) || 1;
  for (let d = 0; d < centred.length; d++) centred[d] = centred[d] * length / norm;
  return centred;
}

/** The tables side by side, each centred and scaled, for every word that one has. A missing half is zero. */
export function joinVectors(
  tables: readonly WordVectors[],
  trained: ReadonlySet<string>,
  length: number,
): WordVectors {
  const words = [...new Set(tables.flatMap((table) => table.words))];
  const rowOf = new Map(words.map((word, row) => [word, row]));
  const dimensions = tables.reduce((sum, table) => sum + table.dimensions, 0);
  const values = new Float32Array(words.length * dimensions);
  let column = 0;
  for (const table of tables) {
    const centre = centreOf(table, trained);
    table.words.forEach((word, i) =>
      values.set(
        standardise(vectorAt(table, i), centre, length),
        rowOf.get(word)! * dimensions + column,
      )
    );
    column += table.dimensions;
  }
  return { words, dimensions, values };
}

/**
 * Sets subword vectors beside `vectors`, and adds a vector for each `wanted` word that has none.
 * `file` is the bytes of data/subwords.safetensors. Both halves are centred on the `trained` words,
 * those of the training set.
 */
export function enrichVectors(
  vectors: WordVectors,
  file: Uint8Array,
  { subwords, length }: Enrichment,
  { trained, wanted }: Record<"trained" | "wanted", ReadonlySet<string>>,
): WordVectors & { subwords: Subwords } {
  if (sha256(file) !== subwords) {
    throw new UserError("Cannot use the subword vectors: their SHA-256 is not the recipe's");
  }
  const words = [...new Set([...vectors.words, ...wanted])];
  const subwordTable = embedSubwords(decodeVectors(file, "the subword vectors"), words);
  return {
    ...joinVectors([vectors, subwordTable], trained, length),
    subwords: { file, centre: centreOf(subwordTable, trained), length },
  };
}

const embedders = new WeakMap<Subwords, ReturnType<typeof subwordEmbedder>>();

/** The subword half of a lower-cased word's vector, if any of its n-grams is known. */
export function subwordVector(subwords: Subwords, word: string): Float32Array | undefined {
  if (!embedders.has(subwords)) {
    embedders.set(subwords, subwordEmbedder(decodeVectors(subwords.file, "the subword vectors")));
  }
  const mean = embedders.get(subwords)!(word);
  return mean && standardise(mean, subwords.centre, subwords.length);
}
