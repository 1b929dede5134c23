/** A slider over figures. It runs in the browser alone, so it works in a saved notebook too. */
import {
  type Figure,
  figure,
  type FigureLayout,
  type FigureSpec,
  type Frame,
  type Trace,
} from "./figure.ts";
import { sourceOf, type Text } from "../output/markup.ts";
import { extent, formatNumber } from "../output/numbers.ts";
import { differences, overlay, SLIDER_PIXELS } from "./frames.ts";

export interface SliderOptions<Step> {
  /** What the slider sets, as in "Temperature". */
  name: Text;
  steps: readonly Step[];
  draw(step: Step, index: number): FigureSpec;
  /** By default a number or string names itself, and other steps count from 1. */
  label?(step: Step, index: number): Text;
  /** The index of the step that shows first, and in the SVG. */
  start?: number;
}

function defaultLabel(step: unknown, index: number): string {
  if (typeof step === "string") return step;
  return formatNumber(typeof step === "number" ? step : index + 1);
}

/** A figure with a slider. It draws every step at once. Axes without a range get one that fits all the steps. */
export function slider<Step>(options: SliderOptions<Step>): Figure {
  const { name, steps, draw, label = defaultLabel, start = 0 } = options;
  if (!(start in steps)) throw new RangeError(`Cannot start at step ${start} of ${steps.length}`);
  const figures = steps.map((step, i) => figure(draw(step, i)));
  const data = padded(figures.map(({ data }) => data.map(withoutEmptyText)));
  const annotations = padded(figures.map(({ layout }) => layout.annotations ?? []));
  const shapes = padded(figures.map(({ layout }) => layout.shapes ?? []));
  const ranges = { xaxis: sharedRange(figures, "x"), yaxis: sharedRange(figures, "y") };
  const specs = figures.map(({ layout }, i) => ({
    data: data[i],
    layout: {
      ...overlay<FigureLayout>(ranges, layout),
      annotations: annotations[i],
      shapes: shapes[i],
    },
  }));
  const frames = (differences(specs) ?? specs.map(() => ({})))
    .map((changes, i): Frame => ({ name: String(i), ...changes as object }));

  const { layout } = specs[start];
  const jump = {
    mode: "immediate",
    frame: { duration: 0, redraw: true },
    transition: { duration: 0 },
  };
  return figure({
    data: data[start],
    frames,
    layout: {
      ...layout,
      height: layout.height! + SLIDER_PIXELS,
      sliders: [{
        active: start,
        pad: { t: layout.xaxis?.side === "top" ? 8 : 56, b: 8 },
        currentvalue: { prefix: `${sourceOf(name)}: ` },
        steps: steps.map((step, i) => ({
          label: sourceOf(label(step, i)),
          method: "animate",
          args: [[String(i)], jump],
        })),
      }],
    },
  });
}

/**
 * Plotly deletes the element of an empty text, and does not bring it back when a later frame has
 * something to write there. A zero-width space keeps it.
 */
function withoutEmptyText(trace: Trace): Trace {
  const text: unknown = Reflect.get(trace, "text");
  if (!Array.isArray(text)) return trace;
  return { ...trace, text: text.map((one) => one === "" ? "\u200b" : one) } as Trace;
}

/** Pads lists to one length. Plotly matches traces, annotations and shapes by position, so every step needs as many. */
function padded<Item>(lists: (readonly Item[])[]): (Item | { visible: false })[][] {
  const length = Math.max(...lists.map((list) => list.length));
  return lists.map((list) => Array.from({ length }, (_, i) => list[i] ?? { visible: false }));
}

/** A range for all the points and unstacked bars on the first x or y axis. */
function sharedRange(figures: FigureSpec[], letter: "x" | "y"): { range?: [number, number] } {
  const { layout } = figures[0];
  const axis = layout[`${letter}axis`];
  const traces = figures.flatMap(({ data }) => data).filter((trace) =>
    (Reflect.get(trace, `${letter}axis`) ?? letter) === letter
  );
  const simple = traces.every(({ type = "scatter" }) => type === "scatter" || type === "bar");
  if (!simple || axis?.autorange || axis?.type === "category" || layout.barmode === "stack") {
    return {};
  }
  const values = traces.flatMap((trace) => {
    const errors = Reflect.get(trace, `error_${letter}`)?.array;
    return Array.from<number>(Reflect.get(trace, letter) ?? []).flatMap((value, i) =>
      errors?.[i] ? [value - errors[i], value + errors[i]] : value
    );
  });
  const startsAtZero = letter === "y" && traces.some(({ type }) => type === "bar");
  const included = startsAtZero ? [0, ...values] : values;
  const [low, high] = extent(axis?.type === "log" ? values.map(Math.log10) : included);
  if (!(low < high)) return {};
  const margin = (high - low) * (letter === "x" ? 0.04 : 0.08);
  return { range: [startsAtZero && low === 0 ? 0 : low - margin, high + margin] };
}
