/** Numbers in a shaded grid, over a sentence's tokens or over pairs of types. */
import { NEGATIVE, POSITIVE, tint } from "../output/colours.ts";
import { sourceOf } from "../output/markup.ts";
import { extent, formatNumber } from "../output/numbers.ts";
import { chart, namedTicks, requireLength } from "./chart.ts";
import type { Figure, FigureLayout, Trace } from "./figure.ts";

export interface Captions {
  title: string;
  /** What the numbers are. */
  z: string;
  /** Decimal places. */
  digits?: number;
}

interface HeatmapOptions extends Required<Captions> {
  x: string;
  y: string;
  /** `values[row][column]`, with the first row on top. */
  values: readonly ArrayLike<number>[];
  rows: readonly string[];
  columns: readonly string[];
  /** The size of value that has the deepest colour; by default the largest. */
  reach?: number;
  layout?: FigureLayout;
}

/** Values shaded white to blue; or, if any is negative, blue through white at zero to red. */
export function heatmap(options: HeatmapOptions): Figure {
  const { values, rows, columns, digits } = options;
  for (const row of values) requireLength("values in a row", row, columns.length);
  const z = values.map((row) => Array.from(row));
  const text = z.map((row) => row.map((v) => Number.isNaN(v) ? "" : formatNumber(v, digits)));
  const [low, high] = extent(z.flat());
  const { reach = Math.max(-low, high) || 1 } = options;
  const trace: Trace = {
    type: "heatmap",
    z,
    zmin: low < 0 ? -reach : 0,
    zmax: reach,
    colorscale: low < 0
      ? [[0, NEGATIVE], [0.5, "#ffffff"], [1, POSITIVE]]
      : [[0, tint(NEGATIVE, 0.04)], [1, NEGATIVE]],
    colorbar: {
      title: { text: sourceOf(options.z), side: "right" },
      thickness: 14,
      outlinewidth: 0,
    },
    hoverongaps: false,
    text: text as unknown as string[],
    texttemplate: "%{text}",
    textfont: { size: 12 },
  };
  return chart([trace], options, {
    height: Math.max(300, Math.min(700, 150 + 26 * rows.length)),
    xaxis: namedTicks(columns),
    yaxis: { ...namedTicks(rows), autorange: "reversed" },
    meta: {
      summary: `Heat map of ${options.z}.`,
      tables: { Values: [[options.y, ...columns], ...rows.map((name, r) => [name, ...text[r]])] },
      leastWidth: 150 + 34 * columns.length,
    },
  }, options.layout);
}

/** A column a token and a row a name: `tokenGrid(tokens, { memory: [0, 1, 1] }, { title, y, z })`. */
export function tokenGrid(
  tokens: readonly string[],
  rows: Readonly<Record<string, ArrayLike<number>>>,
  { title, y, z, digits = 2 }: Captions & { y: string },
): Figure {
  const grid = { columns: tokens, rows: Object.keys(rows), values: Object.values(rows) };
  return heatmap({ title, x: "Token", y, z, digits, ...grid });
}

/** `value(row, column)` for each pair of types. NaN leaves a cell empty. */
export function typeGrid(
  types: readonly string[],
  value: (row: string, column: string) => number,
  { title, z, digits = 1 }: Captions,
): Figure {
  const values = types.map((row) => types.map((column) => value(row, column)));
  return heatmap({ title, x: "Type", y: "Type", z, digits, rows: types, columns: types, values });
}
