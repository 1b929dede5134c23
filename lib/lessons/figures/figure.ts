/** Plotly figures in the house theme. */
import type { Data, Layout, LayoutAxis } from "plotly.js-dist-min";
import { host } from "../../base/host.ts";
import { INK, PALETTE } from "../output/colours.ts";
import { axisName, hasAxes, withHover } from "./hover.ts";
import { type Bundle, DISPLAY, type Displayable } from "../output/output.ts";
import { type Description, titlesOf } from "./description.ts";

export type Trace = Data;
export type FigureLayout = Omit<Partial<Layout>, "meta"> & { meta?: Description };

export interface Frame {
  name: string;
  data?: Trace[];
  layout?: FigureLayout;
}

/** Plotly's own format. Its strings are markup, in which `<b>` and `$` have a meaning. */
export interface FigureSpec {
  readonly data: readonly Trace[];
  readonly layout: FigureLayout;
  readonly frames?: readonly Frame[];
}

/** A Plotly figure, which draws itself when it ends a cell. */
export type Figure = FigureSpec & Displayable;

export const PLOTLY_TYPE = "application/vnd.plotly.v1+json";

const AXIS: LayoutAxis = {
  automargin: true,
  ticklabelstandoff: 3,
  gridcolor: "#e8e8e8",
  linecolor: "#999999",
  zerolinecolor: "#bbbbbb",
  title: { standoff: 10 },
};

/** Figures have a white background, since a saved SVG cannot know the page's theme. */
const THEME: FigureLayout = {
  paper_bgcolor: "#ffffff",
  plot_bgcolor: "#ffffff",
  colorway: [...PALETTE],
  font: { family: "Helvetica, Arial, sans-serif", size: 13, color: INK },
  title: { x: 0, xref: "paper", font: { size: 15 } },
  xaxis: AXIS,
  yaxis: AXIS,
};

/** Any Plotly figure. Every visible axis needs a title, unless it `matches` another. */
export function figure({ data, layout, frames }: FigureSpec): Figure {
  requireAxisTitles({ data, layout });
  const spec = {
    data: data.map((trace) => withHover(trace, layout)),
    layout: {
      width: 760,
      height: 400,
      template: { layout: THEME },
      ...layout,
      margin: { l: 64, r: 24, b: 56, t: layout.title?.text ? 52 : 24, ...layout.margin },
    },
    ...(frames && { frames }),
  };
  return {
    ...spec,
    [DISPLAY]: async () => ({ ...await pictureBundle(spec), [PLOTLY_TYPE]: plotlyJson(spec) }),
  };
}

function requireAxisTitles({ data, layout }: FigureSpec): void {
  for (const trace of data) {
    if (trace.type?.endsWith("gl")) {
      throw new RangeError(`Cannot draw a ${trace.type} trace as SVG: use scatter`);
    }
    if (!hasAxes(trace)) continue;
    for (const letter of ["x", "y"]) {
      const name = axisName(trace, letter);
      const axis: LayoutAxis | undefined = Reflect.get(layout, name);
      if (axis?.visible === false || axis?.matches || axis?.title?.text) continue;
      throw new RangeError(`Cannot show an untitled axis: set layout.${name}.title.text`);
    }
  }
}

/** The figure as plain JSON. Rounding to seven significant figures halves the size of a notebook. */
function plotlyJson({ data, layout, frames }: FigureSpec): FigureSpec {
  const shorten = (_key: string, value: unknown) => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    const fraction = typeof value === "number" && !Number.isInteger(value);
    return fraction ? Number(value.toPrecision(7)) : value;
  };
  // "Share chart" would upload the reader's figure to Plotly's servers.
  const modeBarButtonsToRemove = ["select2d", "lasso2d"];
  const config = { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove };
  return JSON.parse(JSON.stringify({ data, layout, frames, config }, shorten));
}

/** The figure as SVG, without a browser. The same figure always gives the same text. */
export async function figureSvg({ data, layout }: FigureSpec): Promise<string> {
  const { drawSvg } = await import("./svg.ts");
  return drawSvg(JSON.stringify(plotlyJson(figure({ data, layout }))));
}

/** The figure as a still picture, or as itself where the host can redraw it. */
export async function pictureBundle(spec: FigureSpec): Promise<Bundle> {
  return {
    ...host.redrawsFigures
      ? { [PLOTLY_TYPE]: plotlyJson(spec) }
      : { "image/svg+xml": await figureSvg(spec) },
    "text/plain": `Figure: ${titlesOf(spec.layout)[0] ?? spec.layout.meta?.summary ?? "untitled"}`,
  };
}
