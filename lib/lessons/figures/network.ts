/** Diagrams of the tagger's network. */
import type { Shape } from "plotly.js-dist-min";
import { GREY, PALETTE, translucent } from "../output/colours.ts";
import { markup } from "../output/markup.ts";
import { arrow, caption, chart } from "./chart.ts";
import type { Figure } from "./figure.ts";

const [, ORANGE, GREEN, , , SKY] = PALETTE;

function box(x: number, y: number, halfWidth: number, text: string, colour: string) {
  return {
    type: "rect",
    x0: x - halfWidth,
    x1: x + halfWidth,
    y0: y - 0.25,
    y1: y + 0.25,
    line: { color: colour, width: 1.5 },
    fillcolor: translucent(colour, 0.15),
    label: { text, font: { size: 12 } },
  } as Partial<Shape>;
}

const LEFT = { xanchor: "left" } as const;
const MARGIN = { l: 8, r: 8, b: 8 };

/** The paper's network over a few tokens, with the size of each layer at the left. */
export function networkFigure(tokens: readonly string[]): Figure {
  const sizes = [
    "token",
    markup`200 + 128<br>numbers`,
    "100 numbers",
    "100 numbers",
    "141 label pairs",
  ];
  const boxes = tokens.flatMap((_, t) => [
    box(t - 0.22, 1, 0.2, "word", SKY),
    box(t + 0.22, 1, 0.2, "spelling", SKY),
    box(t, 2, 0.32, "context 1", GREEN),
    box(t, 3, 0.32, `context 2: <b>x</b><sub>${t + 1}</sub>`, GREEN),
    box(t, 4, 0.32, "log φ", GREY),
  ]);
  const marks = tokens.flatMap((token, t) => [
    caption(t, 0, markup`<b>${token}</b>`),
    ...[-0.22, 0.22].flatMap((side) => [
      arrow(t + side / 3, 0.18, t + side, 0.75),
      arrow(t + side, 1.25, t + side / 3, 1.75),
    ]),
    ...[2, 3].map((y) => arrow(t, y + 0.25, t, y + 0.75)),
    ...t === 0
      ? []
      : [2, 3].map((y) => arrow(t - 0.68, y, t - 0.32, y, { arrowside: "end+start" })),
  ]);
  return chart([], { title: "The network, from tokens (bottom) to log potentials (top)" }, {
    xaxis: { range: [-1.25, tokens.length - 0.5] },
    yaxis: { range: [-0.3, 4.4] },
    margin: MARGIN,
    shapes: boxes,
    annotations: [...sizes.map((text, y) => caption(-1.25, y, text, LEFT)), ...marks],
    meta: {
      summary: "Each token's word and spelling, 200 + 128 numbers, pass through two layers of " +
        "context, of 100 numbers each, to the log potentials of 141 label pairs.",
      leastWidth: 620,
    },
  });
}

/** One step of an LSTM: a memory that passes three gates. */
export function lstmFigure(): Figure {
  const gates = ["<b>keep</b> how much?", "<b>write</b> how much?", "<b>reveal</b> how much?"];
  const reader = "the input <b>v</b><sub>t</sub>, and the last output <b>h</b><sub>t−1</sub>";
  const shapes = [
    box(3, 0, 2.3, reader, SKY),
    ...[1.25, 2.45, 4.75].map((x, i) => box(x, 1, 0.55, gates[i], ORANGE)),
    box(3.6, 1, 0.5, "write what?", GREY),
    ...[[1.25, 3], [3, 2], [4.75, 2]].map(([x, y]) => box(x, y, 0.15, "×", GREEN)),
    box(3, 3, 0.15, "+", GREEN),
  ];
  const annotations = [
    caption(0.3, 3, markup`memory<br><b>c</b><sub>t−1</sub>`),
    caption(5.9, 3, markup`memory<br><b>c</b><sub>t</sub>`),
    caption(5.9, 2, markup`output<br><b>h</b><sub>t</sub>`),
    caption(4.8, 2.65, "tanh", LEFT),
    ...[1.25, 2.45, 3.6, 4.75].map((x) => arrow(x, 0.25, x, 0.75)),
    ...[[0.6, 1.1], [1.4, 2.85], [3.15, 5.6]].map(([from, to]) => arrow(from, 3, to, 3)),
    arrow(1.25, 1.25, 1.25, 2.75),
    arrow(2.45, 1.25, 2.92, 1.75),
    arrow(3.6, 1.25, 3.08, 1.75),
    arrow(3, 2.25, 3, 2.75),
    arrow(4.75, 1.25, 4.75, 1.75),
    arrow(4.75, 3, 4.75, 2.25),
    arrow(4.9, 2, 5.6, 2),
  ];
  return chart([], { title: "One step of an LSTM" }, {
    xaxis: { range: [-0.1, 6.3] },
    yaxis: { range: [-0.4, 3.5] },
    margin: MARGIN,
    shapes,
    annotations,
    meta: {
      summary: "The input and the last output set three gates: how much of the memory to keep, " +
        "how much to write to it, and how much of it to reveal as the output.",
      leastWidth: 700,
    },
  });
}
