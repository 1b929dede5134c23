/** The seam between log potentials and the optimiser. */
import type { Labels } from "../lattice/labels.ts";
import { type LabelMask, pathMask } from "../lattice/masks.ts";
import type { Ops } from "../ops/ops.ts";
import type { tf } from "../ops/tf.ts";

/** What a loss is given. Sentences stand one after another, with no padding. */
export interface ScoredBatch {
  /** [tokens × legal pairs], in the order of `labels.pairs`. */
  readonly logPotentials: tf.Tensor2D;
  readonly labels: Labels;
  /** A mask and a number of tokens for each sentence. */
  readonly allowed: readonly LabelMask[];
  readonly lengths: readonly number[];
  /** [sentences]: log Z over all paths, or over the allowed ones. tfjs can differentiate it. */
  logZ(logPotentials: tf.Tensor2D, allowed?: readonly LabelMask[]): tf.Tensor1D;
  readonly ops: Ops;
}

/** Summed over the sentences. The step divides it by the recipe's batch size. */
export type Loss = (batch: ScoredBatch) => tf.Scalar;

/** `logZ(logPotentials).sub(logZ(logPotentials, allowed)).sum()`, as one fused op. */
export const marginalLikelihood: Loss = ({ logPotentials, labels, allowed, ops }) =>
  ops.crfLoss(logPotentials, labels, allowed);

/** Hard EM, filled in at every batch: the best allowed path stands in for them all. */
export const bestPathLikelihood: Loss = (batch) => {
  const { logPotentials, labels, lengths, allowed, ops } = batch;
  const paths = ops.decode(logPotentials, labels, lengths, allowed);
  return marginalLikelihood({ ...batch, allowed: paths.map((path) => pathMask(labels, path)) });
};
