/** A tagger, and making an untrained one. */
import { seededRandom } from "../base/random.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import type { Level, Subtypes } from "../corpus/subtypes.ts";
import { iobesLabels, type Labels } from "../crf/labels.ts";
import type { Features } from "../features/features.ts";
import { fusedOps } from "../ops/fused/mod.ts";
import type { Ops } from "../ops/ops.ts";
import { tf } from "../ops/tf.ts";
import type { Convention } from "../text/convention.ts";
import { type Subwords, subwordVector } from "../vectors/enrich.ts";
import type { WordVectors } from "../vectors/word_vectors.ts";
import { type Architecture, PAPER_ARCHITECTURE } from "./architecture.ts";
import type { Batch, Tokens } from "./batch.ts";
import type { CreateEncoder } from "./encoder.ts";
import type { Guideline } from "./guidelines.ts";
import { createNetwork, type Network } from "./network.ts";
import { UNKNOWN_ID, type Vocabulary } from "./vocabulary.ts";

/** A network, with the labels that it scores and the vocabulary that it reads. */
export interface Tagger {
  readonly types: TypeSet;
  readonly labels: Labels;
  readonly architecture: Architecture;
  readonly vocabulary: Vocabulary;
  /** [(words + 1) × D]. It stays outside tfjs, since a step reads and changes only a few rows. */
  readonly wordTable: Float32Array;
  /** The subword vectors, with which a word outside the vocabulary has a vector too. */
  readonly subwords?: Subwords;
  /** How its corpora cut their tokens, and so how running text is cut for it. */
  readonly convention?: Convention;
  /** The features of its pretrained encoder, if it has one. */
  readonly features?: Features;
  /** The coarse types that `types` fall under. */
  readonly subtypes?: Subtypes;
  /** The annotation guidelines that it can tell apart. */
  readonly guidelines?: readonly Guideline[];
  /** The level at which it names types. `atLevel` sets it, and it is never saved. */
  readonly level?: Level;
  /**
   * The guideline that it tags by. `asCorpus` sets it, and it is never saved. Default: the
   * consensus.
   */
  readonly guideline?: string;
  /**
   * A faster way to a batch's log potentials, whose tensor is valid until the next call. `rounded`
   * sets it, and it is never saved.
   */
  readonly roundedPass?: (sentences: readonly Tokens[], guideline?: string) => tf.Tensor2D;
  /** Set while it is trained beside a frozen network, as `grow.ts` explains. Default: everything. */
  readonly trainable?: {
    /** Rewrites a variable's gradient, so that frozen weights stay and tied ones move together. */
    constrain(name: string, gradient: Float32Array): void;
    /** Only so many numbers at the start of each word vector may change. */
    readonly wordDimensions: number;
  };
  readonly network: Network;
  readonly ops: Ops;
}

export interface TaggerOptions {
  /** The entity types to tag. With `subtypes`, only the finest ones. */
  types: TypeSet;
  /** The coarse types that `types` fall under, as in `{ acid: ["DNA", "RNA"] }`. */
  subtypes?: Subtypes;
  vocabulary: Vocabulary;
  /** Departures from the paper's sizes. */
  architecture?: Partial<Architecture>;
  /** The first values of the word vectors. */
  vectors?: WordVectors;
  /** Default: the paper's BiLSTM. */
  encoder?: CreateEncoder;
  /** A pretrained encoder's features, from `openEncoder`, for the default encoder to read too. */
  features?: Features;
  /** Each gets an offset to the CRF's weights. */
  guidelines?: readonly Guideline[];
  /** The random seed of the first weights. Default: 1. */
  seed?: number;
  /** Default: the fused kernels. */
  ops?: Ops;
}

/** An untrained tagger. A word that `vectors` lacks starts at random, at about unit length. */
export function createTagger(options: TaggerOptions): Tagger {
  const { types, subtypes, guidelines, features, vocabulary, vectors, seed = 1, ops = fusedOps } =
    options;
  const architecture = { ...PAPER_ARCHITECTURE, ...options.architecture };
  if (vectors) architecture.wordDimensions = vectors.dimensions;
  const D = architecture.wordDimensions;
  const labels = iobesLabels(types, { constrained: architecture.constrained });

  const wordTable = new Float32Array((vocabulary.words.size + 1) * D);
  const rowInVectors = new Map(
    vectors?.words.map((word, row) => [vocabulary.words.get(word), row]),
  );
  const { uniform } = seededRandom(seed, "word vectors");
  for (let word = 0; word <= vocabulary.words.size; word++) {
    const row = rowInVectors.get(word);
    const values = vectors && row !== undefined
      ? vectors.values.subarray(row * D, (row + 1) * D)
      : new Float32Array(D).map(() => (2 * uniform() - 1) * Math.sqrt(3 / D));
    wordTable.set(values, word * D);
  }

  const random = seededRandom(seed, "weights");
  const network = createNetwork({ ...options, architecture, labels, ops, random });
  return {
    types,
    subtypes,
    guidelines,
    features,
    labels,
    architecture,
    vocabulary,
    wordTable,
    network,
    ops,
  };
}

/** [forms × D]: the vectors of a batch's words. */
export function lookUpWords(tagger: Tagger, { words, forms }: Batch): tf.Tensor2D {
  const { wordTable, subwords, architecture: { wordDimensions: D } } = tagger;
  const rows = new Float32Array(words.length * D);
  words.forEach((word, form) => {
    const fromSubwords = word === UNKNOWN_ID && subwords &&
      subwordVector(subwords, forms[form].toLowerCase());
    // The subword half comes last. The other stays zero, as it starts for a word with no vector.
    if (fromSubwords) rows.set(fromSubwords, (form + 1) * D - fromSubwords.length);
    else rows.set(wordTable.subarray(word * D, (word + 1) * D), form * D);
  });
  return tf.tensor2d(rows, [words.length, D]);
}

/** Values for a network's variables, by name. */
export type Weights = ReadonlyMap<string, Float32Array>;

/** A copy of the network's weights. */
export function readWeights({ variables }: Network): Map<string, Float32Array> {
  return new Map([...variables].map(([name, v]) => [name, new Float32Array(v.dataSync())]));
}

/** Gives every variable of the network its values from `weights`. */
export function writeWeights({ variables }: Network, weights: Weights): void {
  for (const [name, variable] of variables) {
    const values = weights.get(name);
    if (!values) throw new RangeError(`Expected weights named ${name}`);
    tf.tidy(() => variable.assign(tf.tensor(values.slice(), variable.shape)));
  }
}

/** Frees a tagger's tensors, which tfjs would otherwise keep for ever. */
export function disposeTagger({ network }: Tagger): void {
  for (const variable of network.variables.values()) variable.dispose();
}
