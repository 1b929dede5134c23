/**
 * From records to tables. An experiment makes a row for each score. The rows are its CSV file, and
 * a pivot of them over seeds is its Markdown and LaTeX. In a pivot a *grid* is one printed table,
 * and a *line* is one line of that.
 */
import { asLatex, asMarkdown, type Grid, meanAndSpread, sortedCsv } from "../base/grid.ts";
import { mean } from "../base/numbers.ts";

/** A cell's text, from the rows of its line and those of its whole grid. */
export type Cell<Row> = (line: Row[], grid: Row[]) => string;

export interface Pivot<Row> {
  /** Rows with the same caption share a grid. */
  caption(row: Row): string;
  /** The leading columns, by header. Rows that agree in all of them share a line. */
  lines: Record<string, (row: Row) => string>;
  /** The other columns, by header. Where they depend on the grid's rows, a function lists them. */
  cells: Record<string, Cell<Row>> | ((grid: Row[]) => [header: string, Cell<Row>][]);
  /** Sorts the rows by these keys in turn, and so the grids and their lines. */
  order?(row: Row): (string | number)[];
  /** Which rows get a line. The others are only there for cells to compare with. Default: all. */
  shown?(row: Row): boolean;
}

/** With `columns` it has a CSV file, and with a `pivot` a Markdown and a LaTeX one. */
export interface Table<R, Row extends object = object> {
  /** Tables with the same name share their files. */
  readonly name: string;
  rows(records: readonly R[]): readonly Row[];
  /** `all` is every field of a row that holds text or a number, in the row's order. */
  readonly columns?: NoInfer<"all" | readonly (keyof Row & string)[]>;
  readonly pivot?: NoInfer<Pivot<Row>>;
}

function compareKeys(a: (string | number)[], b: (string | number)[]): number {
  const at = a.findIndex((key, i) => key !== b[i]);
  if (at < 0) return 0;
  return typeof a[at] === "number" ? a[at] - +b[at] : a[at].localeCompare(`${b[at]}`, "en");
}

/** Sorted by each of a row's keys in turn. */
export function sortedBy<Row>(
  rows: readonly Row[],
  keys: (row: Row) => (string | number)[],
): Row[] {
  return rows.toSorted((a, b) => compareKeys(keys(a), keys(b)));
}

export function pivot<Row>(rows: readonly Row[], layout: Pivot<Row>): Grid[] {
  const { order = () => [], shown = () => true } = layout;
  const labels = Object.values(layout.lines);
  const sorted = sortedBy(rows, order);
  const grids = [...Map.groupBy(sorted, layout.caption)].filter(([, grid]) => grid.some(shown));
  return grids.map(([caption, grid]) => {
    const labelsOf = (row: Row) => labels.map((label) => label(row));
    const lines = Map.groupBy(grid.filter(shown), (row) => JSON.stringify(labelsOf(row)));
    const cells = typeof layout.cells === "function"
      ? layout.cells(grid)
      : Object.entries(layout.cells);
    return {
      caption,
      header: [...Object.keys(layout.lines), ...cells.map(([header]) => header)],
      rows: [...lines.values()].map((line) => [
        ...labelsOf(line[0]),
        ...cells.map(([, cell]) => cell(line, grid)),
      ]),
      textColumns: labels.length,
    };
  });
}

/** Checks a table against the type of its rows, and then hides that type. */
export function defineTable<R, Row extends object>(table: Table<R, Row>): Table<R> {
  return table as unknown as Table<R>;
}

function csvOf<R>(table: Table<R>, records: readonly R[]): string | undefined {
  const rows = table.rows(records);
  if (!table.columns || rows.length === 0) return undefined;
  const plain = Object.entries(rows[0]).filter(([, value]) => /string|number/.test(typeof value));
  return sortedCsv(
    rows,
    table.columns === "all" ? plain.map(([name]) => name as never) : table.columns,
  );
}

function gridsOf<R>(tables: readonly Table<R>[], records: readonly R[]): Grid[] {
  return tables.flatMap((table) => table.pivot ? pivot(table.rows(records), table.pivot) : []);
}

/** Contents by file name. A table with no row has no file. */
export function tableFiles<R>(tables: readonly Table<R>[], records: readonly R[]) {
  const files: Record<string, string> = {};
  for (const [name, parts] of Map.groupBy(tables, ({ name }) => name)) {
    const csv = parts.map((part) => csvOf(part, records)).find(Boolean);
    if (csv) files[`${name}.csv`] = csv;
    const grids = gridsOf(parts, records);
    if (grids.length === 0) continue;
    files[`${name}.md`] = grids.map(asMarkdown).join("\n");
    files[`${name}.tex`] = grids.map(asLatex).join("\n");
  }
  return files;
}

/** The tables as Markdown. */
export function formatTables<R>(tables: readonly Table<R>[], records: readonly R[]): string {
  return gridsOf(tables, records).map(asMarkdown).join("\n");
}

/** The rows that have all of these values. */
export function where<Row extends object>(
  rows: readonly Row[],
  values: NoInfer<Partial<Row>>,
): Row[] {
  const wanted = Object.entries(values);
  return rows.filter((row) => wanted.every(([key, value]) => Reflect.get(row, key) === value));
}

/** The mean of one column. */
export function columnMean<Row>(rows: readonly Row[], column: NoInfer<keyof Row>): number {
  return mean(rows.map((row) => row[column] as number));
}

/** A cell with the mean and spread of one column, over those rows of its line that have `values`. */
export function meanOf<Row extends object>(
  column: NoInfer<keyof Row>,
  values: NoInfer<Partial<Row>> = {},
): (line: Row[]) => string {
  return (line) => meanAndSpread(where(line, values).map((row) => row[column] as number));
}

/** As `meanOf`, with the number of runs in brackets. */
export function meanAndSeeds<Row extends object>(
  column: NoInfer<keyof Row>,
  values: NoInfer<Partial<Row>> = {},
): Cell<Row> {
  return (line) => {
    const { length } = where(line, values);
    return length > 0 ? `${meanOf<Row>(column, values)(line)} (${length})` : "";
  };
}

/** A cell with the number of seeds on its line. */
export function seedCount(line: readonly { seed: number }[]): string {
  return `${new Set(line.map(({ seed }) => seed)).size}`;
}
