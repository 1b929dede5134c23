/** Reads word vectors: ours, word2vec's (binary or text) and GloVe's, gzipped or not. */
import { createHash } from "node:crypto";
import { UserError } from "../base/errors.ts";
import { projectPath } from "../base/files.ts";
import { ByteStream, readChunks } from "./byte_stream.ts";
import { Collector } from "./collector.ts";
import { decodeVectors } from "./format.ts";
import { readWord2vecOrGlove } from "./word2vec.ts";
import { vectorAt, type WordVectors } from "./word_vectors.ts";

export { nearestWords, type WordVectors } from "./word_vectors.ts";

export const SHIPPED_VECTORS: string = projectPath("data", "vectors.safetensors");
export const SHIPPED_SUBWORDS: string = projectPath("data", "subwords.safetensors");

/** A file of our own format is read whole. */
const MAX_OWN_BYTES = 128 * 2 ** 20;

/** Files that are often taken for vector files, by their first bytes in hexadecimal. */
const MISTAKES: readonly [RegExp, string][] = [
  [/^1f8b/, "it is gzipped, so its name must end in .gz"],
  [/^504b0304/, "it is a zip archive; unpack it first"],
  [/^(fffe|feff)/, "it is UTF-16; save it as UTF-8"],
  [/^ba164f2f/, "it is a fastText model; use the .vec file that goes with it"],
  [/^800[2-5]/, "it is a Python pickle; export it with gensim's save_word2vec_format"],
];

async function readOwn(stream: ByteStream, wanted?: ReadonlySet<string>): Promise<WordVectors> {
  const bytes = await stream.peek(MAX_OWN_BYTES + 1);
  if (bytes.length > MAX_OWN_BYTES) {
    throw new UserError(
      `Cannot read ${stream.path}: safetensors vectors are limited to ${MAX_OWN_BYTES} bytes`,
    );
  }
  const all = decodeVectors(bytes, stream.path);
  const collector = new Collector(stream.path, all.dimensions, wanted);
  all.words.forEach((word, index) => collector.offer(word, () => vectorAt(all, index)));
  return collector.finish();
}

/**
 * The vectors of the `wanted` words, which are lower-cased, or of all words; in the file's order.
 * Where several spellings lower-case alike, the first wins. word2vec and GloVe files are streamed,
 * so memory grows only with the words kept.
 */
export async function loadVectors(
  path: string,
  wanted?: ReadonlySet<string>,
): Promise<WordVectors> {
  await using stream = new ByteStream(path);
  const opening = (await stream.peek(9)).toString("hex");
  // safetensors: a header length that fits in four of its eight bytes, then "{".
  if (/^.{8}000000007b/.test(opening)) return await readOwn(stream, wanted);
  const mistake = MISTAKES.find(([pattern]) => pattern.test(opening));
  if (mistake) throw new UserError(`Cannot read ${path}: ${mistake[1]}`);
  if (opening.startsWith("efbbbf")) stream.skip(3); // a byte-order mark
  return await readWord2vecOrGlove(stream, wanted);
}

/** The SHA-256 of the file as it is stored, in hexadecimal. */
export async function fingerprintVectors(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of readChunks(path)) hash.update(chunk);
  return hash.digest("hex");
}
