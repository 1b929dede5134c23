/** One direction of a BiLSTM, in the kernels' memory. */
import type { Sequences } from "../ops.ts";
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
import { type Address, floatsAt, putIntegers, withScratch } from "./memory.ts";
import { buildTrie, type Trie } from "./trie.ts";

/** One direction's weights, or their gradients: W [D × 4H], U [H × 4H] and b [4H]. */
export interface DirectionWeights {
  W: Matrix;
  U: Matrix;
  b: Address;
}

/** What one direction reads, and where it writes. */
export interface Pass {
  /** [R × D] */
  x: Matrix;
  sequences: Sequences;
  reversed: boolean;
  states: "every" | "last";
  weights: DirectionWeights;
  /** [outputs × H]. Its rows may lie apart, since the other direction's lie between them. */
  out: Matrix;
  /** Whether to keep the activations for a backward pass. */
  recording: boolean;
}

/**
 * Adds to the weights' `gradient`, given that of `out`. That of x is the product of the two
 * matrices that it hands to `passBack`.
 */
export type Backward = (
  dOut: Matrix,
  gradient: DirectionWeights,
  passBack: (dProjected: Matrix, Wt: Matrix) => void,
) => void;

/**
 * Runs the LSTM cells of a trie, a depth at a time, and writes the wanted states to `out`.
 * `project` gives x W + b, whose memory is freed afterwards. Returns the backward pass.
 */
function runCells(
  trie: Trie,
  project: () => Matrix,
  U: Matrix,
  out: Matrix,
  recording: boolean,
) {
  const H = U.rows;
  const { size, levels, firstLeaf } = trie;
  const [parents, inputs, outputs] = [trie.parents, trie.inputs, trie.outputs].map(putIntegers);
  const savedStride = recording ? 5 * H : 0;
  const saved = matrix(recording ? size : 1, 5 * H);
  const c = matrix(size, H);
  const h = matrix(size, H);
  for (const state of [c, h]) floatsAt(state.address, H).fill(0);
  /** A cell kernel with all but its range of nodes filled in. */
  const cellsOf = (kernel: (...numbers: number[]) => void, ...buffers: Matrix[]) => {
    const addresses = buffers.map(({ address }) => address);
    return (first: number, end: number) =>
      kernel(first, end, H, parents, inputs, ...addresses, savedStride);
  };

  withScratch(() => {
    const projected = project();
    const recurrent = matrix(firstLeaf, 4 * H);
    const timesU = multiplierOf(U);
    floatsAt(recurrent.address, 4 * H).fill(0); // The root's row, from which the others start.
    const cells = cellsOf(kernels.cellsForward, projected, recurrent, saved, c, h);
    for (const [first, end] of levels) {
      cells(first, end);
      timesU(rowRange(recurrent, first, end), rowRange(h, first, end), recurrent.address);
    }
    cells(firstLeaf, size);
    kernels.gatherRows(out.address, out.rowStride, h.address, outputs, out.rows, H);
  });

  /** Adds to the gradients of x W + b and of U. */
  return (dOut: Matrix, dProjected: Matrix, dU: Matrix) =>
    withScratch(() => {
      const dRecurrent = zeroMatrix(firstLeaf, 4 * H);
      const dc = zeroMatrix(size, H);
      const dh = zeroMatrix(size, H);
      const timesUt = multiplierOf(transposed(U));
      const cells = cellsOf(kernels.cellsBackward, dProjected, dRecurrent, saved, c, dc, dh);
      kernels.scatterRows(dOut.address, dOut.rowStride, dh.address, outputs, out.rows, H);
      cells(firstLeaf, size);
      for (const [first, end] of levels.toReversed()) {
        timesUt(rowRange(dh, first, end), rowRange(dRecurrent, first, end));
        cells(first, end);
      }
      addProduct(dU, transposed(rowRange(h, 0, firstLeaf)), dRecurrent);
    });
}

/** The forward pass of one direction. Returns its backward pass. */
export function runDirection(pass: Pass): Backward {
  const { x, sequences, reversed, states, weights: { W, U, b }, out, recording } = pass;
  const trie = buildTrie(sequences, reversed, states);
  // Each row of x is projected once, however many nodes read it.
  const cellsBack = runCells(trie, () => product(x, W, b), U, out, recording);
  return (dOut, gradient, passBack) =>
    withScratch(() => {
      const dProjected = zeroMatrix(x.rows, W.columns);
      cellsBack(dOut, dProjected, gradient.U);
      addProduct(gradient.W, transposed(x), dProjected);
      kernels.addRows(gradient.b, dProjected.address, x.rows, W.columns);
      passBack(dProjected, transposed(W));
    });
}
