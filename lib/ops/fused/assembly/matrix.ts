// C += A B in tiles of 6 × 8: twelve accumulators, two vectors of B and one of A fill the fifteen
// SIMD registers that V8 hands out on x86-64. With 256-bit registers the same goes for 6 × 16.
// Every element adds its terms in the same order whatever the tile, so results never depend on it.
import { madd } from "./multiply_add";

/** The deepest product that `multiplyPacked` takes; the caller splits deeper ones. */
const MAX_DEPTH = 512;
/** Six rows of A, as [depth × 6]. */
const STRIP = memory.data(MAX_DEPTH * 6 * 4 + 16, 64);
const SPARE_ROW = memory.data(64, 64);

@inline
function gatherFour(from: usize, step: usize): v128 {
  const two = v128.load32_lane(from + step, v128.load32_zero(from), 1);
  return v128.load32_lane(from + 3 * step, v128.load32_lane(from + 2 * step, two, 2), 3);
}

/** Rearranges B [depth × columns] into panels [⌈columns / 8⌉ × depth × 8], padded with zeros. */
export function pack(
  panels: usize,
  b: usize,
  depth: usize,
  columns: usize,
  rowStride: usize,
  columnStride: usize,
): void {
  for (let j: usize = 0; j < columns; j += 8) {
    const width = min<usize>(8, columns - j);
    let source = b + j * columnStride * 4;
    for (let k: usize = 0; k < depth; k++, panels += 32, source += rowStride * 4) {
      if (width == 8 && columnStride == 1) {
        v128.store(panels, v128.load(source));
        v128.store(panels, v128.load(source, 16), 16);
      } else if (width == 8) {
        const step = columnStride * 4;
        v128.store(panels, gatherFour(source, step));
        v128.store(panels, gatherFour(source + 4 * step, step), 16);
      } else {
        for (let i: usize = 0; i < 8; i++) {
          store<f32>(panels + i * 4, i < width ? load<f32>(source + i * columnStride * 4) : 0);
        }
      }
    }
  }
}

@inline
function addEight(c: usize, low: v128, high: v128): void {
  const first = f32x4.add(v128.load(c), low);
  const second = f32x4.add(v128.load(c, 16), high);
  v128.store(c, first);
  v128.store(c, second, 16);
}

/** The last row of a tile. If it is one too many, what it adds goes to `SPARE_ROW`. */
@inline
function lastRowOf(height: usize, rows: usize, c: usize, rowBytes: usize): usize {
  return select<usize>(c + (height - 1) * rowBytes, SPARE_ROW, rows == height);
}

@inline
function swapNeighbours(x: v128): v128 {
  return v128.shuffle<f32>(x, x, 1, 0, 3, 2);
}

/** The even lanes of one vector and the odd lanes of the other. */
@inline
function weave(even: v128, odd: v128): v128 {
  return v128.shuffle<f32>(even, odd, 0, 5, 2, 7);
}

/** Lane 0 of the first vector, lane 1 of the second, and so on. */
@inline
function diagonal(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f32>(weave(a, b), weave(c, d), 0, 1, 6, 7);
}

/**
 * The strip times one panel. `height` is a constant, so each call compiles to a loop of its own.
 * The last panel may reach past its row. It adds zeros there, which changes nothing.
 *
 * V8 may test the address of every load, so one load serves four rows of A, or the last two, in
 * turning order: lane l of sum k belongs to row k xor l. The lanes are sorted out at the end.
 */
@inline
function narrowTile(height: usize, rows: usize, c: usize, rowBytes: usize, b: usize, panelBytes: usize): void {
  const zero = f32x4.splat(0);
  const lastRow = lastRowOf(height, rows, c, rowBytes);
  const end = b + panelBytes;
  let p0 = zero, p1 = zero, p2 = zero, p3 = zero, p4 = zero, p5 = zero;
  let q0 = zero, q1 = zero, q2 = zero, q3 = zero, q4 = zero, q5 = zero;
  let strip = STRIP;
  do {
    const p = v128.load(b);
    const q = v128.load(b, 16);
    if (height > 2) {
      let x = v128.load(strip);
      p0 = madd(x, p, p0), q0 = madd(x, q, q0), x = swapNeighbours(x);
      p1 = madd(x, p, p1), q1 = madd(x, q, q1), x = v128.shuffle<f32>(x, x, 3, 2, 1, 0);
      p2 = madd(x, p, p2), q2 = madd(x, q, q2), x = swapNeighbours(x);
      p3 = madd(x, p, p3), q3 = madd(x, q, q3);
    }
    if (height != 4) {
      let x = height == 6 ? v128.load64_splat(strip, 16) : v128.load64_splat(strip);
      p4 = madd(x, p, p4), q4 = madd(x, q, q4), x = swapNeighbours(x);
      p5 = madd(x, p, p5), q5 = madd(x, q, q5);
    }
    strip += 24;
    b += 32;
  } while (b < end);
  if (height > 2) {
    addEight(c, diagonal(p0, p1, p2, p3), diagonal(q0, q1, q2, q3));
    addEight(c + rowBytes, diagonal(p1, p0, p3, p2), diagonal(q1, q0, q3, q2));
    addEight(c + 2 * rowBytes, diagonal(p2, p3, p0, p1), diagonal(q2, q3, q0, q1));
    addEight(height == 4 ? lastRow : c + 3 * rowBytes, diagonal(p3, p2, p1, p0), diagonal(q3, q2, q1, q0));
  }
  if (height != 4) {
    addEight(c + (height - 2) * rowBytes, weave(p4, p5), weave(q4, q5));
    addEight(lastRow, weave(p5, p4), weave(q5, q4));
  }
}

@inline
function addSixteen(c: usize, p: v128, q: v128, r: v128, s: v128): void {
  addEight(c, p, q);
  addEight(c + 32, r, s);
}

/** The strip times two panels. V8 fuses vectors only where no branch parts their stores. */
@inline
function wideTile(height: usize, rows: usize, c: usize, rowBytes: usize, b: usize, panelBytes: usize): void {
  const zero = f32x4.splat(0);
  const lastRow = lastRowOf(height, rows, c, rowBytes);
  const end = b + panelBytes;
  let p0 = zero, p1 = zero, p2 = zero, p3 = zero, p4 = zero, p5 = zero;
  let q0 = zero, q1 = zero, q2 = zero, q3 = zero, q4 = zero, q5 = zero;
  let r0 = zero, r1 = zero, r2 = zero, r3 = zero, r4 = zero, r5 = zero;
  let s0 = zero, s1 = zero, s2 = zero, s3 = zero, s4 = zero, s5 = zero;
  let strip = STRIP;
  do {
    const p = v128.load(b);
    const q = v128.load(b, 16);
    const next = b + panelBytes;
    const r = v128.load(next);
    const s = v128.load(next, 16);
    let x = v128.load32_splat(strip, 0);
    p0 = madd(x, p, p0), q0 = madd(x, q, q0), r0 = madd(x, r, r0), s0 = madd(x, s, s0);
    x = v128.load32_splat(strip, 4);
    p1 = madd(x, p, p1), q1 = madd(x, q, q1), r1 = madd(x, r, r1), s1 = madd(x, s, s1);
    if (height > 2) {
      x = v128.load32_splat(strip, 8);
      p2 = madd(x, p, p2), q2 = madd(x, q, q2), r2 = madd(x, r, r2), s2 = madd(x, s, s2);
      x = v128.load32_splat(strip, 12);
      p3 = madd(x, p, p3), q3 = madd(x, q, q3), r3 = madd(x, r, r3), s3 = madd(x, s, s3);
    }
    if (height > 4) {
      x = v128.load32_splat(strip, 16);
      p4 = madd(x, p, p4), q4 = madd(x, q, q4), r4 = madd(x, r, r4), s4 = madd(x, s, s4);
      x = v128.load32_splat(strip, 20);
      p5 = madd(x, p, p5), q5 = madd(x, q, q5), r5 = madd(x, r, r5), s5 = madd(x, s, s5);
    }
    strip += 24;
    b += 32;
  } while (b < end);
  addSixteen(c, p0, q0, r0, s0);
  addSixteen(height == 2 ? lastRow : c + rowBytes, p1, q1, r1, s1);
  if (height > 2) addSixteen(c + 2 * rowBytes, p2, q2, r2, s2);
  if (height > 2) addSixteen(height == 4 ? lastRow : c + 3 * rowBytes, p3, q3, r3, s3);
  if (height > 4) addSixteen(c + 4 * rowBytes, p4, q4, r4, s4);
  if (height > 4) addSixteen(lastRow, p5, q5, r5, s5);
}

let wideTiles = false;

/** For when V8 fuses pairs of vectors into 256 bits. It changes the speed, and no result. */
export function useWideTiles(wide: bool): void {
  wideTiles = wide;
}

export function hasWideTiles(): bool {
  return wideTiles;
}

@inline
function stripTimesPanels(
  height: usize,
  rows: usize,
  c: usize,
  b: usize,
  columns: usize,
  depth: usize,
): void {
  const rowBytes = columns * 4;
  const panelBytes = depth * 32;
  const end = c + rowBytes;
  if (wideTiles) {
    for (; c + 32 < end; c += 64, b += 2 * panelBytes) {
      wideTile(height, rows, c, rowBytes, b, panelBytes);
    }
  }
  for (; c < end; c += 32, b += panelBytes) narrowTile(height, rows, c, rowBytes, b, panelBytes);
}

// A function a height. Inlined side by side, the three would be folded back into one loop that
// tests the height at every turn.
function sixRows(rows: usize, c: usize, b: usize, columns: usize, depth: usize): void {
  stripTimesPanels(6, rows, c, b, columns, depth);
}

function fourRows(rows: usize, c: usize, b: usize, columns: usize, depth: usize): void {
  stripTimesPanels(4, rows, c, b, columns, depth);
}

function twoRows(rows: usize, c: usize, b: usize, columns: usize, depth: usize): void {
  stripTimesPanels(2, rows, c, b, columns, depth);
}

/** Copies `rows` ≤ 6 rows of A into the strip. */
function fillStrip(a: usize, rows: usize, depth: usize, rowStride: usize, step: usize): void {
  let k: usize = 0;
  if (rows == 6 && rowStride == 1) {
    for (; k < depth; k++) {
      v128.store(STRIP + k * 24, v128.load(a + k * step * 4));
      store<u64>(STRIP + k * 24, load<u64>(a + k * step * 4, 16), 16);
    }
  } else if (rows == 6 && step == 1) {
    // Four columns at a time, interleaving rows two by two.
    for (; k + 4 <= depth; k += 4) {
      for (let i: usize = 0; i < 6; i += 2) {
        const upper = v128.load(a + (i * rowStride + k) * 4);
        const lower = v128.load(a + ((i + 1) * rowStride + k) * 4);
        const first = v128.shuffle<f32>(upper, lower, 0, 4, 1, 5);
        const second = v128.shuffle<f32>(upper, lower, 2, 6, 3, 7);
        const to = STRIP + k * 24 + i * 4;
        v128.store64_lane(to, first, 0);
        v128.store64_lane(to, first, 1, 24);
        v128.store64_lane(to, second, 0, 48);
        v128.store64_lane(to, second, 1, 72);
      }
    }
  }
  for (; k < depth; k++) {
    for (let i: usize = 0; i < rows; i++) {
      store<f32>(STRIP + k * 24 + i * 4, load<f32>(a + (i * rowStride + k * step) * 4));
    }
  }
}

/**
 * C [rows × columns] += A [rows × depth] B, for B from `pack`. C needs 7 spare floats after it.
 * Unless `start` is 0, each row of C first becomes a copy of the row there, just before its use.
 */
export function multiplyPacked(
  c: usize,
  a: usize,
  panels: usize,
  rows: usize,
  columns: usize,
  depth: usize,
  rowStride: usize,
  columnStride: usize,
  start: usize,
): void {
  for (let i: usize = 0; i < rows; i += 6, c += 24 * columns, a += 24 * rowStride) {
    const count = min<usize>(6, rows - i);
    if (start) copyColumns(c, columns, start, 0, count, columns);
    fillStrip(a, count, depth, rowStride, columnStride);
    if (count > 4) sixRows(count, c, panels, columns, depth);
    else if (count > 2) fourRows(count, c, panels, columns, depth);
    else twoRows(count, c, panels, columns, depth);
  }
}

@inline
function addRow(to: usize, from: usize, bytes: usize): void {
  let j: usize = 0;
  for (; j + 16 <= bytes; j += 16) {
    v128.store(to + j, f32x4.add(v128.load(to + j), v128.load(from + j)));
  }
  for (; j < bytes; j += 4) store<f32>(to + j, load<f32>(to + j) + load<f32>(from + j));
}

/** sum [width] += every row of `matrix`. */
export function addRows(sum: usize, matrix: usize, rows: usize, width: usize): void {
  for (let i: usize = 0; i < rows; i++) addRow(sum, matrix + i * width * 4, width * 4);
}

/** Quicker than `memory.copy` for a short row, which leaves WebAssembly for each call. */
@inline
function copyRow(to: usize, from: usize, bytes: usize): void {
  for (const end = from + (bytes & ~31); from < end; from += 32, to += 32) {
    const low = v128.load(from);
    const high = v128.load(from, 16);
    v128.store(to, low);
    v128.store(to, high, 16);
  }
  for (let j: usize = 0; j < (bytes & 31); j += 4) store<f32>(to + j, load<f32>(from + j));
}

/** Copies a block [rows × width]. A source stride of 0 repeats one row. */
export function copyColumns(
  to: usize,
  toStride: usize,
  from: usize,
  fromStride: usize,
  rows: usize,
  width: usize,
): void {
  for (let i: usize = 0; i < rows; i++) {
    copyRow(to + i * toStride * 4, from + i * fromStride * 4, width * 4);
  }
}

/** wide[i, 0…width] = table[index[i]] */
export function gatherRows(
  wide: usize,
  stride: usize,
  table: usize,
  index: usize,
  rows: usize,
  width: usize,
): void {
  for (let i: usize = 0; i < rows; i++) {
    copyRow(wide + i * stride * 4, table + <usize> load<u32>(index + i * 4) * width * 4, width * 4);
  }
}

/** table[index[i]] += wide[i, 0…width]: the gradient of `gatherRows`. */
export function scatterRows(
  wide: usize,
  stride: usize,
  table: usize,
  index: usize,
  rows: usize,
  width: usize,
): void {
  for (let i: usize = 0; i < rows; i++) {
    addRow(table + <usize> load<u32>(index + i * 4) * width * 4, wide + i * stride * 4, width * 4);
  }
}
