/** A figure in words and tables, for those who cannot see it. */
import type { ScatterData } from "plotly.js-dist-min";
import { plainText, titlesOf } from "../../lessons/figures/description.ts";
import type { FigureSpec } from "../../lessons/figures/figure.ts";

/** Its first row is the header. */
type Table = [caption: string, rows: unknown[][]];

const MOST_ROWS = 1000;

/** For `alt`: the titles, and the summary if the figure states one. */
export function labelOf({ layout }: FigureSpec): string {
  const titles = titlesOf(layout).map((title) => title.replace(/(?<![.?!])$/, "."));
  return [...titles, layout.meta?.summary ?? ""].join(" ").trim() || "Figure";
}

/** The points of each trace that answers to the pointer. Bands and other scenery do not. */
function pointTables({ data, layout: { xaxis, yaxis } }: FigureSpec): Table[] {
  const head = [plainText(xaxis?.title?.text ?? "x"), plainText(yaxis?.title?.text ?? "y"), "±"];
  return (data as ScatterData[]).flatMap(({ name, x, y, error_y, hoverinfo, visible }): Table[] => {
    if (!Array.isArray(y) || hoverinfo === "skip" || visible === false) return [];
    const rows = y.map((value, i) => [Object(x)[i] ?? i, value, Object(error_y?.array)[i]])
      .map((row) => row.map((cell) => typeof cell === "string" ? plainText(cell) : cell));
    return [[plainText(name) || "Values", [head, ...rows]]];
  });
}

function cellText(value: unknown): string {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(4)) : value ?? "");
}

/** The tables that the figure states, or else its points, without empty tables and columns. */
export function tablesOf(spec: FigureSpec): { caption: string; rows: string[][] }[] {
  const stated = spec.layout.meta?.tables;
  return (stated ? Object.entries(stated) : pointTables(spec)).flatMap(([caption, all]) => {
    const rows = all.slice(0, 1 + MOST_ROWS).map((row) => row.map(cellText));
    if (rows.length < 2) return [];
    const isUsed = rows[0].map((_, c) => rows.slice(1).some((row) => row[c]));
    const cut = rows.length < all.length ? ` (first ${MOST_ROWS} of ${all.length - 1} rows)` : "";
    return { caption: caption + cut, rows: rows.map((row) => row.filter((_, c) => isUsed[c])) };
  });
}
