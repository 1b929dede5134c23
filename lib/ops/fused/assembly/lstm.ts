// LSTM cells over the nodes `first`…`end` of a trie (see ../trie.ts), with H ≥ 4 units.
//
//   projected  [inputs × 4H]       x W + b of each input row, as gates i, f, g, o
//   recurrent  [inner nodes × 4H]  h U of each node that has children
//   gates      [nodes × 4H]        after their sigmoid or tanh
//   c, h       [nodes × H]
//
// When H is no multiple of four, a row's last vector overlaps the one before it.
import { sigmoid, tanh } from "./functions";

@inline
function sum(a: usize, b: usize, offset: usize): v128 {
  return f32x4.add(v128.load(a + offset), v128.load(b + offset));
}

export function cellsForward(
  first: usize,
  end: usize,
  units: usize,
  parents: usize,
  inputs: usize,
  projected: usize,
  recurrent: usize,
  gates: usize,
  c: usize,
  h: usize,
): void {
  const row = units * 4, last = row - 16;
  for (let node = first; node < end; node++) {
    const parent: usize = load<u32>(parents + node * 4);
    const fromInput = projected + <usize> load<u32>(inputs + node * 4) * 4 * row;
    const fromParent = recurrent + parent * 4 * row;
    const own = gates + node * 4 * row;
    // Short loops with independent turns, which the processor overlaps.
    for (let j: usize = 0; j < 2 * row; j += 16) {
      const at = min(j, 2 * row - 16);
      v128.store(own + at, sigmoid(sum(fromInput, fromParent, at)));
    }
    for (let j: usize = 0; j < row; j += 16) {
      const g: usize = 2 * row + min(j, last), o = g + row;
      v128.store(own + g, tanh(sum(fromInput, fromParent, g)));
      v128.store(own + o, sigmoid(sum(fromInput, fromParent, o)));
    }
    for (let j: usize = 0; j < row; j += 16) {
      const at = min(j, last), gate = own + at;
      const kept = f32x4.mul(v128.load(gate + row), v128.load(c + parent * row + at));
      const cell = f32x4.relaxed_madd(v128.load(gate), v128.load(gate + 2 * row), kept);
      v128.store(c + node * row + at, cell);
      v128.store(h + node * row + at, f32x4.mul(v128.load(gate + 3 * row), tanh(cell)));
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
  return f32x4.relaxed_nmadd(s, s, s);
}

/** `value` times tanh′, from tanh. */
@inline
function throughTanh(value: v128, t: v128): v128 {
  return f32x4.relaxed_nmadd(f32x4.mul(value, t), t, value);
}

/** Given the nodes' complete dc and dh, adds to dProjected, dRecurrent and their parents' dc. */
export function cellsBackward(
  first: usize,
  end: usize,
  units: usize,
  parents: usize,
  inputs: usize,
  dProjected: usize,
  dRecurrent: usize,
  gates: usize,
  c: usize,
  dc: usize,
  dh: usize,
): void {
  const row = units * 4, last = row - 16;
  for (let node = first; node < end; node++) {
    const parent: usize = load<u32>(parents + node * 4);
    const toInput = dProjected + <usize> load<u32>(inputs + node * 4) * 4 * row;
    const toParent = dRecurrent + parent * 4 * row;
    for (let j: usize = 0; j < row; j += 16) {
      const at = min(j, last), gate = gates + node * 4 * row + at;
      const own = node * row + at, before = parent * row + at;
      const fresh = v128.load(FRESH_LANES + 16 - (j - at));
      const i = v128.load(gate), f = v128.load(gate + row);
      const g = v128.load(gate + 2 * row), o = v128.load(gate + 3 * row);
      const squashed = tanh(v128.load(c + own));
      const dHidden = v128.and(v128.load(dh + own), fresh);
      const dCell = f32x4.add(
        v128.and(v128.load(dc + own), fresh),
        throughTanh(f32x4.mul(dHidden, o), squashed),
      );
      accumulate(dc + before, f32x4.mul(dCell, f));
      const di = f32x4.mul(f32x4.mul(dCell, g), slope(i));
      const df = f32x4.mul(f32x4.mul(dCell, v128.load(c + before)), slope(f));
      const dg = throughTanh(f32x4.mul(dCell, i), g);
      const dOut = f32x4.mul(f32x4.mul(dHidden, squashed), slope(o));
      accumulate(toInput + at, di), accumulate(toParent + at, di);
      accumulate(toInput + row + at, df), accumulate(toParent + row + at, df);
      accumulate(toInput + 2 * row + at, dg), accumulate(toParent + 2 * row + at, dg);
      accumulate(toInput + 3 * row + at, dOut), accumulate(toParent + 3 * row + at, dOut);
    }
  }
}
