/** Ning et al.'s experiment in pictures: what a budget buys, what it corrects, and what it earns. */
import type { LayoutAxis, ScatterData } from "plotly.js-dist-min";
import {
  type Labelling,
  type PartialLabelling,
  type Question,
  UNKNOWN,
} from "../../espa/annotation.ts";
import { RELATIONS } from "../../espa/constraints.ts";
import { estimate } from "../../scoring/bootstrap.ts";
import { GREY, INK, PALETTE } from "../output/colours.ts";
import { markup } from "../output/markup.ts";
import { extent, tally } from "../output/numbers.ts";
import { type Rows, rowsOf } from "../output/tables.ts";
import { arrow, caption, chart, markTrace } from "./chart.ts";
import { type Figure, figure } from "./figure.ts";
import { overlay } from "./frames.ts";
import { plotLines } from "./plots.ts";
import { slider } from "./slider.ts";

const [BLUE, ORANGE, GREEN, , VERMILION] = PALETTE;

/** By annotation scheme. The curve of ESPA's lead over a scheme has that scheme's colour. */
const SCHEME_COLOURS = new Map<string, string>([
  ["espa", BLUE],
  ["complete", ORANGE],
  ["complete-drop-empty", GREEN],
]);

/** The labels that each of two queues of questions buys, with a slider for the budget. */
export function poolFigure(queues: { Complete: Question[]; ESPA: Question[] }): Figure {
  const all = queues.Complete;
  const most = (key: keyof Question) => Math.max(...all.map((q) => q[key]));
  const axis = (domain: [number, number]): LayoutAxis => (
    { domain, range: [0.3, most("variable") + 1.7], showgrid: false, dtick: 1 }
  );
  function draw(budget: number): Figure {
    const bought = Math.round(budget / 100 * all.length);
    const data = [all, queues.ESPA].map((queue, side) => {
      const colour = side ? BLUE : ORANGE;
      const marks = queue.map(({ variable, structure }, i) => (
        { x: variable + 1, y: structure + 1, fill: i < bought ? colour : GREY }
      ));
      const symbol = queue.map((_, i) => i < bought ? "square" : "square-open");
      return { ...markTrace(marks, { size: 15, symbol }), xaxis: side ? "x2" : "x" };
    });
    const tables = Object.entries(queues).map(([name, queue]) => {
      const counts = tally(queue.slice(0, bought).map(({ structure }) => structure + 1));
      return [name, [["Structure", "Labels bought"], ...counts]];
    });
    const title = `${bought} of ${all.length} labels bought (filled squares)`;
    return chart(data, { title, x: "Variable, under Complete", y: "Structure" }, {
      xaxis: axis([0, 0.47]),
      xaxis2: { ...axis([0.53, 1]), title: { text: "Variable, under ESPA" } },
      yaxis: { range: [most("structure") + 1.7, 0.3], dtick: 1, showgrid: false },
      meta: { tables: Object.fromEntries(tables), leastWidth: 620 },
    });
  }
  return slider({ name: "Budget (%)", steps: [10, 30, 50, 70, 90, 100], start: 1, draw });
}

/**
 * Three events that truly come in the order given, once for each answer. An answer labels the pairs
 * (0, 1), (1, 2) and (0, 2), and each arrow points from what it takes to be earlier to later.
 */
export function eventTriangles(
  events: readonly string[],
  answers: Record<string, { labels: Labelling; known?: PartialLabelling }>,
): Figure {
  const PANEL = 3.4;
  const rows = [["Answer", "Event", "Relation", "Other event", "Status"]];
  const annotations = Object.entries(answers).flatMap(([title, { labels, known }], panel) => {
    const corners = events.map((_, e) => [PANEL * panel + e, e === 1 ? 1 : 0] as const);
    const sides = [[0, 1], [1, 2], [0, 2]].flatMap((pair, j) => {
      const relation = RELATIONS[labels[j]];
      const correct = relation === "BEFORE";
      const directed = correct || relation === "AFTER";
      let [status, color]: string[] = [directed ? "wrong" : relation, VERMILION];
      if (correct) [status, color] = ["correct", GREEN];
      if (known && known[j] !== UNKNOWN) [status, color] = ["known", INK];
      rows.push([title, events[pair[0]], relation, events[pair[1]], status]);

      const [from, to] = (correct ? pair : pair.toReversed()).map((e) => corners[e]);
      const standoff = j === 2 ? 32 : 16;
      const line = { arrowhead: directed ? 2 : 0, arrowwidth: 2, arrowcolor: color };
      const x = (from[0] + to[0]) / 2 + [-0.48, 0.48, 0][j];
      return [
        arrow(...from, ...to, { ...line, standoff, startstandoff: standoff }),
        caption(x, j === 2 ? -0.14 : 0.55, status, { font: { color } }),
      ];
    });
    const names = events.map((name, e) => caption(...corners[e], name));
    return [caption(corners[1][0], 1.4, markup`<b>${title}</b>`), ...names, ...sides];
  });
  return chart([], {}, {
    height: 260,
    margin: { l: 10, r: 10, t: 10, b: 10 },
    annotations,
    xaxis: { range: [-0.6, PANEL * Object.keys(answers).length - 0.8] },
    yaxis: { range: [-0.35, 1.6] },
    meta: {
      summary: "The order of three events, as a triangle of arrows for each answer.",
      tables: { Arrows: rows },
      leastWidth: 560,
    },
  });
}

export interface BudgetCurveOptions {
  y: string;
  yTitle: string;
  /** The column that names the curves. */
  by: string;
  title: string;
}

/**
 * The mean of column `y` against `budget`, in a band of its 95% interval over the rows that share
 * a budget. A column named `lead` is ESPA's lead over a rival, and the figure says so.
 */
export function budgetCurves(frame: Rows, options: BudgetCurveOptions): Figure {
  const { y, by } = options;
  const rows = rowsOf(frame).filter((row) => Number.isFinite(row[y]));
  if (rows.length === 0) throw new RangeError(`Cannot plot "${y}": no row has a number there`);
  const curveOf = (name: unknown) => by === "rival" ? `espa minus ${name}` : `${name}`;
  const colours = [...new Set(rows.map((row) => String(row[by])))].map((
    name,
    i,
  ) => [curveOf(name), SCHEME_COLOURS.get(name) ?? [...PALETTE.slice(3), INK][i % 4]]);
  const { data, layout } = plotLines(rows.map((row) => ({ ...row, [by]: curveOf(row[by]) })), {
    ...options,
    x: "budget",
    xTitle: "Budget (% of the pool's labels)",
    colours: Object.fromEntries(colours),
    spread: (values) => estimate(values).margin,
    // Wide enough for any tick, so that the curves stay put from one step of a slider to the next.
    layout: { margin: { l: 84 } },
  });
  const lead = y === "lead";
  const heights = data.flatMap((trace) => (trace as ScatterData).y as number[]);
  const [low, high] = extent(lead ? [0, ...heights] : heights);
  const room = 0.12 * (high - low);
  const onPaper = { xref: "paper", yref: "paper", font: { color: GREY } } as const;
  const changes = {
    yaxis: {
      range: [low - room, high + room],
      ...lead && { zerolinecolor: INK, zerolinewidth: 1.5 },
    },
    annotations: !lead ? [] : [
      caption(0.5, 1, "↑ ESPA is ahead", { ...onPaper, yanchor: "top" }),
      caption(0.5, 0, "↓ its rival is ahead", { ...onPaper, yanchor: "bottom" }),
    ],
  };
  return figure({ data, layout: overlay(layout, changes) });
}
