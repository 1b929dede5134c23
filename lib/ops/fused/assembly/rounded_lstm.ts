// One direction of an LSTM with H units, for tagging. It reads four *lanes* in step, each a run of
// sentences laid end to end, so all that a step touches stays in the processor's nearest cache.
//
//   gates  [4 lanes × 4H]   i, f, g and o, before their sigmoid or tanh
//   c, h   [4 lanes × H′]   H′ is H rounded up to a multiple of eight
import { copyColumns } from "./matrix";
import { madd } from "./multiply_add";
import { fillStrip, multiplyStrip } from "./rounded_product";

/** tanh x ≈ x P(x²) / Q(x²), to within 2 × 10⁻⁵: the clamps, P, Q, and a half. */
const TANH = memory.data<f32>([
  -6.5, 6.5,
  1.432869241e-3, 1.134459370e-1, 9.999525089e-1,
  5.133335298e-5, 1.710819267e-2, 4.466354369e-1, 1,
  0.5,
]);

@inline
function coefficient(i: usize): v128 {
  return v128.load32_splat(TANH + 4 * i);
}

@inline
function tanh(unclamped: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(unclamped, coefficient(0)), coefficient(1));
  const square = f32x4.mul(x, x);
  const p = madd(madd(coefficient(2), square, coefficient(3)), square, coefficient(4));
  const q = madd(madd(coefficient(5), square, coefficient(6)), square, coefficient(7));
  return f32x4.div(f32x4.mul(x, p), madd(q, square, coefficient(8)));
}

@inline
function sigmoid(x: v128): v128 {
  const half = coefficient(9);
  return madd(tanh(f32x4.mul(x, half)), half, half);
}

@inline
function nextCell(i: v128, f: v128, g: v128, c: v128): v128 {
  return madd(sigmoid(i), tanh(g), f32x4.mul(sigmoid(f), c));
}

/** Moves c and h on by one step. Each loop takes eight floats a turn, which V8 can fuse. */
function updateStates(gates: usize, c: usize, h: usize, units: usize, laneBytes: usize): void {
  const row = units * 4;
  for (let lane: usize = 0; lane < 4; lane++) {
    for (let j: usize = 0; j < row; j += 32) {
      const i = gates + lane * 4 * row + j;
      const f = i + row;
      const g = f + row;
      const cell = c + lane * laneBytes + j;
      const low = nextCell(v128.load(i), v128.load(f), v128.load(g), v128.load(cell));
      const high = nextCell(v128.load(i, 16), v128.load(f, 16), v128.load(g, 16), v128.load(cell, 16));
      v128.store(cell, low);
      v128.store(cell, high, 16);
    }
  }
  for (let lane: usize = 0; lane < 4; lane++) {
    for (let j: usize = 0; j < row; j += 32) {
      const o = gates + (lane * 4 + 3) * row + j;
      const cell = c + lane * laneBytes + j;
      const hidden = h + lane * laneBytes + j;
      const low = f32x4.mul(sigmoid(v128.load(o)), tanh(v128.load(cell)));
      const high = f32x4.mul(sigmoid(v128.load(o, 16)), tanh(v128.load(cell, 16)));
      v128.store(hidden, low);
      v128.store(hidden, high, 16);
    }
  }
}

/** The row of a table that a lane's entry in `indices` names. */
@inline
function rowOf(table: usize, stride: usize, indices: usize, lane: usize): usize {
  return table + <usize> load<u32>(indices + lane * 4) * stride * 4;
}

/**
 * `schedule` is [steps × 3 × 4 lanes] int32: each lane's token, that token's form, and its sentence.
 * A token's gates are its form's row of `starts`, plus [its row of x, h] times the panels.
 * x is [tokens × inputs], where `inputs` is even and may be 0. h goes to the token's row of `out`.
 * `states` is scratch for c, h and the gates, in that order.
 */
export function roundedLstm(
  out: usize,
  outStride: usize,
  schedule: usize,
  steps: usize,
  reversed: bool,
  units: usize,
  starts: usize,
  startStride: usize,
  x: usize,
  inputs: usize,
  panels: usize,
  states: usize,
  strip: usize,
): void {
  const laneBytes = (units + 7) / 8 * 32;
  const c = states;
  const h = c + 4 * laneBytes;
  const gates = h + 4 * laneBytes;
  let sentencesBefore: usize = 0;
  for (let step: usize = 0; step < steps; step++) {
    const tokens = schedule + (reversed ? steps - 1 - step : step) * 48;
    const forms = tokens + 16;
    const sentences = tokens + 32;
    for (let lane: usize = 0; lane < 4; lane++) {
      if (step > 0 && load<u32>(sentences + lane * 4) == load<u32>(sentencesBefore + lane * 4)) continue;
      memory.fill(c + lane * laneBytes, 0, laneBytes);
      memory.fill(h + lane * laneBytes, 0, laneBytes);
    }
    sentencesBefore = sentences;

    fillStrip(
      strip,
      inputs,
      rowOf(x, inputs, tokens, 0),
      rowOf(x, inputs, tokens, 1),
      rowOf(x, inputs, tokens, 2),
      rowOf(x, inputs, tokens, 3),
    );
    fillStrip(strip + inputs * 8, units, h, h + laneBytes, h + 2 * laneBytes, h + 3 * laneBytes);
    multiplyStrip(
      gates,
      strip,
      panels,
      (inputs + units + 1) / 2,
      4 * units,
      rowOf(starts, startStride, forms, 0),
      rowOf(starts, startStride, forms, 1),
      rowOf(starts, startStride, forms, 2),
      rowOf(starts, startStride, forms, 3),
    );
    updateStates(gates, c, h, units, laneBytes);
    for (let lane: usize = 0; lane < 4; lane++) {
      copyColumns(rowOf(out, outStride, tokens, lane), 0, h + lane * laneBytes, 0, 1, units);
    }
  }
}
