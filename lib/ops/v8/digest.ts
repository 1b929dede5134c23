/**
 * Runs every kernel on awkward shapes, and prints a hash of every bit that came out. It loads no
 * package, since `tag` and `train` wait for it.
 */
import { kernels as k } from "../fused/kernels.ts";

const BUFFERS = 13;
const BYTES = 2 ** 14;
k.memory.grow(4);
const base = Math.ceil(k.heapBase() / 64) * 64;
// The addresses of eight buffers of floats, and five of indices.
const [a, b, c, d, e, f, g, h, parents, inputs, sources, firstPair, schedule] = Array
  .from({ length: BUFFERS }, (_, i) => base + i * BYTES);
const floats = new Float32Array(k.memory.buffer, base, (parents - base) / 4);
const put = (at: number, values: number[]) => new Int32Array(k.memory.buffer, at).set(values);
put(parents, [0, 0, 0, 1, 2, 2]);
put(inputs, [0, 0, 1, 2, 0, 1]);
put(sources, [0, 1, 2, 0, 1, 0, 2]);
put(firstPair, [0, 3, 5, 7]);
put(schedule, [0, 1, 2, 3, 0, 1, 2, 0, 1, 2, 3, 4, 4, 5, 6, 7, 2, 2, 1, 0, 1, 2, 5, 4]);

const noise = floats.map((_, i) => (Math.imul(i * i, 0x9e3779b1) >>> 8) / 2 ** 23 - 1);
const bits = new Int32Array(floats.buffer, base, floats.length);
let hash = 0;

/** Each call starts from the same numbers, and all that it wrote or returned joins the hash. */
function run(call: () => number | void): void {
  floats.set(noise);
  new Float64Array(k.memory.buffer, h, 1)[0] = call() ?? 0;
  for (let i = 0; i < bits.length; i++) hash = Math.imul(hash ^ hash >>> 15 ^ bits[i], 0x846ca68b);
}

for (const transposed of [false, true]) {
  run(() => {
    for (let rows = 1; rows <= 7; rows++) {
      const depth = 13;
      const columns = 43;
      k.pack(d, b, depth, columns, transposed ? 1 : columns, transposed ? depth : 1);
      const [down, across] = transposed ? [1, rows] : [depth, 1];
      k.multiplyPacked(
        c + rows * 1280,
        a,
        d,
        rows,
        columns,
        depth,
        down,
        across,
        transposed ? 0 : e,
      );
    }
  });
}
for (const units of [5, 50]) {
  run(() => k.cellsForward(1, 6, units, parents, inputs, a, b, c, d, e, 5 * units));
  run(() => k.cellsBackward(1, 6, units, parents, inputs, a, b, c, d, e, f));
}
run(() => {
  const units = 13;
  k.packRounded(d, b, 20, 4 * units);
  k.roundedLstm(e, units, schedule, 2, false, units, c, 4 * units, a, 2 * units, d, f, g);
  k.roundedAffine(c, a, d, b, 8, 20, 4 * units, g);
});
run(() => {
  k.addRows(a, b, 3, 43);
  k.copyColumns(c, 50, d, 43, 3, 43);
  k.gatherRows(e, 50, b, inputs, 6, 43);
  k.scatterRows(b, 50, f, inputs, 6, 43);
  k.dropout(g, 99, 7, 2 ** 22, 1.25);
});
run(() => {
  k.mix(d, 0, e, 0, 99); // A variance may not be negative.
  k.adam(a, b, c, d, 99, 0.5, 0.9, 0.999, 0.01, 1e-8);
  k.mix(e, 0.9, a, 0.1, 99);
  return k.sumOfSquares(a, 99);
});
// Any byte but 0 allows its label, so the noise at `g` serves as a mask.
const sentence = [g, 9, 3, 7, sources, firstPair] as const;
run(() => k.crfLoss(a, b, ...sentence, c, d, 0));
run(() => k.logPartition(a, b, ...sentence, c, d));
run(() => k.viterbi(a, b, ...sentence, c));
console.log(hash);
