/** A figure laid out anew for a column narrower than the one that it was drawn for. */
import type { ScatterData } from "plotly.js-dist-min";
import { plainText } from "../../lessons/figures/description.ts";
import { overlay } from "../../lessons/figures/frames.ts";
import type { SavedFigure } from "./figure_steps.ts";

/** Below this width a legend no longer fits beside the plot. */
const NARROW = 600;
/** No figure is laid out narrower than this, whatever it states. */
const LEAST_WIDTH = 312;
/** The width of a character of Plotly's text, and the height of a line, in pixels, rounded up. */
const CHARACTER = 7;
const LINE = 19;
/** How many times as tall a row becomes when its labels stand above it. */
const ROW_STRETCH = 2.3;

/** The size of a figure's ordinary text. Smaller text cannot be read from the back of a room. */
const LEAST_ON_SLIDES = 13;

export function enlargeSmallText(spec: SavedFigure): SavedFigure {
  const enlarge = (key: string, value: { size?: number }) =>
    /font$/.test(key) && value?.size! < LEAST_ON_SLIDES
      ? { ...value, size: LEAST_ON_SLIDES }
      : value;
  return JSON.parse(JSON.stringify(spec), enlarge);
}

/** Breaks Plotly's markup between words. */
function wrapped(text: string | undefined, pixels: number): string[] {
  const lines: string[] = [];
  for (const paragraph of text?.split("<br>") ?? []) {
    lines.push("");
    for (const word of paragraph.split(/ (?![^<]*>)/)) {
      const longer = `${lines.at(-1)} ${word}`.trim();
      if (lines.at(-1) && plainText(longer).length * CHARACTER > pixels) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
  }
  return lines;
}

/** The rows of a legend that runs across. Plotly gives its entries equal columns once they wrap. */
function legendRows({ data, layout }: SavedFigure, width: number): number {
  const names = (data as ScatterData[]).filter(({ name, showlegend }) =>
    name && showlegend !== false
  )
    .map(({ name }) => 50 + CHARACTER * plainText(name).length);
  if (layout.showlegend === false || !names.length) return 0;
  return Math.ceil(names.length / Math.max(1, Math.floor(width / Math.max(...names))));
}

function narrowed(
  spec: SavedFigure,
  width: number,
  titleLines: number,
  legend: number,
): SavedFigure {
  const { title, xaxis, height, margin: { t = 52, b = 56, r = 0 } = {}, meta } = spec.layout;
  const lifts = meta?.lifts;
  // A wide right margin holds the names of lines, unless its labels move above their rows.
  const right = r > 40 && !lifts ? r : 12;
  const heading = wrapped(title?.text, width - 8);
  const xTitle = wrapped(xaxis?.title?.text, width - 80 - right);
  const top = 16 + LINE * titleLines + (xaxis?.side === "top" ? 48 : 0);
  const plot = (height! - t - b) * (lifts ? ROW_STRETCH : 1);
  const below = LINE * (Math.max(0, xTitle.length - 1) + (legend && legend + 1));
  const annotations = lifts?.map((yshift, i) => {
    const text = wrapped(spec.layout.annotations![i].text, width - 40).join("<br>");
    return { text, x: 0, xshift: 0, yshift, align: "left", font: { size: 12 } };
  });
  return overlay(spec, {
    layout: {
      width,
      height: top + plot + b + below,
      margin: { l: 8, r: right, t: top },
      title: {
        text: heading.join("<br>"),
        font: { size: 13.5 },
        xref: "container",
        x: 0.01,
        // Plotly hangs one line by its top, and several by the first one's baseline.
        y: 1,
        yanchor: "top",
        pad: { t: heading.length > 1 ? 20 : 10 },
      },
      xaxis: { title: { text: xTitle.join("<br>"), font: { size: 13 } }, tickfont: { size: 11.5 } },
      yaxis: { automargin: true, title: { font: { size: 13 } }, tickfont: { size: 11.5 } },
      legend: {
        orientation: "h",
        font: { size: 12 },
        maxheight: 0.6,
        xref: "container",
        x: 0,
        xanchor: "left",
        yref: "container",
        y: 0,
        yanchor: "bottom",
      },
      annotations,
    },
  });
}

/**
 * The steps of one figure for a column of `room` pixels, all with one width and the same room for
 * titles. That width is more than `room` where the figure can only be shown smaller.
 */
export function fitFigure(steps: readonly SavedFigure[], room: number): SavedFigure[] {
  const most = (measure: (spec: SavedFigure) => number) => Math.max(...steps.map(measure));
  const full = steps[0].layout.width!;
  const least = most(({ layout }) => layout.meta?.leastWidth ?? 0);
  const width = Math.floor(Math.max(room, least, LEAST_WIDTH));
  // A figure that is only a little too wide keeps its layout, and is scaled down.
  if (width >= full || room >= NARROW) return [...steps];
  const titleLines = most(({ layout }) => wrapped(layout.title?.text, width - 8).length);
  const legend = most((spec) => legendRows(spec, width));
  return steps.map((spec) => narrowed(spec, width, titleLines, legend));
}
