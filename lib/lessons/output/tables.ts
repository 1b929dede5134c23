/** Importing this module makes every danfojs DataFrame and Series display as a table. */
import "../../ops/tf.ts"; // danfojs runs on tfjs, which this keeps from printing its banner.
import { DataFrame, Series } from "danfojs";
import { markup } from "./markup.ts";
import { decimalsFor, extent, formatNumber } from "./numbers.ts";
import { type Bundle, DISPLAY, type Displayable, htmlBundle, plainGrid } from "./output.ts";
import { htmlTable, td, th } from "./html_table.ts";

export { DataFrame, Series };

export interface TableOptions {
  caption?: string;
  /** Decimal places: for every column that holds a fraction, or by column name. */
  digits?: number | Readonly<Record<string, number>>;
  /** What to call columns for the reader, by name: `{ f1_mean: "mean F1" }`. Code uses the names. */
  headings?: Readonly<Record<string, string>>;
  /** Rows past this many (60 by default) are counted, not shown. */
  maxRows?: number;
}

const optionsOf = new WeakMap<object, TableOptions>();

/** A DataFrame that displays with these options. Rows may leave columns out. */
export function table(
  rows: readonly object[] | DataFrame,
  options: TableOptions = {},
): DataFrame & Displayable {
  const frame = "columns" in rows ? rows.copy() : frameOf(rows);
  optionsOf.set(frame, options);
  return frame as DataFrame & Displayable;
}

/** Matches values to columns by key. Given objects, danfojs would match them by position. */
function frameOf(rows: readonly object[]): DataFrame {
  if (rows.length === 0) return new DataFrame();
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const values = rows.map((row) => columns.map((name) => Reflect.get(row, name) ?? NaN));
  return new DataFrame(values, { columns });
}

const isMissing = (value: unknown) => value === null || value === undefined || Number.isNaN(value);

/** A column's numbers share their decimal places, so that the points line up. */
function formatColumn(name: string, values: unknown[], { digits, headings = {} }: TableOptions) {
  const present = values.filter((value) => !isMissing(value));
  const numbers = present.filter((value) => typeof value === "number");
  const fractions = numbers.filter((value) => decimalsFor(value) > 0);
  let places = typeof digits === "object" ? digits[name] : fractions.length > 0 ? digits : 0;
  if (places === undefined) {
    const [smallest, largest] = extent(fractions.map(Math.abs));
    const exactAt = (n: number) => fractions.every((value) => Number(value.toFixed(n)) === value);
    const most = Math.min(4, decimalsFor(largest));
    // Fixed places would round a tiny value to zero, so such a column has none.
    if (smallest >= 0.5 * 10 ** -most) {
      places = [0, 1, 2, 3].find((n) => n < most && exactAt(n)) ?? most;
    }
  }
  const cells = values.map((value) =>
    isMissing(value) ? "–" : typeof value === "number" ? formatNumber(value, places) : String(value)
  );
  // Text such as "72.2 ± 0.3" lines up as numbers do.
  const numeric = present.every((value) =>
    typeof value === "number" || /^[-−+]?\d\P{L}*$/u.test(String(value))
  );
  return { name: Object.hasOwn(headings, name) ? headings[name] : name, cells, numeric };
}

function tableBundle(
  names: string[],
  rows: unknown[][],
  index: unknown[],
  options: TableOptions = {},
): Bundle {
  const { caption, maxRows = 60 } = options;
  const shown = rows.slice(0, maxRows);
  const columns = names.map((name, c) => formatColumn(name, shown.map((row) => row[c]), options));
  // The index is shown only if it has names, as that of `describe` has.
  if (index.some((name) => typeof name === "string")) {
    columns.unshift(formatColumn("", index.slice(0, maxRows), {}));
  }
  const styles = columns.map(({ numeric }) => `text-align:${numeric ? "right" : "left"}`);
  const head = columns.map(({ name }, c) => th(name, styles[c]));
  const cells = shown.map((_, r) => columns.map((column) => column.cells[r]));
  const body = cells.map((row) => row.map((cell, c) => td(cell, styles[c])));
  const hidden = rows.length - shown.length;
  let footer = "";
  if (hidden > 0) footer = `… and ${formatNumber(hidden)} more`;
  else if (rows.length === 0) footer = "No rows";
  const above = caption ? markup`<div style="padding:4px 0"><b>${caption}</b></div>` : "";

  const plain = plainGrid([columns.map(({ name }) => name), ...cells], (c) => columns[c].numeric);
  return htmlBundle(
    markup`${above}${htmlTable(body, { head })}${footer}`,
    [caption, plain, footer].filter(Boolean).join("\n"),
  );
}

// `describe`, `groupby` and the like return the classes that the exported ones extend.
Object.assign(Object.getPrototypeOf(DataFrame.prototype), {
  [DISPLAY](this: DataFrame) {
    return tableBundle(this.columns, this.values as unknown[][], this.index, optionsOf.get(this));
  },
});

// danfojs 1.1.2's `query` takes row names for positions, so on a frame that has been filtered or
// sorted it throws, or silently keeps the wrong rows. Positions it does read correctly.
const { query } = DataFrame.prototype;
Object.assign(Object.getPrototypeOf(DataFrame.prototype), {
  query(this: DataFrame, condition: Series | unknown[], options?: { inplace?: boolean }) {
    const wanted = Array.isArray(condition) ? condition : condition?.values;
    const positions = wanted?.flatMap((keep, i) => keep === true ? i : keep === false ? [] : keep);
    return query.call(this, positions as boolean[], options);
  },
});

Object.assign(Object.getPrototypeOf(Series.prototype), {
  [DISPLAY](this: Series) {
    return tableBundle(this.columns, this.values.map((value) => [value]), this.index);
  },
});

/** A danfojs frame, or a list of objects with a key for each column. */
export type Rows = DataFrame | readonly object[];

/** A frame's rows as objects, with a key for each column. */
export function rowsOf<Row = Record<string, unknown>>(rows: Rows): Row[] {
  if (!("columns" in rows)) return [...rows] as Row[];
  return (rows.values as unknown[][])
    .map((row) => Object.fromEntries(rows.columns.map((name, c) => [name, row[c]])) as Row);
}
