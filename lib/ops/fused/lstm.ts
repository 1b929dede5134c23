/**
 * The BiLSTM on the kernels. R is the number of input rows, D their width, and H the units of a
 * direction.
 */
import { range } from "../../base/numbers.ts";
import type { LstmWeights, Ops, Sequences } from "../ops.ts";
import type { tf } from "../tf.ts";
import { type DirectionWeights, type Pass, runDirection } from "./direction.ts";
import { kernels } from "./kernels.ts";
import { addProduct, type Matrix, matrix, product, zeroMatrix } from "./matrix.ts";
import { type Address, floatsAt, zeros } from "./memory.ts";
import {
  beginOp,
  differentiable,
  isRecording,
  putTensor,
  requireShape,
  takeTensor,
} from "./tensors.ts";

/** Work that is done, or waited for, when this is called. */
type Pending<T> = () => T;

/** A way to run one direction, and later its backward pass, which adds to `dx` and `gradient`. */
export type Runner = (pass: Pass) => Pending<
  (dOut: Matrix, dx: Matrix, gradient: DirectionWeights) => Pending<void>
>;

export const runOnThisThread: Runner = (pass) => () => {
  const backward = runDirection(pass);
  return (dOut, dx, gradient) => () => backward(dOut, gradient, (a, b) => addProduct(dx, a, b));
};

/** How each direction is run: forward, then reverse. `second_thread.ts` replaces the second. */
export const runners: [Runner, Runner] = [runOnThisThread, runOnThisThread];

/** D and H, of weights that fit together. */
export function sizesOf(
  { input, recurrent, bias }: LstmWeights,
  D = input.shape[1],
): [number, number] {
  const H = recurrent.shape[1];
  requireShape("LSTM input weights", input, [2, D, 4 * H]);
  requireShape("LSTM recurrent weights", recurrent, [2, H, 4 * H]);
  requireShape("an LSTM bias", bias, [2, 4 * H]);
  if (H < 4) throw new RangeError(`Expected at least 4 LSTM units, but got ${H}`);
  return [D, H];
}

/** How many states come out of sequences whose row numbers must all be below R. */
export function countOutputs(sequences: Sequences, R: number, states: Pass["states"]): number {
  const readable = (s: readonly number[]) => s.length > 0 && s.every((row) => row >= 0 && row < R);
  if (sequences.length === 0 || !sequences.every(readable)) {
    throw new RangeError(`Expected non-empty sequences of row numbers below ${R}`);
  }
  return sequences.reduce((sum, { length }) => sum + (states === "every" ? length : 1), 0);
}

/**
 * Direction d's weights, given where W, U and b of both directions lie. A float has 4 bytes, and a
 * row 4H floats.
 */
function weightsAt([W, U, b]: Address[], D: number, H: number, d: number): DirectionWeights {
  return {
    W: matrix(D, 4 * H, W + 16 * d * D * H),
    U: matrix(H, 4 * H, U + 16 * d * H * H),
    b: b + 16 * d * H,
  };
}

/** Direction d's half of the columns of a matrix that has both side by side. */
function half(both: Matrix, d: number): Matrix {
  return { ...both, address: both.address + 2 * d * both.columns, columns: both.columns / 2 };
}

export const biLstm: Ops["biLstm"] = (rows, sequences, lstm, states) => {
  requireShape("rows", rows, [rows.shape[0], rows.shape[1]]);
  const R = rows.shape[0];
  const [D, H] = sizesOf(lstm, rows.shape[1]);
  const outputs = countOutputs(sequences, R, states);
  const recording = isRecording();
  const tensors = [lstm.input, lstm.recurrent, lstm.bias];
  return differentiable<tf.Tensor2D>([rows, ...tensors], () => {
    const x = matrix(R, D, putTensor(rows));
    const addresses = tensors.map(putTensor);
    const out = matrix(outputs, 2 * H);
    // Both start before either is finished, so that one may run on another thread.
    const backwards = runners.map((start, d) => {
      const weights = weightsAt(addresses, D, H, d);
      return start({
        x,
        sequences,
        reversed: d > 0,
        states,
        weights,
        out: half(out, d),
        recording,
      });
    }).map((finish) => finish());
    return {
      value: takeTensor(out.address, [outputs, 2 * H]),
      gradients(dy) {
        const dOut = matrix(outputs, 2 * H, putTensor(dy));
        const dx = zeroMatrix(R, D);
        const dWeights = tensors.map(({ size }) => zeros(size));
        backwards.map((start, d) => start(half(dOut, d), dx, weightsAt(dWeights, D, H, d)))
          .forEach((finish) => finish());
        return [
          takeTensor(dx.address, rows.shape),
          ...tensors.map(({ shape }, i) => takeTensor(dWeights[i], shape)),
        ];
      },
    };
  });
};

/** Each row's x W + b in both directions, [2 × 4H]: all of `biLstm` that needs no context. */
export function project(rows: tf.Tensor2D, lstm: LstmWeights): Float32Array[] {
  const R = rows.shape[0];
  const [D, H] = sizesOf(lstm);
  requireShape("rows", rows, [R, D]);
  beginOp();
  const x = matrix(R, D, putTensor(rows));
  const addresses = [lstm.input, lstm.recurrent, lstm.bias].map(putTensor);
  const both = matrix(R, 8 * H);
  for (const d of [0, 1]) {
    const { W, b } = weightsAt(addresses, D, H, d);
    kernels.copyColumns(half(both, d).address, 8 * H, product(x, W, b).address, 4 * H, R, 4 * H);
  }
  const table = floatsAt(both.address, R * 8 * H).slice();
  return range(R).map((r) => table.subarray(r * 8 * H, (r + 1) * 8 * H));
}
