/** Real taggers between the bounds of Theorem 1. */
import { GREY, methodColour, translucent } from "../output/colours.ts";
import { markup, sourceOf } from "../output/markup.ts";
import { caption, chart } from "./chart.ts";
import { plainText } from "./description.ts";
import type { Figure, Trace } from "./figure.ts";
import { plotPoints } from "./plots.ts";

/** One tagger's E_all, with the mean, the largest and the sum of its partial error rates. */
export interface ErrorBounds {
  readonly method: string;
  readonly lower: number;
  readonly sharper: number;
  readonly all: number;
  readonly upper: number;
}

const ALLOWED = translucent(GREY, 0.14);

/** One run, a row an epoch: E_all as a line inside the band that the theorem allows. */
export function boundsBand(epochs: readonly ErrorBounds[], title: string): Figure {
  const x = epochs.map((_, i) => i + 1);
  const last = epochs.at(-1)!;
  const lines = [
    ["lower", "lower bound: the mean", {}],
    ["upper", "upper bound: the sum", { fill: "tonexty", fillcolor: ALLOWED }],
    ["sharper", "sharper bound: the largest", { line: { color: GREY, dash: "dot" } }],
    ["all", markup`<b>E<sub>all</sub>, the true error</b>`, {
      mode: "lines+markers",
      line: { color: methodColour(last.method) },
    }],
  ] as const;
  const data = lines.map(([key, name, style]): Trace => {
    const y = epochs.map((one) => one[key]);
    return { name: sourceOf(name), x, y, mode: "lines", line: { color: GREY }, ...style };
  });
  const ends = lines.map(([key, name]) => `${plainText(sourceOf(name))} ${last[key].toFixed(2)}`);
  return chart(data, { title, x: "Epoch", y: "Share of devel sentences" }, {
    showlegend: false,
    margin: { r: 180 },
    xaxis: { range: [0.9, x.length + 0.1], dtick: Math.ceil(x.length / 15) },
    yaxis: { range: [0, Math.max(1, ...epochs.map(({ upper }) => 1.08 * upper))] },
    // Each line is named where it ends.
    annotations: lines.map(([key, name]) =>
      caption(1, last[key], name, { xref: "paper", xanchor: "left" })
    ),
    meta: { summary: `Line chart. At the last epoch, ${ends.join("; ")}.`, leastWidth: 480 },
  });
}

/** A point a tagger, in the wedge where the theorem lets it lie if there are N type sets. */
export function boundsWedge(taggers: readonly ErrorBounds[], N: number, title: string): Figure {
  const reach = 1.1 * Math.max(1, ...taggers.map(({ upper }) => upper));
  const path = `M0,0 L1,1 L${reach},1 L${reach},${reach / N} Z`;
  const right = { xanchor: "right" } as const;
  return plotPoints(taggers, {
    title,
    x: "upper",
    y: "all",
    by: "method",
    xTitle: "What you can measure: the upper bound",
    yTitle: markup`What you want to know: E<sub>all</sub>`,
    yRange: [0, 1],
    layout: {
      xaxis: { range: [0, reach] },
      shapes: [{ type: "path", path, fillcolor: ALLOWED, line: { width: 0 }, layer: "below" }],
      annotations: [
        caption(0.68, 0.72, "m = 1: errors never overlap", right),
        caption(reach, 0.55 * reach / N, `m = ${N}: all types fail together`, right),
        caption(reach - 0.02, 1.25 * reach / N, "The theorem allows all the grey", right),
      ],
      meta: { leastWidth: 480 },
    },
  });
}
