// C += A B in tiles of 6 × 8: twelve accumulators, two vectors of B and one of A fill the fifteen
// SIMD registers that V8 hands out on x86-64.

/** The deepest product that `multiplyPacked` takes; the caller splits deeper ones. */
const MAX_DEPTH = 512;
/** Six rows of A, as [depth × 6]. */
const STRIP = memory.data(MAX_DEPTH * 6 * 4 + 16, 64);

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
  v128.store(c, f32x4.add(v128.load(c), low));
  v128.store(c, f32x4.add(v128.load(c, 16), high), 16);
}

/** The strip times every panel. `height` is a constant, so each call compiles to its own loop. */
@inline
function stripTimesPanels(
  height: usize,
  rows: usize,
  c: usize,
  b: usize,
  columns: usize,
  depth: usize,
): void {
  const rowBytes = columns * 4, zero = f32x4.splat(0);
  for (const end = c + rowBytes; c < end; c += 32) {
    let low0 = zero, low1 = zero, low2 = zero, low3 = zero, low4 = zero, low5 = zero;
    let high0 = zero, high1 = zero, high2 = zero, high3 = zero, high4 = zero, high5 = zero;
    let a = STRIP;
    const panelEnd = b + depth * 32;
    do {
      const low = v128.load(b), high = v128.load(b, 16);
      let x = v128.load32_splat(a);
      low0 = f32x4.relaxed_madd(x, low, low0), high0 = f32x4.relaxed_madd(x, high, high0);
      x = v128.load32_splat(a, 4);
      low1 = f32x4.relaxed_madd(x, low, low1), high1 = f32x4.relaxed_madd(x, high, high1);
      if (height > 2) {
        x = v128.load32_splat(a, 8);
        low2 = f32x4.relaxed_madd(x, low, low2), high2 = f32x4.relaxed_madd(x, high, high2);
        x = v128.load32_splat(a, 12);
        low3 = f32x4.relaxed_madd(x, low, low3), high3 = f32x4.relaxed_madd(x, high, high3);
      }
      if (height > 4) {
        x = v128.load32_splat(a, 16);
        low4 = f32x4.relaxed_madd(x, low, low4), high4 = f32x4.relaxed_madd(x, high, high4);
        x = v128.load32_splat(a, 20);
        low5 = f32x4.relaxed_madd(x, low, low5), high5 = f32x4.relaxed_madd(x, high, high5);
      }
      a += 24, b += 32;
    } while (b < panelEnd);
    // The last panel may reach past its row. It adds zeros there, which changes nothing.
    addEight(c, low0, high0);
    if (rows > 1) addEight(c + rowBytes, low1, high1);
    if (height > 2) addEight(c + 2 * rowBytes, low2, high2);
    if (height > 2 && rows > 3) addEight(c + 3 * rowBytes, low3, high3);
    if (height > 4) addEight(c + 4 * rowBytes, low4, high4);
    if (height > 4 && rows > 5) addEight(c + 5 * rowBytes, low5, high5);
  }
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
        v128.store64_lane(to, first, 0), v128.store64_lane(to, first, 1, 24);
        v128.store64_lane(to, second, 0, 48), v128.store64_lane(to, second, 1, 72);
      }
    }
  }
  for (; k < depth; k++) {
    for (let i: usize = 0; i < rows; i++) {
      store<f32>(STRIP + k * 24 + i * 4, load<f32>(a + (i * rowStride + k * step) * 4));
    }
  }
}

/** C [rows × columns] += A [rows × depth] B, for B from `pack`. C needs 7 spare floats after it. */
export function multiplyPacked(
  c: usize,
  a: usize,
  panels: usize,
  rows: usize,
  columns: usize,
  depth: usize,
  rowStride: usize,
  columnStride: usize,
): void {
  for (let i: usize = 0; i < rows; i += 6, c += 24 * columns, a += 24 * rowStride) {
    const count = min<usize>(6, rows - i);
    fillStrip(a, count, depth, rowStride, columnStride);
    if (count > 4) stripTimesPanels(6, count, c, panels, columns, depth);
    else if (count > 2) stripTimesPanels(4, count, c, panels, columns, depth);
    else stripTimesPanels(2, count, c, panels, columns, depth);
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
    memory.copy(to + i * toStride * 4, from + i * fromStride * 4, width * 4);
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
    memory.copy(wide + i * stride * 4, table + <usize> load<u32>(index + i * 4) * width * 4, width * 4);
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
