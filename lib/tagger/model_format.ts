/** A trained tagger as the bytes of one safetensors file. docs/training.md lays it out. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { seededRandom } from "../base/random.ts";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type Safetensors,
  type StoredArray,
} from "../base/safetensors.ts";
import { Convention } from "../text/convention.ts";
import { type Features, PretrainedId } from "../features/features.ts";
import { iobesLabels } from "../crf/labels.ts";
import { fusedOps } from "../ops/fused/mod.ts";
import { bytesPerRow, dequantise, quantise } from "../vectors/quantise.ts";
import { Architecture } from "./architecture.ts";
import type { CreateEncoder } from "./encoder.ts";
import { Guideline } from "./guidelines.ts";
import { createNetwork } from "./network.ts";
import { type Tagger, writeWeights } from "./tagger.ts";
import { vocabularyOf } from "./vocabulary.ts";

const FORMAT = "partial-ner/model";
const VERSION = "3";
/** Each version only added to the one before; docs/training.md says what. */
const READABLE = ["1", "2", VERSION];

const Strings = z.array(z.string());
/** The parts of a tagger that are JSON in the metadata, where it has them. */
const OPTIONAL = {
  convention: Convention,
  subtypes: z.record(z.string(), Strings),
  guidelines: z.array(Guideline),
};

export interface SaveOptions {
  /** How the tagger was made: any JSON object. */
  provenance?: object;
  /** Stores the word table, which is most of the file, at four bits a number. */
  quantise?: boolean;
}

export interface Model {
  readonly tagger: Tagger;
  readonly provenance: Record<string, unknown>;
}

export interface LoadOptions {
  /** The encoder that the tagger was trained with, if that was not the BiLSTM. */
  encoder?: CreateEncoder;
  /** Finds the pretrained encoder that the model names, if it names one. */
  features?(id: PretrainedId): Features;
  /** Names the model in messages. */
  source?: string;
}

function wordArrays({ wordTable, architecture }: Tagger, small: boolean): [string, StoredArray][] {
  const D = architecture.wordDimensions;
  const rows = wordTable.length / D;
  if (!small) return [["words", { shape: [rows, D], values: wordTable }]];
  const { codes, scales } = quantise(wordTable, D);
  return [
    ["words.codes", { shape: [rows, bytesPerRow(D)], values: codes }],
    ["words.scales", { shape: [rows], values: scales }],
  ];
}

/** The tagger as it comes back from a file that was saved with `quantise`. */
export function asQuantised(tagger: Tagger): Tagger {
  const { wordTable, architecture } = tagger;
  return { ...tagger, wordTable: dequantise(quantise(wordTable, architecture.wordDimensions)) };
}

/** The same tagger and options always give the same bytes. */
export function encodeModel(
  tagger: Tagger,
  { provenance = {}, quantise = false }: SaveOptions = {},
): Uint8Array {
  const arrays = new Map(wordArrays(tagger, quantise));
  for (const [name, variable] of tagger.network.variables) {
    arrays.set(name, { shape: variable.shape, values: variable.dataSync<"float32">() });
  }
  for (const part of ["words", "characters"] as const) {
    const values = new TextEncoder().encode(JSON.stringify([...tagger.vocabulary[part].keys()]));
    arrays.set(`vocabulary.${part}`, { shape: [values.length], values });
  }
  const metadata: Record<string, string> = {
    format: FORMAT,
    version: VERSION,
    types: JSON.stringify(tagger.types),
    architecture: JSON.stringify(tagger.architecture),
    provenance: JSON.stringify(provenance),
  };
  if (tagger.network.custom) metadata.encoder = "custom";
  for (const name of Object.keys(OPTIONAL) as (keyof typeof OPTIONAL)[]) {
    if (tagger[name]) metadata[name] = JSON.stringify(tagger[name]);
  }
  if (tagger.features) metadata.pretrained = JSON.stringify(tagger.features.id);
  if (tagger.subwords) {
    const { file, centre, length } = tagger.subwords;
    arrays.set("subwords", { shape: [file.length], values: file });
    metadata.subwords = JSON.stringify({ centre, length });
  }
  metadata.checksum = checksum({ metadata, arrays });
  return encodeSafetensors({ metadata, arrays });
}

/** Why this is not a model that we can read, if it is not. */
function faultOf(file: Safetensors): string | undefined {
  const { format, version } = file.metadata;
  if (format !== FORMAT) {
    const kind = format?.match(/^partial-ner.(word vectors|checkpoint)$/)?.[1];
    return kind
      ? `it is a ${kind} file, not a model; deno task train writes one at --out`
      : "it is a safetensors file, but not a partial-ner model";
  }
  if (!READABLE.includes(version)) {
    return `it is a version ${version} model, and this release reads up to version ${VERSION}; ` +
      "update partial-ner";
  }
  if (file.metadata.checksum !== checksum(file)) {
    return "it is damaged or was edited: its checksum does not match its contents";
  }
}

/** The metadata of a model that is whole, and of a version that we read. */
export function readMetadata(bytes: Uint8Array, source: string): Safetensors["metadata"] {
  const file = decodeSafetensors(bytes, source);
  const fault = faultOf(file);
  if (fault) throw new UserError(`Cannot read ${source}: ${fault}`);
  return file.metadata;
}

/** Why these options cannot build the model's network, if they cannot. */
function lackOf(file: Safetensors, { encoder, features }: LoadOptions): string | undefined {
  if (file.metadata.encoder && !encoder) {
    return "its encoder is a program's own code; load it from that program, with { encoder }";
  }
  if (file.metadata.pretrained && !features) return "it needs a pretrained encoder; use loadModel";
}

const Scaling = z.object({ centre: z.array(z.number()), length: z.number() });

function decodeTagger({ metadata, arrays }: Safetensors, options: LoadOptions): Tagger {
  const floats = (name: string) => z.instanceof(Float32Array).parse(arrays.get(name)?.values);
  const bytes = (name: string) => z.instanceof(Uint8Array).parse(arrays.get(name)?.values);
  const list = (name: string) => Strings.parse(JSON.parse(new TextDecoder().decode(bytes(name))));

  const types = Strings.parse(JSON.parse(metadata.types));
  const architecture = Architecture.parse(JSON.parse(metadata.architecture));
  const vocabulary = vocabularyOf(list("vocabulary.words"), list("vocabulary.characters"));
  const columns = architecture.wordDimensions;
  const wordTable = arrays.has("words")
    ? floats("words")
    : dequantise({ columns, codes: bytes("words.codes"), scales: floats("words.scales") });
  z.literal((vocabulary.words.size + 1) * columns).parse(wordTable.length);

  const labels = iobesLabels(types, architecture);
  const optional = z.object(OPTIONAL).partial().parse(Object.fromEntries(
    Object.keys(OPTIONAL).map((name) => [name, metadata[name] && JSON.parse(metadata[name])]),
  ));
  const features = metadata.pretrained
    ? options.features!(PretrainedId.parse(JSON.parse(metadata.pretrained)))
    : undefined;
  const parts = {
    features,
    ...optional,
    types,
    labels,
    architecture,
    vocabulary,
    wordTable,
    ops: fusedOps,
  };
  const network = createNetwork({ ...parts, encoder: options.encoder, random: seededRandom(0) });
  writeWeights(network, new Map([...network.variables.keys()].map((name) => [name, floats(name)])));
  const subwords = metadata.subwords
    ? { ...Scaling.parse(JSON.parse(metadata.subwords)), file: bytes("subwords") }
    : undefined;
  return { ...parts, subwords, network };
}

/** The tagger that `encodeModel` wrote, and its provenance. `disposeTagger` frees it. */
export function decodeModel(
  bytes: Uint8Array,
  options: LoadOptions = {},
): Model {
  const { encoder, source = "the model" } = options;
  const file = decodeSafetensors(bytes, source);
  const fault = faultOf(file) ?? lackOf(file, options);
  if (fault) throw new UserError(`Cannot read ${source}: ${fault}`);
  try {
    return {
      provenance: JSON.parse(file.metadata.provenance),
      tagger: decodeTagger(file, options),
    };
  } catch (cause) {
    if (cause instanceof UserError) throw cause;
    const what = encoder ? "this encoder" : "its architecture";
    throw new UserError(`Cannot read ${source}: its arrays do not fit ${what}`, { cause });
  }
}
