/** Our own file of word vectors: safetensors, four bits a number. docs/vectors.md lays it out. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { decodeSafetensors, encodeSafetensors } from "../base/safetensors.ts";
import { bytesPerRow, dequantise, quantise } from "./quantise.ts";
import type { WordVectors } from "./word_vectors.ts";

const FORMAT = "partial-ner word vectors";
const VERSION = "1";

const Words = z.array(z.string());
const Provenance = z.record(z.string(), z.unknown());

/** How the vectors were made: any JSON object. */
export type Provenance = z.infer<typeof Provenance>;

export function encodeVectors(vectors: WordVectors, provenance: Provenance): Uint8Array {
  const { codes, scales, columns } = quantise(vectors.values, vectors.dimensions);
  const words = new TextEncoder().encode(JSON.stringify(vectors.words));
  return encodeSafetensors({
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
  });
}

/** `source` names the file in messages. */
export function decodeVectors(
  bytes: Uint8Array,
  source: string,
): WordVectors & { provenance: Provenance } {
  const refusal = (cause: string) => new UserError(`Cannot read ${source}: ${cause}`);
  const { metadata, arrays } = decodeSafetensors(bytes, source);
  if (metadata.format !== FORMAT) throw refusal("it is a safetensors file, but not of our vectors");
  if (metadata.version !== VERSION) {
    throw refusal(`its format is version ${metadata.version}, and this release reads ${VERSION}`);
  }
  let words, provenance;
  try {
    const json = new TextDecoder("utf-8", { fatal: true }).decode(arrays.get("words")?.values);
    words = Words.parse(JSON.parse(json));
    provenance = Provenance.parse(JSON.parse(metadata.provenance));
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
  const values = dequantise({ columns: dimensions, codes, scales });
  if (!values.every(Number.isFinite)) throw refusal("it holds a number that is not finite");
  return { words, dimensions, values, provenance };
}
