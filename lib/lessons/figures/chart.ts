/** The parts that our figures are made of: titles, axes, legends, captions and arrows. */
import type { Annotation, LayoutAxis } from "plotly.js-dist-min";
import { INK, seriesColours } from "../output/colours.ts";
import { sourceOf, type Text } from "../output/markup.ts";
import { type Figure, figure, type FigureLayout, type Trace } from "./figure.ts";
import { overlay } from "./frames.ts";

/** A figure with these titles, under each of `changes` in turn. An untitled axis is hidden. */
export function chart(
  data: readonly Trace[],
  { title, x, y }: { title?: Text; x?: Text; y?: Text },
  layout: FigureLayout,
  ...changes: (FigureLayout | undefined)[]
): Figure {
  const titled = (text: Text) => ({ title: { text: sourceOf(text) } });
  const [xaxis, yaxis] = [x, y].map((text) => text ? titled(text) : { visible: false });
  const layers = [{ xaxis, yaxis, ...title && titled(title) }, ...changes];
  return figure({ data, layout: layers.reduce<FigureLayout>((a, b) => overlay(a, b), layout) });
}

export const LOG_AXIS: LayoutAxis = {
  type: "log",
  nticks: 5,
  tickformat: ",~g",
  minorloglabels: "complete",
};

/** Ticks at 0, 1, 2, …: unlike categories, two of them may have one name, as two tokens may. */
export function namedTicks(names: readonly string[]): LayoutAxis {
  return {
    tickvals: [...names.keys()],
    ticktext: names.map(sourceOf),
    showgrid: false,
    zeroline: false,
    showline: false,
    ticks: "",
  };
}

export interface Named {
  /** The name of a type or a method brings its colour. Unnamed series stay out of the legend. */
  name?: string;
  /** `#rrggbb`. */
  colour?: string;
}

/** Each series with its colour and its entry in the legend. */
export function styled<S extends Named>(series: readonly S[]) {
  const uncoloured = series.filter(({ colour }) => !colour);
  const colours = seriesColours(uncoloured.map(({ name = "" }) => name));
  return series.map((one) => ({
    ...one,
    colour: one.colour ?? colours[uncoloured.indexOf(one)],
    legend: { name: sourceOf(one.name ?? ""), showlegend: one.name !== undefined },
  }));
}

export type Note = Partial<Annotation>;

export function caption(x: number, y: number, text: Text, style?: Note): Note {
  return { x, y, text: sourceOf(text), showarrow: false, ...style };
}

/** An arrow from (ax, ay) to (x, y). */
export function arrow(ax: number, ay: number, x: number, y: number, style?: Note): Note {
  const line = { arrowhead: 2, startarrowhead: 2, arrowwidth: 1.2, arrowcolor: INK };
  return { ax, ay, x, y, axref: "x", ayref: "y", text: "", ...line, ...style };
}

/** A marker, with a text in the colour `ink` written on it. */
interface Mark {
  x: number;
  y: number;
  fill: string;
  text?: string;
  ink?: string;
}

/** Marks as one trace. `marker` has what they share, such as their size. */
export function markTrace(marks: readonly Mark[], marker: object, textSize = 11): Trace {
  return {
    mode: "markers+text",
    x: marks.map(({ x }) => x),
    y: marks.map(({ y }) => y),
    text: marks.map(({ text = "" }) => sourceOf(text)),
    textfont: { size: textSize, color: marks.map(({ ink = INK }) => ink) },
    marker: { color: marks.map(({ fill }) => fill), ...marker },
    hoverinfo: "skip",
    showlegend: false,
    cliponaxis: false,
  };
}

export function requireLength(
  what: string,
  values: ArrayLike<unknown> | undefined,
  length: number,
): void {
  if (values === undefined || values.length === length) return;
  throw new RangeError(`Cannot draw ${values.length} ${what}: expected ${length}`);
}
