/**
 * Four bits a number. Each row has one scale, and a code c from 0 to 15 stands for
 * (c − 7.5) × scale.
 */

export interface Quantised {
  readonly columns: number;
  /** [rows × ⌈columns / 2⌉]: two codes a byte, the earlier column in the low four bits. */
  readonly codes: Uint8Array;
  /** [rows]. */
  readonly scales: Float32Array;
}

/** Levels on each side of zero: ½, 1½, …, 7½. */
const LEVELS = 8;

export function bytesPerRow(columns: number): number {
  return Math.ceil(columns / 2);
}

/**
 * The scale with the least squared error. With magnitudes x held at levels q, the best scale is
 * Σxq / Σq², which leaves an error of Σx² − (Σxq)² / Σq². As the scale falls from infinity, x rises
 * a level each time that the scale passes x / k, for k = 1, …, 7. So there are only 7 × columns
 * assignments worth trying, and we visit them in order.
 */
function bestScale(row: Float32Array): number {
  const magnitudes = row.map(Math.abs).sort();
  // waiting[k] is the index of the largest magnitude still below level k + ½, or −1.
  const waiting = new Int32Array(LEVELS).fill(row.length - 1);
  let sumXQ = magnitudes.reduce((sum, x) => sum + x / 2, 0);
  let sumQQ = row.length / 4;
  let scale = 0;
  let mostExplained = 0;
  while (true) {
    if (sumXQ * sumXQ / sumQQ > mostExplained) {
      mostExplained = sumXQ * sumXQ / sumQQ;
      scale = sumXQ / sumQQ;
    }
    let next = 0;
    let nextScale = 0;
    for (let k = 1; k < LEVELS; k++) {
      if (waiting[k] >= 0 && magnitudes[waiting[k]] > nextScale * k) {
        next = k;
        nextScale = magnitudes[waiting[k]] / k;
      }
    }
    if (next === 0) return scale;
    sumXQ += magnitudes[waiting[next]--];
    sumQQ += 2 * next; // (k + ½)² − (k − ½)²
  }
}

/** `values` is [rows × columns], and finite. */
export function quantise(values: Float32Array, columns: number): Quantised {
  if (!Number.isInteger(values.length / columns) || !values.every(Number.isFinite)) {
    throw new RangeError(`Cannot quantise: expected whole rows of ${columns} finite numbers`);
  }
  const width = bytesPerRow(columns);
  const scales = new Float32Array(values.length / columns);
  const codes = new Uint8Array(scales.length * width);
  for (let r = 0; r < scales.length; r++) {
    const row = values.subarray(r * columns, (r + 1) * columns);
    scales[r] = bestScale(row);
    for (let c = 0; c < columns; c++) {
      const level = scales[r] > 0 ? Math.floor(row[c] / scales[r]) : 0;
      const code = LEVELS + Math.max(-LEVELS, Math.min(LEVELS - 1, level));
      codes[r * width + (c >> 1)] |= code << (4 * (c & 1));
    }
  }
  return { columns, codes, scales };
}

/** The [rows × columns] numbers that the codes stand for. */
export function dequantise({ columns, codes, scales }: Quantised): Float32Array {
  const width = bytesPerRow(columns);
  const values = new Float32Array(scales.length * columns);
  for (let r = 0; r < scales.length; r++) {
    const scale = scales[r];
    // With an odd number of columns, a row's last half byte lands on the next row, which is
    // written afterwards.
    for (let b = 0; b < width; b++) {
      const byte = codes[r * width + b];
      values[r * columns + 2 * b] = ((byte & 15) - LEVELS + 0.5) * scale;
      values[r * columns + 2 * b + 1] = ((byte >> 4) - LEVELS + 0.5) * scale;
    }
  }
  return values;
}
