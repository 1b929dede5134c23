/** The paper's BiLSTM-CRF, from word vectors and spellings to log potentials. */
import type { Random } from "../base/random.ts";
import type { Labels } from "../lattice/labels.ts";
import type { Noise } from "../ops/noise.ts";
import type { LstmWeights, Ops, Sequences } from "../ops/ops.ts";
import { tf } from "../ops/tf.ts";
import type { Architecture } from "./architecture.ts";
import type { Batch } from "./batch.ts";

/** Any tfjs code between the last BiLSTM and the CRF. It maps [tokens × 2H] to the same shape. */
export interface ExtraLayer {
  readonly variables: readonly tf.Variable[];
  apply(hidden: tf.Tensor2D): tf.Tensor2D;
}

export interface Network {
  /** Every trainable tensor but the word vectors, by name. */
  readonly variables: ReadonlyMap<string, tf.Variable>;
  /** [tokens × legal pairs], from `wordVectors` [forms × D]. Each call of `noise` is one dropout. */
  logPotentials(batch: Batch, wordVectors: tf.Tensor2D, noise?: () => Noise): tf.Tensor2D;
}

export interface NetworkOptions {
  architecture: Architecture;
  labels: Labels;
  /** With the unknown character. */
  characterCount: number;
  ops: Ops;
  random: Random;
  extraLayer?: ExtraLayer;
}

/** The same sentences, with a row for each token. */
function tokenRows(sentences: Sequences): Sequences {
  let row = 0;
  return sentences.map((sentence) => sentence.map(() => row++));
}

export function createNetwork(options: NetworkOptions): Network {
  const { architecture, labels, characterCount, ops, random, extraLayer } = options;
  const { characterDimensions, characterUnits, wordDimensions, wordUnits } = architecture;
  const variables = new Map<string, tf.Variable>();

  function variable<R extends tf.Rank>(name: string, shape: tf.ShapeMap[R], draw: () => number) {
    const values = new Float32Array(tf.util.sizeFromShape(shape)).map(draw);
    const created = tf.tidy(() => tf.variable(tf.tensor<R>(values, shape)));
    variables.set(name, created);
    return created;
  }
  const uniform = (fanIn: number) => () => (2 * random.uniform() - 1) / Math.sqrt(fanIn);
  const lstm = (name: string, inputs: number, units: number): LstmWeights => ({
    input: variable<tf.Rank.R3>(`${name}.input`, [2, inputs, 4 * units], uniform(units)),
    recurrent: variable<tf.Rank.R3>(`${name}.recurrent`, [2, units, 4 * units], uniform(units)),
    bias: variable<tf.Rank.R2>(`${name}.bias`, [2, 4 * units], uniform(units)),
  });

  const speller = characterUnits === 0 ? undefined : {
    table: variable<tf.Rank.R2>("characters", [characterCount, characterDimensions], random.normal),
    lstm: lstm("characterLstm", characterDimensions, characterUnits),
  };
  const wordLstms = Array.from({ length: architecture.wordLayers }, (_, layer) => {
    const inputs = layer === 0 ? wordDimensions + 2 * characterUnits : 2 * wordUnits;
    return lstm(`wordLstm${layer + 1}`, inputs, wordUnits);
  });
  const pairwise = architecture.potential === "pairwise";
  const { names, pairs } = labels, width = 2 * wordUnits;
  const columns = pairwise ? pairs.length : names.length;
  const W = variable<tf.Rank.R2>("crf.weights", [width, columns], uniform(width));
  const b = variable<tf.Rank.R1>("crf.bias", [pairs.length], uniform(width));
  extraLayer?.variables.forEach((own, i) => variables.set(`extra${i + 1}`, own));

  /** Emission plus transition is the case in which all pairs into one label share their weights. */
  function pairWeights(): tf.Tensor2D {
    if (pairwise) return W;
    const sharing = tf.tensor2d(names.map((_, y) => pairs.map(({ to }) => to === y ? 1 : 0)));
    return ops.affine(W, sharing, tf.zeros([pairs.length]));
  }

  return {
    variables,
    logPotentials: (batch, wordVectors, noise) =>
      tf.tidy(() => {
        const spelt = speller && ops.biLstm(speller.table, batch.spellings, speller.lstm, "last");
        let x = ops.dropout(spelt ? [wordVectors, spelt] : [wordVectors], noise?.());
        let sentences = batch.sentences;
        for (const weights of wordLstms) {
          x = ops.dropout([ops.biLstm(x, sentences, weights, "every")], noise?.());
          sentences = tokenRows(sentences);
        }
        return ops.affine(extraLayer?.apply(x) ?? x, pairWeights(), b);
      }),
  };
}
