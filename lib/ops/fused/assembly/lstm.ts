// LSTM cells over the nodes `first`…`end` of a trie (see ../trie.ts), with H ≥ 4 units.
//
//   projected  [inputs × 4H]       x W + b of each input row, as gates i, f, g, o
//   recurrent  [inner nodes × 4H]  h U of each node that has children
//   saved      [nodes × 5H]        the gates after their sigmoid or tanh, then tanh c
//   c, h       [nodes × H]
import { storeSquashed } from "./functions";
import { madd, nmadd } from "./multiply_add";

@inline
function squashSums(to: usize, sigmoid: bool, a: usize, b: usize, first: usize, end: usize): void {
  for (let j = first; j < end; j += 32) {
    const x = a + j;
    const y = b + j;
    const low = f32x4.add(v128.load(x), v128.load(y));
    storeSquashed(to + j, sigmoid, low, f32x4.add(v128.load(x, 16), v128.load(y, 16)));
  }
}

/**
 * Each loop takes eight floats a turn, and may run seven past its end, into what is written next.
 * A `savedStride` of 0 serves when no gradient will be asked for.
 */
export function cellsForward(
  first: usize,
  end: usize,
  units: usize,
  parents: usize,
  inputs: usize,
  projected: usize,
  recurrent: usize,
  saved: usize,
  c: usize,
  h: usize,
  savedStride: usize,
): void {
  const row = units * 4;
  for (let node = first; node < end; node++) {
    const parent: usize = load<u32>(parents + node * 4);
    const fromInput = projected + <usize> load<u32>(inputs + node * 4) * 4 * row;
    const fromParent = recurrent + parent * 4 * row;
    const activations = saved + node * savedStride * 4;
    // Short loops with independent turns, which the processor overlaps.
    squashSums(activations, true, fromInput, fromParent, 0, 2 * row);
    squashSums(activations, false, fromInput, fromParent, 2 * row, 3 * row);
    squashSums(activations, true, fromInput, fromParent, 3 * row, 4 * row);
    for (let j: usize = 0; j < row; j += 32) {
      const i = activations + j;
      const f = i + row;
      const g = f + row;
      const before = c + parent * row + j;
      const cell = c + node * row + j;
      const retainedLow = f32x4.mul(v128.load(f), v128.load(before));
      const retainedHigh = f32x4.mul(v128.load(f, 16), v128.load(before, 16));
      const low = madd(v128.load(i), v128.load(g), retainedLow);
      const high = madd(v128.load(i, 16), v128.load(g, 16), retainedHigh);
      v128.store(cell, low);
      v128.store(cell, high, 16);
    }
    for (let j: usize = 0; j < row; j += 32) {
      const cell = c + node * row + j;
      storeSquashed(activations + 4 * row + j, false, v128.load(cell), v128.load(cell, 16));
    }
    for (let j: usize = 0; j < row; j += 32) {
      const o = activations + 3 * row + j;
      const squashed = o + row;
      const hidden = h + node * row + j;
      const low = f32x4.mul(v128.load(o), v128.load(squashed));
      const high = f32x4.mul(v128.load(o, 16), v128.load(squashed, 16));
      v128.store(hidden, low);
      v128.store(hidden, high, 16);
    }
  }
}

/** Read at byte 16 − 4k, this clears a vector's first k lanes. */
const FRESH_LANES = memory.data<i32>([0, 0, 0, 0, -1, -1, -1, -1]);

@inline
function accumulate(at: usize, value: v128): void {
  v128.store(at, f32x4.add(v128.load(at), value));
}

/** σ′ from σ. */
@inline
function slope(s: v128): v128 {
  return nmadd(s, s, s);
}

/** `value` times tanh′, from tanh. */
@inline
function throughTanh(value: v128, t: v128): v128 {
  return nmadd(f32x4.mul(value, t), t, value);
}

/**
 * Given the nodes' complete dc and dh, adds to dProjected, dRecurrent and their parents' dc. When H
 * is no multiple of four, a row's last vector overlaps the one before it.
 */
export function cellsBackward(
  first: usize,
  end: usize,
  units: usize,
  parents: usize,
  inputs: usize,
  dProjected: usize,
  dRecurrent: usize,
  saved: usize,
  c: usize,
  dc: usize,
  dh: usize,
): void {
  const row = units * 4;
  const last = row - 16;
  for (let node = first; node < end; node++) {
    const parent: usize = load<u32>(parents + node * 4);
    const toInput = dProjected + <usize> load<u32>(inputs + node * 4) * 4 * row;
    const toParent = dRecurrent + parent * 4 * row;
    for (let j: usize = 0; j < row; j += 16) {
      const at = min(j, last);
      const gate = saved + node * 5 * row + at;
      const activations = node * row + at;
      const before = parent * row + at;
      const fresh = v128.load(FRESH_LANES + 16 - (j - at));
      const i = v128.load(gate);
      const f = v128.load(gate + row);
      const g = v128.load(gate + 2 * row);
      const o = v128.load(gate + 3 * row);
      const squashed = v128.load(gate + 4 * row);
      const dHidden = v128.and(v128.load(dh + activations), fresh);
      const dCell = f32x4.add(
        v128.and(v128.load(dc + activations), fresh),
        throughTanh(f32x4.mul(dHidden, o), squashed),
      );
      accumulate(dc + before, f32x4.mul(dCell, f));
      const di = f32x4.mul(f32x4.mul(dCell, g), slope(i));
      const df = f32x4.mul(f32x4.mul(dCell, v128.load(c + before)), slope(f));
      const dg = throughTanh(f32x4.mul(dCell, i), g);
      const dOut = f32x4.mul(f32x4.mul(dHidden, squashed), slope(o));
      accumulate(toInput + at, di);
      accumulate(toParent + at, di);
      accumulate(toInput + row + at, df);
      accumulate(toParent + row + at, df);
      accumulate(toInput + 2 * row + at, dg);
      accumulate(toParent + 2 * row + at, dg);
      accumulate(toInput + 3 * row + at, dOut);
      accumulate(toParent + 3 * row + at, dOut);
    }
  }
}
