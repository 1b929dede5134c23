// The SIMD kernels, in AssemblyScript. `deno task kernels` compiles them to ../compiled.ts.
// A `usize` is a byte address, matrices are row-major float32, and strides count elements.
export { addRows, copyColumns, gatherRows, hasWideTiles, multiplyPacked, pack, scatterRows, useWideTiles } from "./matrix";
export { cellsBackward, cellsForward } from "./lstm";
export { packRounded, roundedAffine } from "./rounded_product";
export { roundedLstm } from "./rounded_lstm";
export { dropout } from "./dropout";
export { crfLoss, logPartition, viterbi } from "./crf";
export { adam, mix, sumOfSquares } from "./update";

/** Where the free memory starts. The caller owns all of it. */
export function heapBase(): usize {
  return __heap_base;
}
