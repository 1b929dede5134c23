/**
 * The CRF's ops on the kernels, one sentence at a time, with `crf/inference.ts` for a sentence that
 * they cannot take.
 */
import { sum } from "../../base/numbers.ts";
import type { LabelFactors } from "../../crf/factors.ts";
import {
  logPartition as exactLogZ,
  marginalLoss,
  marginalLossGradient,
  pairMarginals,
} from "../../crf/inference.ts";
import type { Labels } from "../../crf/labels.ts";
import type { Lattice } from "../../crf/lattice.ts";
import type { LabelMask } from "../../crf/masks.ts";
import type { BatchFactors, BatchMasks, Ops } from "../ops.ts";
import { tf } from "../tf.ts";
import { kernels } from "./kernels.ts";
import {
  type Address,
  allocate,
  floatsAt,
  integersAt,
  putBytes,
  putIntegers,
  withScratch,
  zeros,
} from "./memory.ts";
import { beginOp, differentiable, putTensor, requireShape, takeTensor } from "./tensors.ts";

/** The scheme as the kernels take it: L, P, each pair's source, and each label's first pair. */
function putScheme({ names, pairs }: Labels): [number, number, number, number] {
  if (!pairs.every(({ from, to }) => from in names && to in names)) {
    throw new RangeError(`Expected pairs of label numbers below ${names.length}`);
  }
  const firstPair = new Int32Array(names.length + 1);
  for (const { to } of pairs) firstPair[to + 1]++;
  for (const label of names.keys()) firstPair[label + 1] += firstPair[label];
  const sources = putIntegers(pairs.map(({ from }) => from));
  return [names.length, pairs.length, sources, putIntegers(firstPair)];
}

/**
 * Copies a mask into the kernels' memory. With no mask it gives address 0, which allows everything.
 */
function putMask(mask: LabelMask | undefined, T: number, L: number): Address {
  if (mask && mask.length !== T * L) throw new RangeError(`Expected a mask of ${T} × ${L}`);
  return mask ? putBytes(mask) : 0;
}

/**
 * Copies factors into the kernels' memory. With none it gives address 0, which stands for all 1.
 */
function putFactors(factors: LabelFactors | undefined, T: number, L: number): Address {
  if (!factors) return 0;
  if (factors.length !== T || factors.some(({ length }) => length !== L)) {
    throw new RangeError(`Expected factors of ${T} × ${L}`);
  }
  const address = allocate(T * L);
  const cells = floatsAt(address, T * L);
  factors.forEach((row, t) => cells.set(row, t * L));
  return address;
}

function requireLengths(logPotentials: tf.Tensor2D, labels: Labels, lengths: readonly number[]) {
  if (!lengths.every((length) => Number.isInteger(length) && length > 0)) {
    throw new RangeError("Expected every sentence to have a whole number of tokens, at least one");
  }
  const tokens = sum(lengths);
  requireShape("log potentials", logPotentials, [tokens, labels.pairs.length]);
}

/** A number for one sentence, and its gradient by the log potentials, computed two ways. */
interface SentenceFunction {
  /** On rescaled probabilities. NaN means that the scores are too far apart for those. */
  kernel: typeof kernels.crfLoss;
  /** In log space, for such a sentence. */
  value(lattice: Lattice, mask?: LabelMask, factors?: LabelFactors): number;
  gradient(lattice: Lattice, mask?: LabelMask, factors?: LabelFactors): Float64Array;
}

/** Each sentence's value, and where the gradients lie: [tokens × legal pairs]. */
function eachSentence(
  f: SentenceFunction,
  logPotentials: tf.Tensor2D,
  labels: Labels,
  lengths: readonly number[],
  allowed?: BatchMasks,
  factors?: BatchFactors,
): { values: number[]; gradient: Address } {
  const L = labels.names.length;
  const P = labels.pairs.length;
  const scores = putTensor(logPotentials);
  const gradient = zeros(logPotentials.size);
  const scheme = putScheme(labels);
  let offset = 0;
  const values = lengths.map((T, s) => {
    const mask = allowed?.[s];
    const rows = scores + offset;
    const dRows = gradient + offset;
    offset += 4 * T * P;
    const value = withScratch(() => {
      const potentials = allocate(T * P);
      const work = allocate(2 * ((T + 3) * L + T));
      const weights = putFactors(factors?.[s], T, L);
      return f.kernel(rows, dRows, putMask(mask, T, L), T, ...scheme, potentials, work, weights);
    });
    if (!Number.isNaN(value)) return value;
    const lattice = { labels, length: T, logPotentials: new Float64Array(floatsAt(rows, T * P)) };
    floatsAt(dRows, T * P).set(f.gradient(lattice, mask, factors?.[s]));
    return f.value(lattice, mask, factors?.[s]);
  });
  return { values, gradient };
}

function scaleInPlace(cells: Float32Array, scale: number): void {
  if (scale === 1) return;
  for (let i = 0; i < cells.length; i++) cells[i] *= scale;
}

const LOSS = { kernel: kernels.crfLoss, value: marginalLoss, gradient: marginalLossGradient };
const LOG_Z = { kernel: kernels.logPartition, value: exactLogZ, gradient: pairMarginals };

export const crfLoss: Ops["crfLoss"] = (logPotentials, labels, allowed, factors) => {
  const lengths = allowed.map((mask) => mask.length / labels.names.length);
  requireLengths(logPotentials, labels, lengths);
  return differentiable<tf.Scalar>([logPotentials], () => {
    const { values, gradient } = eachSentence(
      LOSS,
      logPotentials,
      labels,
      lengths,
      allowed,
      factors,
    );
    return {
      value: tf.scalar(sum(values)),
      gradients(dy) {
        const result = takeTensor(gradient, logPotentials.shape);
        scaleInPlace(result.dataSync<"float32">(), dy.dataSync()[0]);
        return [result];
      },
    };
  });
};

export const logPartition: Ops["logPartition"] = (logPotentials, labels, lengths, allowed) => {
  requireLengths(logPotentials, labels, lengths);
  return differentiable<tf.Tensor1D>([logPotentials], () => {
    const { values, gradient } = eachSentence(LOG_Z, logPotentials, labels, lengths, allowed);
    return {
      value: tf.tensor1d(values),
      gradients(dy) {
        const result = takeTensor(gradient, logPotentials.shape);
        const cells = result.dataSync<"float32">();
        let first = 0;
        dy.dataSync().forEach((scale: number, s: number) => {
          const end = first + lengths[s] * labels.pairs.length;
          scaleInPlace(cells.subarray(first, end), scale);
          first = end;
        });
        return [result];
      },
    };
  });
};

export const decode: Ops["decode"] = (logPotentials, labels, lengths, allowed) => {
  requireLengths(logPotentials, labels, lengths);
  beginOp();
  const L = labels.names.length;
  const scheme = putScheme(labels);
  let scores = putTensor(logPotentials);
  return lengths.map((T, s) =>
    withScratch(() => {
      const path = allocate(T);
      const delta = allocate(2 * (T + 1) * L);
      const best = kernels.viterbi(scores, path, putMask(allowed?.[s], T, L), T, ...scheme, delta);
      if (best === -Infinity) throw new RangeError("The mask allows no legal path");
      scores += 4 * T * labels.pairs.length;
      return Array.from(integersAt(path, T));
    })
  );
};
