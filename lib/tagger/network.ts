/**
 * The network: an encoder, and over it the CRF's weights. It maps a batch to its log potentials.
 */
import type { Random } from "../base/random.ts";
import type { Features } from "../features/features.ts";
import type { Labels } from "../crf/labels.ts";
import { fusedOps } from "../ops/fused/mod.ts";
import type { Noise } from "../ops/noise.ts";
import { tf } from "../ops/tf.ts";
import type { Batch } from "./batch.ts";
import { biLstmEncoder, type CreateEncoder, type EncoderParts } from "./encoder.ts";
import { biLstmWithFeatures } from "./with_features.ts";
import { byGuideline, createOffsets, type CrfWeights, type Guideline } from "./guidelines.ts";

export interface Network {
  /** Every trainable tensor but the word vectors, by name. */
  readonly variables: ReadonlyMap<string, tf.Variable>;
  /** Whether its encoder is the caller's code, which a model file cannot hold. */
  readonly custom: boolean;
  /** [tokens × legal pairs], from `wordVectors` [forms × D]. Each call of `noise` is one dropout. */
  logPotentials(batch: Batch, wordVectors: tf.Tensor2D, noise?: () => Noise): tf.Tensor2D;
}

export interface NetworkOptions extends Omit<EncoderParts, "variable"> {
  labels: Labels;
  random: Random;
  guidelines?: readonly Guideline[];
  /** Default: the paper's BiLSTM. */
  encoder?: CreateEncoder;
  /** A pretrained encoder's features, which the default encoder then reads too. */
  features?: Features;
}

/** The CRF's weights under a guideline, or with none the consensus. */
type Head = (guideline?: string) => CrfWeights;

const heads = new WeakMap<Network, Head>();

/**
 * The head by itself, for `rounded.ts`, which computes the encoder's rows in its own way. Undefined
 * unless the network is the paper's, on the fused kernels. A caller's copy of a network may have
 * been changed, so it has none either.
 */
export const headOf = (network: Network): Head | undefined => heads.get(network);

export function createNetwork(options: NetworkOptions): Network {
  const { architecture, vocabulary, labels, ops, random } = options;
  const defaultEncoder = options.features ? biLstmWithFeatures(options.features) : biLstmEncoder;
  const { encoder: createEncoder = defaultEncoder } = options;
  const variables = new Map<string, tf.Variable>();

  function variable<R extends tf.Rank>(name: string, shape: tf.ShapeMap[R], fanIn?: number) {
    if (variables.has(name)) throw new RangeError(`There is already a variable named ${name}`);
    const draw = fanIn ? () => (2 * random.uniform() - 1) / Math.sqrt(fanIn) : random.normal;
    const values = new Float32Array(tf.util.sizeFromShape(shape)).map(draw);
    const created = tf.tidy(() => tf.variable(tf.tensor<R>(values, shape)));
    variables.set(name, created);
    return created;
  }

  const encoder = createEncoder({ architecture, vocabulary, ops, variable });
  const { width } = encoder;
  const pairwise = architecture.potential === "pairwise";
  const { names, pairs } = labels;
  const W = variable<tf.Rank.R2>("crf.weights", [width, (pairwise ? pairs : names).length], width);
  const b = variable<tf.Rank.R1>("crf.bias", [pairs.length], width);
  const offsets = createOffsets(options.guidelines ?? [], [width, pairs.length], variable);

  /** Emission plus transition is the case in which all pairs into one label share their weights. */
  function pairWeights(): tf.Tensor2D {
    if (pairwise) return W;
    const sharing = tf.tensor2d(names.map((_, y) => pairs.map(({ to }) => to === y ? 1 : 0)));
    return ops.affine(W, sharing, tf.zeros([pairs.length]));
  }

  const head: Head = (guideline) => {
    const offset = offsets.get(guideline);
    const weights = pairWeights();
    return offset ? [weights.add(offset[0]), b.add(offset[1])] : [weights, b];
  };
  const network: Network = {
    variables,
    custom: createEncoder !== defaultEncoder,
    logPotentials: (batch, wordVectors, noise) =>
      tf.tidy(() => {
        const rows = encoder.encode(batch, wordVectors, noise) as tf.Tensor2D;
        return byGuideline(batch, rows, (part, guideline) => ops.affine(part, ...head(guideline)));
      }),
  };
  if (createEncoder === biLstmEncoder && ops === fusedOps) heads.set(network, head);
  return network;
}
