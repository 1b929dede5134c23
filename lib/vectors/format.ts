/** Our own file of word vectors: safetensors, four bits a number. docs/vectors.md lays it out. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type Safetensors,
} from "../base/safetensors.ts";
import { bytesPerRow, dequantise, quantise } from "./quantise.ts";
import type { WordVectors } from "./word_vectors.ts";

const FORMAT = "partial-ner word vectors";
const VERSION = "2";

/**
 * Version 1 has no checksum. The shipped files keep that version, because run records name them by
 * their bytes, so their digests are kept here. Whichever half of a copy is damaged, the other half
 * still shows which file it was.
 */
const SHIPPED = [
  { provenance: "b79c545e3c5e6c0ae2c927bf", arrays: "9b3c0cbf885e0255e9a02a46" },
  { provenance: "9bf13da6ec4b16c9a9be5d9f", arrays: "4d638d91c11e49fdfdc17ca9" },
];

/** How many of a shipped file's two digests this file has. */
function shippedHalves({ metadata, arrays }: Safetensors): number {
  const provenance = sha256(metadata.provenance ?? "");
  const rest = checksum({ metadata: { dimensions: metadata.dimensions ?? "" }, arrays });
  return SHIPPED.filter((file) => provenance.startsWith(file.provenance)).length +
    SHIPPED.filter((file) => rest.startsWith(file.arrays)).length;
}

function isDamaged(file: Safetensors): boolean {
  const { version, checksum: stated } = file.metadata;
  return version === "1" && !stated ? shippedHalves(file) === 1 : stated !== checksum(file);
}

const Words = z.array(z.string());
const VectorProvenance = z.record(z.string(), z.unknown());

/** How the vectors were made: any JSON object. */
export type VectorProvenance = z.infer<typeof VectorProvenance>;

export function encodeVectors(vectors: WordVectors, provenance: VectorProvenance): Uint8Array {
  const { codes, scales, columns } = quantise(vectors.values, vectors.dimensions);
  const words = new TextEncoder().encode(JSON.stringify(vectors.words));
  const file: Safetensors = {
    metadata: {
      format: FORMAT,
      version: VERSION,
      dimensions: String(columns),
      provenance: JSON.stringify(provenance),
    },
    arrays: new Map([
      ["scales", { shape: [scales.length], values: scales }],
      ["codes", { shape: [scales.length, bytesPerRow(columns)], values: codes }],
      ["words", { shape: [words.length], values: words }],
    ]),
  };
  // So that learning the shipped vectors again gives their very bytes.
  if (shippedHalves(file) === 2) file.metadata.version = "1";
  else file.metadata.checksum = checksum(file);
  return encodeSafetensors(file);
}

/**
 * The word vectors in the bytes of one of our files, such as data/vectors.safetensors. `source`
 * names the file in messages.
 */
export function decodeVectors(
  bytes: Uint8Array,
  source: string,
): WordVectors & { provenance: VectorProvenance } {
  const refusal = (cause: string) => new UserError(`Cannot read ${source}: ${cause}`);
  const file = decodeSafetensors(bytes, source);
  const { metadata, arrays } = file;
  if (metadata.format !== FORMAT) throw refusal("it is a safetensors file, but not of our vectors");
  if (!["1", VERSION].includes(metadata.version)) {
    throw refusal(
      `its format is version ${metadata.version}, and this release reads up to ${VERSION}`,
    );
  }
  let words;
  let provenance;
  try {
    const json = new TextDecoder("utf-8", { fatal: true }).decode(arrays.get("words")?.values);
    words = Words.parse(JSON.parse(json));
    provenance = VectorProvenance.parse(JSON.parse(metadata.provenance));
  } catch {
    throw refusal("its word list or its provenance is damaged");
  }
  const dimensions = Number(metadata.dimensions);
  const codes = arrays.get("codes")?.values;
  const scales = arrays.get("scales")?.values;
  if (
    !(Number.isInteger(dimensions) && dimensions > 0) ||
    !(scales instanceof Float32Array && scales.length === words.length) ||
    !(codes instanceof Uint8Array && codes.length === words.length * bytesPerRow(dimensions))
  ) throw refusal("its arrays do not fit its words and dimensions");
  if (!scales.every(Number.isFinite)) throw refusal("it holds a number that is not finite");
  if (isDamaged(file)) {
    throw refusal("it is damaged or was edited: its checksum does not match its contents");
  }
  const values = dequantise({ columns: dimensions, codes, scales });
  return { words, dimensions, values, provenance };
}
