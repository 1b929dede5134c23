/** A tagger's marginal probabilities, which show the doubt that its best path hides. */
import { sum } from "../../base/numbers.ts";
import { marginals } from "../../crf/inference.ts";
import type { Lattice } from "../../crf/lattice.ts";
import { GREY, INK, PALETTE, tint, typeColour } from "../output/colours.ts";
import { sourceOf } from "../output/markup.ts";
import { chart, LOG_AXIS, namedTicks } from "./chart.ts";
import type { Figure, Trace } from "./figure.ts";
import { histogram } from "./histogram.ts";

/** A bar over each token, shared out among the types by their marginal probabilities. */
export function beliefBars(tokens: readonly string[], lattice: Lattice): Figure {
  const { typeOf } = lattice.labels;
  const types = [...new Set(typeOf.filter(Boolean)), undefined]; // `O` has no type, and comes last.
  const names = types.map((type) => type ?? "no entity");
  const shares = marginals(lattice).map((row) =>
    types.map((type) => 100 * sum([...row].filter((_, label) => typeOf[label] === type)))
  );
  const data = types.map((type, i): Trace => ({
    type: "bar",
    name: sourceOf(names[i]),
    y: shares.map((row) => row[i]),
    textangle: 0,
    textposition: "inside",
    insidetextanchor: "middle",
    text: shares.map((row) => type && row[i] >= 8 ? `${Math.round(row[i])}%` : ""),
    marker: { color: type ? typeColour(type) : tint(GREY, 0.2) },
    hovertemplate: "%{fullData.name}: %{y:.1f}%<extra></extra>",
  }));
  const title = "What is each token part of? A bar of two colours is a doubt";
  const y = "Probability (%)";
  const rows = tokens.map((token, t) => [token, ...shares[t].map((share) => share.toFixed(1))]);
  return chart(data, { title, x: "Token", y }, {
    barmode: "stack",
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1, yanchor: "bottom" },
    margin: { t: 80 },
    xaxis: namedTicks(tokens),
    yaxis: { range: [0, 100] },
    meta: { tables: { [y]: [["Token", ...names], ...rows] } },
  });
}

/** How the probability of being in an entity is spread, for tokens that are and that are not. */
export function beliefHistogram(
  title: string,
  beliefs: readonly { inEntity: boolean; p: number }[],
  guides: Readonly<Record<string, number>> = {},
): Figure {
  const of = (truth: boolean) => beliefs.filter((b) => b.inEntity === truth).map(({ p }) => p);
  const reach = Math.max(...Object.values(guides), ...beliefs.map(({ p }) => p));
  return histogram({
    title,
    x: "Probability of being in an entity",
    y: "Tokens (log scale)",
    series: [
      { name: "truly outside", colour: GREY, values: of(false) },
      { name: "truly in an entity", colour: PALETTE[0], values: of(true) },
    ],
    layout: {
      xaxis: { range: [0, Math.min(1, reach + 0.1)] },
      yaxis: LOG_AXIS,
      shapes: Object.entries(guides).map(([text, x]) => ({
        type: "line",
        x0: x,
        x1: x,
        yref: "paper",
        y0: 0,
        y1: 1,
        line: { color: INK, dash: "dot", width: 1 },
        label: { text, textposition: "end", textangle: 0, xanchor: "left", yanchor: "top" },
      })),
    },
  });
}
