/** Richer inputs: a word's own vector, and beside it that of its spelling. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { projectPath, readBytes } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { decodeVectors } from "./format.ts";
import { spellOut } from "./subwords.ts";
import { vectorAt, type WordVectors } from "./word_vectors.ts";

export const SHIPPED_SUBWORDS: string = projectPath("data", "subwords.safetensors");
export const SUBWORDS_SHA256 = "5db5bdf7ccb343781dedbbc906c09c06c9bf91b4ae9d977a5782018b80b5b568";

export const Enrichment = z.object({
  /** The SHA-256 of the subword vectors, which so becomes part of a run's name. */
  subwords: z.string(),
  /** Of each half. Skip-gram leaves rare words short, and entities are mostly rare words. */
  length: z.number(),
});
export type Enrichment = z.infer<typeof Enrichment>;

export const SHIPPED_ENRICHMENT: Enrichment = { subwords: SUBWORDS_SHA256, length: 6 };

/** Centred on the mean of the `trained` words, so that no other word has a say in training. */
function standardise(vectors: WordVectors, trained: ReadonlySet<string>, length: number) {
  const centre = new Float64Array(vectors.dimensions);
  const rows = [...vectors.words.keys()].filter((row) => trained.has(vectors.words[row]));
  for (const row of rows) vectorAt(vectors, row).forEach((x, d) => centre[d] += x / rows.length);
  return new Map(vectors.words.map((word, row) => {
    const centred = vectorAt(vectors, row).map((x, d) => x - centre[d]);
    const norm = Math.sqrt(centred.reduce((sum, x) => sum + x * x, 0)) || 1;
    return [word, centred.map((x) => x * length / norm)];
  }));
}

/** The tables side by side, for every word that one of them has. A missing half is zero. */
export function joinVectors(
  tables: readonly WordVectors[],
  trained: ReadonlySet<string>,
  length: number,
): WordVectors {
  const words = [...new Set(tables.flatMap((table) => table.words))];
  const dimensions = tables.reduce((sum, table) => sum + table.dimensions, 0);
  const values = new Float32Array(words.length * dimensions);
  let column = 0;
  for (const table of tables) {
    const rows = standardise(table, trained, length);
    words.forEach((word, row) => values.set(rows.get(word) ?? [], row * dimensions + column));
    column += table.dimensions;
  }
  return { words, dimensions, values };
}

/** `vectors` with their subword vectors, and a vector for each of the `wanted` words as well. */
export async function enrichVectors(
  vectors: WordVectors,
  { subwords, length }: Enrichment,
  { trained, wanted }: Record<"trained" | "wanted", ReadonlySet<string>>,
): Promise<WordVectors> {
  const bytes = await readBytes(SHIPPED_SUBWORDS);
  if (sha256(bytes) !== subwords) {
    throw new UserError(`Cannot use ${SHIPPED_SUBWORDS}: its SHA-256 is not the recipe's`);
  }
  const words = [...new Set([...vectors.words, ...wanted])];
  const spelt = spellOut(decodeVectors(bytes, SHIPPED_SUBWORDS), words);
  return joinVectors([vectors, spelt], trained, length);
}
