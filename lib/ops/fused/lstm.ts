import type { Ops } from "../ops.ts";
import type { tf } from "../tf.ts";
import { kernels } from "./kernels.ts";
import {
  addProduct,
  type Matrix,
  matrix,
  multiplierOf,
  product,
  rowRange,
  transposed,
  zeroMatrix,
} from "./matrix.ts";
import {
  type Address,
  differentiable,
  floatsAt,
  isRecording,
  putIntegers,
  putTensor,
  requireShape,
  takeTensor,
  withScratch,
  zeros,
} from "./memory.ts";
import { buildTrie, type Trie } from "./trie.ts";

/** One direction's weights, or their gradients: W [D × 4H], U [H × 4H] and b [4H]. */
interface Direction {
  W: Matrix;
  U: Matrix;
  b: Address;
}

/**
 * Runs one direction over `x` [R × D] and writes H columns at `out`, whose rows are 2H wide.
 * Returns the backward pass, which reads the same columns of the output's gradient.
 */
function lstm(x: Matrix, trie: Trie, { W, U, b }: Direction, out: Address, recording: boolean) {
  const H = U.rows, { size, levels, firstLeaf } = trie, outputCount = trie.outputs.length;
  const [parents, inputs, outputs] = [trie.parents, trie.inputs, trie.outputs].map(putIntegers);
  const savedStride = recording ? 5 * H : 0, saved = matrix(recording ? size : 1, 5 * H);
  const c = matrix(size, H), h = matrix(size, H);
  for (const state of [c, h]) floatsAt(state.address, H).fill(0);
  /** A cell kernel with all but its range of nodes filled in. */
  const cellsOf = (kernel: (...numbers: number[]) => void, ...buffers: Matrix[]) => {
    const addresses = buffers.map(({ address }) => address);
    return (first: number, end: number) =>
      kernel(first, end, H, parents, inputs, ...addresses, savedStride);
  };

  withScratch(() => {
    // Each row of x is projected once, however many nodes read it.
    const projected = product(x, W, b);
    const recurrent = matrix(firstLeaf, 4 * H), timesU = multiplierOf(U);
    floatsAt(recurrent.address, 4 * H).fill(0); // The root's row, from which the others start.
    const cells = cellsOf(kernels.cellsForward, projected, recurrent, saved, c, h);
    for (const [first, end] of levels) {
      cells(first, end);
      timesU(rowRange(recurrent, first, end), rowRange(h, first, end), recurrent.address);
    }
    cells(firstLeaf, size);
    kernels.gatherRows(out, 2 * H, h.address, outputs, outputCount, H);
  });

  return (dOut: Address, dx: Matrix, gradient: Direction) =>
    withScratch(() => {
      const dProjected = zeroMatrix(x.rows, 4 * H), dRecurrent = zeroMatrix(firstLeaf, 4 * H);
      const dc = zeroMatrix(size, H), dh = zeroMatrix(size, H);
      const timesUt = multiplierOf(transposed(U));
      const cells = cellsOf(kernels.cellsBackward, dProjected, dRecurrent, saved, c, dc, dh);
      kernels.scatterRows(dOut, 2 * H, dh.address, outputs, outputCount, H);
      cells(firstLeaf, size);
      for (const [first, end] of levels.toReversed()) {
        timesUt(rowRange(dh, first, end), rowRange(dRecurrent, first, end));
        cells(first, end);
      }
      addProduct(gradient.U, transposed(rowRange(h, 0, firstLeaf)), dRecurrent);
      addProduct(gradient.W, transposed(x), dProjected);
      kernels.addRows(gradient.b, dProjected.address, x.rows, 4 * H);
      addProduct(dx, dProjected, transposed(W));
    });
}

export const biLstm: Ops["biLstm"] = (rows, sequences, { input, recurrent, bias }, states) => {
  const [R, D] = rows.shape, H = recurrent.shape[1], weights = [input, recurrent, bias];
  requireShape("LSTM input weights", input, [2, D, 4 * H]);
  requireShape("LSTM recurrent weights", recurrent, [2, H, 4 * H]);
  requireShape("an LSTM bias", bias, [2, 4 * H]);
  if (H < 4) throw new RangeError(`Expected at least 4 LSTM units, but got ${H}`);
  const readable = (s: readonly number[]) => s.length > 0 && s.every((row) => row >= 0 && row < R);
  if (sequences.length === 0 || !sequences.every(readable)) {
    throw new RangeError(`Expected non-empty sequences of row numbers below ${R}`);
  }
  const direction = ([W, U, b]: Address[], d: number): Direction => ({
    W: matrix(D, 4 * H, W + 16 * d * D * H),
    U: matrix(H, 4 * H, U + 16 * d * H * H),
    b: b + 16 * d * H,
  });

  const recording = isRecording();
  return differentiable<tf.Tensor2D>([rows, ...weights], () => {
    const x = matrix(R, D, putTensor(rows)), addresses = weights.map(putTensor);
    const tries = [false, true].map((reversed) => buildTrie(sequences, reversed, states));
    const out = matrix(tries[0].outputs.length, 2 * H);
    const backwards = tries.map((trie, d) =>
      lstm(x, trie, direction(addresses, d), out.address + 4 * d * H, recording)
    );
    return {
      value: takeTensor(out.address, [out.rows, out.columns]),
      gradients(dy) {
        const dOut = putTensor(dy), dx = zeroMatrix(R, D);
        const dWeights = weights.map(({ size }) => zeros(size));
        backwards.forEach((backward, d) => backward(dOut + 4 * d * H, dx, direction(dWeights, d)));
        return [
          takeTensor(dx.address, rows.shape),
          ...weights.map(({ shape }, i) => takeTensor(dWeights[i], shape)),
        ];
      },
    };
  });
};
