/** The members of a structure, as labels rule them out. */
import { PALETTE, tint } from "../output/colours.ts";
import { markup } from "../output/markup.ts";
import { chart, markTrace } from "./chart.ts";
import type { Figure } from "./figure.ts";

const COLUMNS = 6;
const ALIVE = { fill: tint(PALETTE[0], 0.35) };
const GONE = { fill: "#f7f7f7", ink: "#c4c4c4" };

/** Every member by name, in a grid. Those not `left`, after the labels `given`, are faded out. */
export function survivorsFigure(
  all: readonly string[],
  left: readonly string[],
  given: string,
): Figure {
  const rows = Math.ceil(all.length / COLUMNS);
  const marks = all.toSorted().map((text, i) => (
    { x: i % COLUMNS, y: Math.floor(i / COLUMNS), text, ...left.includes(text) ? ALIVE : GONE }
  ));
  const title = markup`<b>${left.length} of ${all.length} left</b><br>${given || "No label yet"}`;
  const fates = marks.map(({ text }) => [text, left.includes(text) ? "left" : "ruled out"]);
  return chart([markTrace(marks, { size: 56 }, 13)], { title }, {
    width: 640,
    height: 130 + 64 * rows,
    margin: { l: 24, t: 76 },
    xaxis: { range: [-0.5, COLUMNS - 0.5] },
    yaxis: { range: [rows - 0.5, -0.5] },
    meta: { tables: { Members: [["Member", "Status"], ...fates] }, leastWidth: 480 },
  });
}
