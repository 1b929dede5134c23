import { stringify } from "csv-stringify/sync";

type Row = Record<string, string | number>;

/** Rows sorted column by column, so that equal results give equal files. Text stays text. */
export function sortedCsv<T extends object>(
  rows: readonly T[],
  columns: readonly (keyof T & string)[],
): string {
  const sorted = (rows as readonly Row[]).toSorted((a, b) => {
    const column = columns.find((name) => a[name] !== b[name]);
    return column === undefined ? 0 : a[column] < b[column] ? -1 : 1;
  });
  return stringify(sorted, {
    header: true,
    columns: [...columns],
    escape_formulas: true,
    cast: { number: (value) => String(Number(value.toFixed(4))) },
  });
}
