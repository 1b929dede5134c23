// Matrix products in 16-bit integers, for tagging. One instruction multiplies eight such numbers,
// where it multiplies four floats. Sums of integers are exact, so a row's result depends on neither
// the other rows nor the processor.
//
//   strip   [pairs × 4 rows × 2] int16      four rows of A, whose numbers lie within ±1
//   panel   [8] float32                     what one unit of each column's sum is worth, and then
//           [pairs × 8 columns × 2] int16   eight columns of B
//
// `pairs` is half of the product's depth, since the instruction adds its products two by two.
import { madd } from "./multiply_add";

/** The integer that stands for 1 in a strip. */
const ONE: f32 = 8192;
/** The most that a column's magnitudes may add up to. Times `ONE`, it still fits in 31 bits. */
const COLUMN_SUM: f32 = 250000;
/** 1.5 × 2²³. Adding it to a float leaves the nearest integer in the low bits. */
const ROUNDER: f32 = 12582912;

@inline
function loadRounded(from: usize, scale: v128): v128 {
  const rounder = f32x4.splat(ROUNDER);
  return i32x4.sub(madd(v128.load(from), scale, rounder), rounder);
}

/** The largest scales at which four columns fit in 16 bits, and their sums cannot overflow. */
function scalesOf(columns: usize, depth: usize, rowBytes: usize): v128 {
  let sum = f32x4.splat(1e-20); // A column may be all zeros.
  let largest = sum;
  for (let k: usize = 0; k < depth; k++) {
    const magnitude = f32x4.abs(v128.load(columns + k * rowBytes));
    sum = f32x4.add(sum, magnitude);
    largest = f32x4.pmax(largest, magnitude);
  }
  return f32x4.pmin(f32x4.div(f32x4.splat(COLUMN_SUM), sum), f32x4.div(f32x4.splat(32767), largest));
}

/** Rounds B [2 pairs × columns] into ⌈columns / 8⌉ panels. The spare columns hold anything. */
export function packRounded(panels: usize, b: usize, pairs: usize, columns: usize): void {
  const rowBytes = columns * 4;
  for (let j: usize = 0; j < columns; j += 4) {
    const half = panels + (j / 8) * (pairs + 1) * 32 + (j % 8) * 4;
    const scales = scalesOf(b + j * 4, 2 * pairs, rowBytes);
    v128.store(half, f32x4.div(f32x4.splat(1 / ONE), scales));
    for (let k: usize = 0; k < pairs; k++) {
      const from = b + 2 * k * rowBytes + j * 4;
      const even = loadRounded(from, scales);
      const odd = loadRounded(from + rowBytes, scales);
      v128.store(half + (k + 1) * 32, v128.shuffle<i16>(even, odd, 0, 8, 2, 10, 4, 12, 6, 14));
    }
  }
}

/** Rounds `count` floats of each of four rows into a strip. It may run three past the end. */
export function fillStrip(strip: usize, count: usize, a: usize, b: usize, c: usize, d: usize): void {
  const one = f32x4.splat(ONE);
  for (let j: usize = 0; j < count * 4; j += 16) {
    const upper = i16x8.narrow_i32x4_s(loadRounded(a + j, one), loadRounded(b + j, one));
    const lower = i16x8.narrow_i32x4_s(loadRounded(c + j, one), loadRounded(d + j, one));
    v128.store(strip + 2 * j, v128.shuffle<i32>(upper, lower, 0, 2, 4, 6));
    v128.store(strip + 2 * j, v128.shuffle<i32>(upper, lower, 1, 3, 5, 7), 16);
  }
}

@inline
function addProducts(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/** Eight floats at `to` become those at `start`, plus the sums at their panel's scales. */
@inline
function storeSums(to: usize, start: usize, panel: usize, low: v128, high: v128): void {
  const first = madd(f32x4.convert_i32x4_s(low), v128.load(panel), v128.load(start));
  const second = madd(f32x4.convert_i32x4_s(high), v128.load(panel, 16), v128.load(start, 16));
  v128.store(to, first);
  v128.store(to, second, 16);
}

/**
 * C [4 × columns] = the strip times B, plus the four rows at `start0` to `start3`. The last panel
 * may reach into the next row of C, so it goes first.
 */
export function multiplyStrip(
  c: usize,
  strip: usize,
  panels: usize,
  pairs: usize,
  columns: usize,
  start0: usize,
  start1: usize,
  start2: usize,
  start3: usize,
): void {
  const rowBytes = columns * 4;
  for (let n = (columns + 7) / 8; n-- > 0;) {
    const panel = panels + n * (pairs + 1) * 32;
    const end = panel + (pairs + 1) * 32;
    const zero = i32x4.splat(0);
    // The sums of row i are in pi and qi, for the panel's first and last four columns.
    let p0 = zero, p1 = zero, p2 = zero, p3 = zero;
    let q0 = zero, q1 = zero, q2 = zero, q3 = zero;
    let a = strip;
    let b = panel + 32;
    do {
      const p = v128.load(b);
      const q = v128.load(b, 16);
      // V8 may test the address of every load, so one load serves all four rows.
      const rows = v128.load(a);
      let x = v128.shuffle<i32>(rows, rows, 0, 0, 0, 0);
      p0 = addProducts(p0, x, p);
      q0 = addProducts(q0, x, q);
      x = v128.shuffle<i32>(rows, rows, 1, 1, 1, 1);
      p1 = addProducts(p1, x, p);
      q1 = addProducts(q1, x, q);
      x = v128.shuffle<i32>(rows, rows, 2, 2, 2, 2);
      p2 = addProducts(p2, x, p);
      q2 = addProducts(q2, x, q);
      x = v128.shuffle<i32>(rows, rows, 3, 3, 3, 3);
      p3 = addProducts(p3, x, p);
      q3 = addProducts(q3, x, q);
      a += 16;
      b += 32;
    } while (b < end);
    const j = n * 32;
    storeSums(c + j, start0 + j, panel, p0, q0);
    storeSums(c + j + rowBytes, start1 + j, panel, p1, q1);
    storeSums(c + j + 2 * rowBytes, start2 + j, panel, p2, q2);
    storeSums(c + j + 3 * rowBytes, start3 + j, panel, p3, q3);
  }
}

/** C [rows × columns] = A [rows × 2 pairs] B + bias. `rows` is a multiple of four. */
export function roundedAffine(
  c: usize,
  a: usize,
  panels: usize,
  bias: usize,
  rows: usize,
  pairs: usize,
  columns: usize,
  strip: usize,
): void {
  const rowBytes = pairs * 8;
  for (let i: usize = 0; i < rows; i += 4) {
    const row = a + i * rowBytes;
    fillStrip(strip, 2 * pairs, row, row + rowBytes, row + 2 * rowBytes, row + 3 * rowBytes);
    multiplyStrip(c + i * columns * 4, strip, panels, pairs, columns, bias, bias, bias, bias);
  }
}
