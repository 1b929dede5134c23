import { marginalLoss, marginalLossGradient } from "../../lattice/inference.ts";
import type { Labels } from "../../lattice/labels.ts";
import type { Ops } from "../ops.ts";
import { tf } from "../tf.ts";
import * as kernels from "./kernels.wasm";
import {
  allocate,
  beginOp,
  differentiable,
  floatsAt,
  integersAt,
  putBytes,
  putIntegers,
  putTensor,
  requireShape,
  takeTensor,
  withScratch,
  zeros,
} from "./memory.ts";

/** The scheme as the kernels take it: L, P, each pair's source, and each label's first pair. */
function putScheme({ names, pairs }: Labels): [number, number, number, number] {
  const firstPair = new Int32Array(names.length + 1);
  for (const { to } of pairs) firstPair[to + 1]++;
  for (const label of names.keys()) firstPair[label + 1] += firstPair[label];
  const sources = putIntegers(pairs.map(({ from }) => from));
  return [names.length, pairs.length, sources, putIntegers(firstPair)];
}

function requireLengths(logPotentials: tf.Tensor2D, labels: Labels, lengths: readonly number[]) {
  if (!lengths.every((length) => Number.isInteger(length) && length > 0)) {
    throw new RangeError("Expected every sentence to have a whole number of tokens, at least one");
  }
  const tokens = lengths.reduce((a, b) => a + b, 0);
  requireShape("log potentials", logPotentials, [tokens, labels.pairs.length]);
}

export const crfLoss: Ops["crfLoss"] = (logPotentials, labels, allowed) => {
  const L = labels.names.length, P = labels.pairs.length;
  requireLengths(logPotentials, labels, allowed.map((mask) => mask.length / L));
  return differentiable<tf.Scalar>([logPotentials], () => {
    const scores = putTensor(logPotentials), gradient = zeros(logPotentials.size);
    const scheme = putScheme(labels);
    let total = 0, offset = 0;
    for (const mask of allowed) {
      const T = mask.length / L, own = scores + offset, dOwn = gradient + offset;
      let loss = withScratch(() => {
        const potentials = allocate(T * P), work = allocate(2 * ((T + 3) * L + T));
        return kernels.crfLoss(own, dOwn, putBytes(mask), T, ...scheme, potentials, work);
      });
      if (Number.isNaN(loss)) {
        // Scores too far apart for rescaled probabilities: redo the sentence in log space.
        const lattice = {
          labels,
          length: T,
          logPotentials: new Float64Array(floatsAt(own, T * P)),
        };
        loss = marginalLoss(lattice, mask);
        floatsAt(dOwn, T * P).set(marginalLossGradient(lattice, mask));
      }
      total += loss;
      offset += 4 * T * P;
    }
    return {
      value: tf.scalar(total),
      gradients(dy) {
        const result = takeTensor(gradient, logPotentials.shape);
        const values = result.dataSync(), [scale] = dy.dataSync();
        for (let i = 0; i < values.length; i++) values[i] *= scale;
        return [result];
      },
    };
  });
};

export const decode: Ops["decode"] = (logPotentials, labels, lengths, allowed) => {
  requireLengths(logPotentials, labels, lengths);
  beginOp();
  const L = labels.names.length, scheme = putScheme(labels);
  let scores = putTensor(logPotentials);
  return lengths.map((T, s) =>
    withScratch(() => {
      const mask = allowed?.[s], path = allocate(T), delta = allocate(2 * (T + 1) * L);
      if (mask && mask.length !== T * L) throw new RangeError(`Expected a mask of ${T} × ${L}`);
      const best = kernels.viterbi(scores, path, mask ? putBytes(mask) : 0, T, ...scheme, delta);
      if (best === -Infinity) throw new RangeError("The mask allows no legal path");
      scores += 4 * T * labels.pairs.length;
      return Array.from(integersAt(path, T));
    })
  );
};
