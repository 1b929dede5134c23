/** Matrix products over the kernels' memory. */
import * as kernels from "./kernels.wasm";
import { type Address, allocate, withScratch, zeros } from "./memory.ts";

export interface Matrix {
  readonly address: Address;
  readonly rows: number;
  readonly columns: number;
  readonly rowStride: number;
  readonly columnStride: number;
}

/** A row-major matrix at `address`, or in fresh memory that holds anything. */
export function matrix(rows: number, columns: number, address = allocate(rows * columns)): Matrix {
  return { address, rows, columns, rowStride: columns, columnStride: 1 };
}

export function zeroMatrix(rows: number, columns: number): Matrix {
  return matrix(rows, columns, zeros(rows * columns));
}

/** `rows` copies of the row at `address`. */
export function repeatRow(address: Address, rows: number, columns: number): Matrix {
  const result = matrix(rows, columns);
  kernels.copyColumns(result.address, columns, address, 0, rows, columns);
  return result;
}

/** A view; nothing moves. */
export function transposed({ address, rows, columns, rowStride, columnStride }: Matrix): Matrix {
  return {
    address,
    rows: columns,
    columns: rows,
    rowStride: columnStride,
    columnStride: rowStride,
  };
}

/** A view of rows `first` up to `end`. */
export function rowRange(m: Matrix, first: number, end: number): Matrix {
  const { columns, rowStride, columnStride } = m;
  const address = m.address + 4 * first * rowStride;
  return { address, rows: end - first, columns, rowStride, columnStride };
}

/** Deep products go in blocks of about this many rows of B, which then stay in the L2 cache. */
const BLOCK = 192;

function blocksOf(b: Matrix): [first: number, end: number][] {
  const count = Math.ceil(b.rows / BLOCK), edge = (i: number) => Math.round(i * b.rows / count);
  return Array.from({ length: count }, (_, i) => [edge(i), edge(i + 1)]);
}

/** A running count of the arithmetic in all products, for the benchmark. */
export const productWork = { flops: 0 };

type Multiplier = (c: Matrix, a: Matrix) => void;

function packBlock(b: Matrix, first: number, end: number): Multiplier {
  const { address, rows: depth, columns, rowStride, columnStride } = rowRange(b, first, end);
  const panels = allocate(depth * Math.ceil(columns / 8) * 8);
  kernels.pack(panels, address, depth, columns, rowStride, columnStride);
  return (c, a) => {
    productWork.flops += 2 * a.rows * depth * columns;
    kernels.multiplyPacked(
      c.address,
      a.address + 4 * first * a.columnStride,
      panels,
      a.rows,
      columns,
      depth,
      a.rowStride,
      a.columnStride,
    );
  };
}

/** Packs B once, for many products C += A B. */
export function multiplierOf(b: Matrix): Multiplier {
  const blocks = blocksOf(b).map(([first, end]) => packBlock(b, first, end));
  return (c, a) => blocks.forEach((block) => block(c, a));
}

/** C += A B, where C is row-major. Returns C. */
export function addProduct(c: Matrix, a: Matrix, b: Matrix): Matrix {
  for (const [first, end] of blocksOf(b)) withScratch(() => packBlock(b, first, end)(c, a));
  return c;
}
