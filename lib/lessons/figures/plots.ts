/** Charts of a table in one call: name its columns, and they title the axes. */
import jstat from "jstat";
import { mean } from "../../base/numbers.ts";
import { METHOD_TITLES } from "../../experiments/table2/data.ts";
import { fixedColour, GREY, INK, translucent } from "../output/colours.ts";
import { Markup, plainOf, sourceOf, type Text } from "../output/markup.ts";
import { extent, formatNumber } from "../output/numbers.ts";
import { type Rows, rowsOf } from "../output/tables.ts";
import { chart, LOG_AXIS, type Named, styled } from "./chart.ts";
import type { Figure, FigureLayout, Trace } from "./figure.ts";

/** Which columns to draw, and how. */
export interface PlotOptions {
  x: string;
  /** Several columns give a series each. */
  y: string | readonly string[];
  /** A column whose values name the series. Types and methods bring their colours. */
  by?: string;
  title?: Text;
  /** The axes' titles, where the columns' names will not do. */
  xTitle?: string;
  yTitle?: Text;
  yRange?: readonly [number, number];
  logX?: boolean;
  /** `#rrggbb`, by the name of a series. */
  colours?: Readonly<Record<string, string>>;
  /** Grey lines to compare with, by name: a height, or `"diagonal"` for y = x. */
  guides?: Readonly<Record<string, number | "diagonal">>;
  /** How far the band or error bar of several values reaches. Default: their standard deviation. */
  spread?: (values: number[]) => number;
  /** Merged over the chart's own layout, for whatever else Plotly can do. */
  layout?: FigureLayout;
}

const TITLES = new Map(Object.entries({ ...METHOD_TITLES, f1: "F1" }));

/** How a method's key, or the column `f1`, is written for a reader. */
const titleOf = (name: string) => TITLES.get(name) ?? name;

interface Series<X = number> extends Named {
  /** Whether its figures are the paper's. */
  quoted: boolean;
  x: X[];
  /** NaN leaves a gap. */
  y: number[];
  /** Plus or minus this much. */
  error?: number[];
}

/** A series for each value of `by` and each column of `y`, with a point a row. */
function seriesOf<X = number>(table: Rows, { x, y, by, colours = {} }: PlotOptions): Series<X>[] {
  const rows = rowsOf(table);
  const columns = new Set(rows.flatMap(Object.keys));
  const ys = [y].flat();
  if (rows.length === 0) throw new RangeError("Cannot plot a table with no rows");
  const unknown = [x, ...ys, by ?? x].find((name) => !columns.has(name));
  if (unknown !== undefined) {
    throw new RangeError(`Cannot plot "${unknown}": the columns are ${[...columns].join(", ")}`);
  }
  return [...Map.groupBy(rows, (row) => by && String(row[by]))].flatMap(([group, rows]) =>
    ys.map((column) => {
      const parts = [...group ? [group] : [], ...ys.length > 1 ? [column] : []];
      const key = parts.join(", ");
      const known = rows.filter((row) => !Number.isNaN(Number(row[column] ?? NaN)));
      return {
        name: parts.map(titleOf).join(", ") || undefined,
        colour: Object.hasOwn(colours, key) ? colours[key] : fixedColour(key),
        quoted: column === "paper" || /\bthe paper\b/i.test(key),
        x: known.map((row) => row[x] as X),
        y: known.map((row) => Number(row[column])),
      };
    })
  );
}

/** A point for each of `x`: the mean and, if the values at any x differ, their spread. */
function averaged<X>(series: Series<X>, x: X[], options: PlotOptions): Series<X> {
  const { spread = (values) => jstat.stdev(values, true) } = options;
  const groups = Map.groupBy(series.y, (_, i) => series.x[i]);
  const values = x.map((one) => groups.get(one) ?? []);
  const differ = values.some((ys) => ys.some((one) => one !== ys[0]));
  const error = differ ? values.map((ys) => ys.length > 1 ? spread(ys) : 0) : undefined;
  return { ...series, x, y: values.map(mean), error };
}

/** Where a line starts and ends, or the extremes of bars and points. */
function describeSeries({ name = "Values", x, y }: Series<number | Text>, isLine: boolean): string {
  const order = [...y.keys()].filter((i) => !Number.isNaN(y[i]));
  if (order.length === 0) return `${name}: no values.`;
  if (!isLine) order.sort((a, b) => y[a] - y[b]);
  const [first, last] = [order[0], order.at(-1)!].map((i) =>
    `${formatNumber(y[i])} at ${typeof x[i] === "number" ? formatNumber(x[i]) : plainOf(x[i])}`
  );
  if (order.length === 1) return `${name}: ${first}.`;
  return `${name}: ${isLine ? `from ${first} to ${last}` : `lowest ${first}, highest ${last}`}.`;
}

function plot(
  kind: "Line" | "Scatter" | "Bar",
  series: Series<number | Text>[],
  data: Trace[],
  options: PlotOptions,
  layout: FigureLayout,
): Figure {
  const { title, logX, yRange, xTitle: x = titleOf(options.x) } = options;
  const { yTitle: y = [options.y].flat().map(titleOf).join(", ") } = options;
  const sentences = series.slice(0, 8).map((one) => describeSeries(one, kind === "Line"));
  const summary = [`${kind} chart.`, ...sentences].join(" ");
  return chart(data, { title, x, y }, layout, {
    xaxis: logX ? LOG_AXIS : undefined,
    yaxis: { range: yRange && [...yRange] },
    meta: { summary },
  }, options.layout);
}

function pointPlot(kind: "Line" | "Scatter", series: Series[], options: PlotOptions): Figure {
  const data = styled(series).flatMap(({ x, y, error, colour: color, legend }, i): Trace[] => {
    const crowded = y.length > 200;
    const size = kind === "Line" ? 6 : 9;
    const lineMode = y.length <= 30 ? "lines+markers" : "lines";
    const trace: Trace = {
      ...legend,
      legendgroup: String(i),
      x,
      y,
      mode: kind === "Line" ? lineMode : "markers",
      line: { color },
      marker: { color, size: crowded ? 4 : size, opacity: crowded ? 0.55 : 1 },
    };
    if (!error) return [trace];
    const edge = (sign: number) => y.map((value, i) => value + sign * error[i]);
    return [{
      legendgroup: String(i),
      x: [...x, ...x.toReversed()],
      y: [...edge(1), ...edge(-1).reverse()],
      mode: "none",
      fill: "toself",
      fillcolor: translucent(color, 0.18),
      hoverinfo: "skip",
      showlegend: false,
    }, trace];
  });
  const xs = series.flatMap(({ x }) => x);
  const ends = extent(xs);
  const guides = Object.entries(options.guides ?? {}).map(([name, height], i): Trace => ({
    name: sourceOf(name),
    showlegend: true,
    x: ends,
    y: height === "diagonal" ? ends : [height, height],
    mode: "lines",
    line: { color: GREY, dash: i % 2 ? "dot" : "dash" },
  }));
  // Epochs and counts have no halves, which Plotly would tick on a short axis.
  const counted = ends[1] - ends[0] < 8 && ends[1] > 1 && xs.every(Number.isInteger);
  return plot(kind, series, [...data, ...guides], options, {
    legend: { tracegroupgap: 0 },
    ...counted && { xaxis: { dtick: 1 } },
  });
}

/**
 * `plotLines(rows, { x: "epoch", y: "F1", by: "method" })`. Rows that share an x, as seeds do, are
 * drawn as their mean, in a band of one standard deviation.
 */
export function plotLines(rows: Rows, options: PlotOptions): Figure {
  const series = seriesOf(rows, options)
    .map((one) => averaged(one, [...new Set(one.x)].sort((a, b) => a - b), options));
  return pointPlot("Line", series, options);
}

/** `plotPoints(rows, { x: "recall", y: "precision", by: "method" })` draws a point a row. */
export function plotPoints(rows: Rows, options: PlotOptions): Figure {
  return pointPlot("Scatter", seriesOf(rows, options), options);
}

const STRIPES = { shape: "/", solidity: 0.3, fgopacity: 0.35 } as const;

/**
 * `plotBars(rows, { x: "method", y: "F1", digits: 1 })`, where `digits` writes each value on its
 * bar. Rows that share a bar are drawn as their mean, with one standard deviation either way. A
 * series with "the paper" in its name, or from a column named `paper`, is hatched as quoted. Our
 * own runs of the `paper` recipe are not.
 */
export function plotBars(
  rows: Rows,
  options: Omit<PlotOptions, "guides" | "logX"> & { digits?: number; stacked?: boolean },
): Figure {
  const { digits, stacked } = options;
  const xs = [...new Set(rowsOf(rows).map((row) => row[options.x]))];
  const categories = xs.map((x) => x instanceof Markup ? x : titleOf(String(x)));
  const series = seriesOf<unknown>(rows, options).map((one) => (
    { ...averaged(one, xs, options), x: categories, ...one.quoted && { colour: GREY } }
  ));
  // A lone unnamed series is coloured by category, if those are types or methods.
  const byCategory = series.length === 1 && !series[0].name && !series[0].colour;
  // Above a bar, its value would run into the error bar.
  const inside = stacked || series.some(({ error }) => error);
  const data = styled(series).map(({ y, error, quoted, colour, legend }): Trace => {
    const color = byCategory ? categories.map((x) => fixedColour(plainOf(x)) ?? colour) : colour;
    return {
      type: "bar",
      ...legend,
      x: categories.map(sourceOf),
      y,
      marker: { color, ...quoted && { line: { color, width: 1 }, pattern: STRIPES } },
      ...quoted && { textfont: { color: INK } },
      ...error && { error_y: { array: error, color: INK, thickness: 1.2, width: 3 } },
      ...digits !== undefined && {
        text: y.map((value) => Number.isNaN(value) ? "" : formatNumber(value, digits)),
        // Plotly shrinks a value to its bar's width, so thin spaces part it from the next in any font.
        ...series.length > 1 && !stacked && { texttemplate: "\u2009%{text}\u2009" },
        textposition: inside ? "auto" : "outside",
        textangle: 0,
        insidetextanchor: "middle",
        cliponaxis: false,
      },
    };
  });
  const valuesAcross = digits === undefined || stacked ? 0 : xs.length;
  return plot("Bar", series, data, options, {
    barmode: stacked ? "stack" : "group",
    ...series.length > 2 && !stacked && { bargap: 0.12 },
    xaxis: { type: "category" },
    meta: { leastWidth: 70 + valuesAcross * (22 * series.length + 8) },
  });
}
