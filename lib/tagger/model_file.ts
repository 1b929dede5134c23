/** A trained tagger as one safetensors file. docs/training.md lays it out. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { projectPath, readBytes, writeAtomically } from "../base/files.ts";
import { seededRandom } from "../base/random.ts";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type Safetensors,
  type StoredArray,
} from "../base/safetensors.ts";
import { iobesLabels } from "../lattice/labels.ts";
import { fusedOps } from "../ops/fused/mod.ts";
import { tf } from "../ops/tf.ts";
import { bytesPerRow, dequantise, quantise } from "../vectors/quantise.ts";
import { Architecture } from "./architecture.ts";
import { buildBatch } from "./batch.ts";
import { createNetwork, type Network } from "./network.ts";
import { disposeTagger, lookUpWords, readWeights, type Tagger, writeWeights } from "./tagger.ts";
import { vocabularyOf } from "./vocabulary.ts";

const FORMAT = "partial-ner/model", VERSION = 1;

/** Trained on all of JNLPBA's training set, with its five types. */
export const SHIPPED_MODEL: string = projectPath("data", "jnlpba.safetensors");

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

/** The network that an architecture describes, with weights still to be written. */
function plainNetwork(tagger: Omit<Tagger, "network" | "wordTable">): Network {
  const { architecture, labels, vocabulary, ops } = tagger;
  const characterCount = vocabulary.characters.size + 1;
  return createNetwork({ architecture, labels, characterCount, ops, random: seededRandom(0) });
}

/** An extra layer may have no variable, so the two networks are also tried on a sentence. */
function hasExtraLayer(tagger: Tagger): boolean {
  const plain = { ...tagger, network: plainNetwork(tagger) };
  writeWeights(plain.network, readWeights(tagger.network));
  const batch = buildBatch([["Any", "sentence", "."]], tagger.vocabulary);
  const [own, expected] = [tagger, plain].map(({ network }) =>
    tf.tidy(() => network.logPotentials(batch, lookUpWords(tagger, batch)).dataSync().join())
  );
  disposeTagger(plain);
  return own !== expected || tagger.network.variables.size !== plain.network.variables.size;
}

function wordArrays({ wordTable, architecture }: Tagger, small: boolean): [string, StoredArray][] {
  const D = architecture.wordDimensions, rows = wordTable.length / D;
  if (!small) return [["words", { shape: [rows, D], values: wordTable }]];
  const { codes, scales } = quantise(wordTable, D);
  return [
    ["words.codes", { shape: [rows, bytesPerRow(D)], values: codes }],
    ["words.scales", { shape: [rows], values: scales }],
  ];
}

/** Writes the whole file or none of it. The same tagger and options always give the same bytes. */
export async function saveModel(
  path: string,
  tagger: Tagger,
  { provenance = {}, quantise = false }: SaveOptions = {},
): Promise<void> {
  if (hasExtraLayer(tagger)) {
    throw new UserError(
      `Cannot write ${path}: this tagger has an extra layer, which is code, and a model file ` +
        "holds only the paper's network. Keep its weights with readWeights instead.",
    );
  }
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
    version: String(VERSION),
    types: JSON.stringify(tagger.types),
    architecture: JSON.stringify(tagger.architecture),
    provenance: JSON.stringify(provenance),
  };
  metadata.checksum = checksum({ metadata, arrays });
  await writeAtomically(path, encodeSafetensors({ metadata, arrays }));
}

/** Why this is not a model that we can read, if it is not. */
function faultOf(file: Safetensors): string | undefined {
  const { format, version } = file.metadata;
  if (format !== FORMAT) {
    const own = format?.match(/^partial-ner.(word vectors|checkpoint)$/)?.[1];
    return own
      ? `it is a ${own} file, not a model; deno task train writes one at --out`
      : "it is a safetensors file, but not a partial-ner model";
  }
  if (version !== String(VERSION)) {
    return `it is a version ${version} model, and this release reads version ${VERSION}; ` +
      "update partial-ner";
  }
  if (file.metadata.checksum !== checksum(file)) {
    return "it is damaged or was edited: its checksum does not match its contents";
  }
}

const Strings = z.array(z.string());

function decodeTagger({ metadata, arrays }: Safetensors): Tagger {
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
  const parts = { types, labels, architecture, vocabulary, wordTable, ops: fusedOps };
  const network = plainNetwork(parts);
  writeWeights(network, new Map([...network.variables.keys()].map((name) => [name, floats(name)])));
  return { ...parts, network };
}

/** A model's tagger, with what its file says of how it was made. */
export async function readModel(path: string = SHIPPED_MODEL): Promise<Model> {
  const file = decodeSafetensors(await readBytes(path), path), fault = faultOf(file);
  if (fault) throw new UserError(`Cannot read ${path}: ${fault}`);
  try {
    return { provenance: JSON.parse(file.metadata.provenance), tagger: decodeTagger(file) };
  } catch (cause) {
    throw new UserError(`Cannot read ${path}: its arrays do not fit its architecture`, { cause });
  }
}

/** The tagger in a model file. `disposeTagger` frees it. */
export async function loadModel(path: string = SHIPPED_MODEL): Promise<Tagger> {
  return (await readModel(path)).tagger;
}
