/** Gaps and their intervals, a row each, with what is needed to judge them written beside. */
import { formatGap } from "../../experiments/gaps.ts";
import type { Gap, Region } from "../../scoring/verdict.ts";
import { GREY, INK, PALETTE, translucent } from "../output/colours.ts";
import { caption, chart } from "./chart.ts";
import type { Figure, Trace } from "./figure.ts";
import { markup, type Text } from "../output/markup.ts";
import { extent } from "../output/numbers.ts";

/** One row of an `intervalChart`. */
export interface IntervalRow extends Gap {
  name: string;
  /** A heading, which neighbouring rows share. */
  group?: string;
  /** The paper's figure for the same gap. */
  published?: number;
  /** The gaps that would bear the claim out. */
  region?: Region;
  /** Where the gap of a single run may fall. */
  oneRun?: Gap;
  /** Written to the right, as a verdict is. By default, the gap and its interval. */
  remark?: string;
}

const [BLUE, , GREEN, , VERMILION] = PALETTE;
const WIDTH = 760;
const ROW_PIXELS = 25;

/** Each row's gap as a dot on its 95% interval, against a line at zero. `x` titles the axis. */
export function intervalChart(
  rows: readonly IntervalRow[],
  { title, x }: { title: string; x: string },
): Figure {
  let line = 0;
  const placed = rows.map((row, i) => {
    const opens = row.group !== undefined && row.group !== rows[i - 1]?.group;
    line += opens ? 2.3 : 1; // A row that opens a group has the heading above it.
    return { ...row, remark: row.remark ?? formatGap(row), opens, y: line };
  });
  type Placed = typeof placed[number];
  const [least, most] = extent([
    0,
    ...rows.flatMap(({ low, high, published = NaN, oneRun, region = [] }) =>
      [low, high, published, oneRun?.low ?? NaN, oneRun?.high ?? NaN].concat(region)
    ),
  ]);
  const left = least - 0.06 * (most - least);
  const right = most + 0.06 * (most - least);

  /** A line across each row that has `ends`. */
  function strokes(name: string, style: object, ends: (row: Placed) => number[] | undefined) {
    const drawn = placed.filter(ends);
    const trace = {
      mode: "lines",
      name,
      hoverinfo: "skip",
      line: style,
      x: drawn.flatMap((row) => [...ends(row)!, null]),
      y: drawn.flatMap(({ y }) => [y, y, null]),
    };
    return drawn.length > 0 ? [trace as Trace] : [];
  }
  const withPaper = placed.filter(({ published }) => published !== undefined);
  const data = [
    ...strokes(
      "what the claim needs",
      { color: translucent(GREEN, 0.16), width: ROW_PIXELS },
      ({ region }) => region && [Math.max(left, region[0]), Math.min(right, region[1])],
    ),
    ...strokes(
      "where one run may fall",
      { color: BLUE, width: 1 },
      ({ oneRun }) => oneRun && [oneRun.low, oneRun.high],
    ),
    ...strokes("our 95% interval", { color: BLUE, width: 4 }, ({ low, high }) => [low, high]),
    {
      mode: "markers",
      showlegend: false,
      x: placed.map(({ gap }) => gap),
      y: placed.map(({ y }) => y),
      marker: { color: BLUE, size: 10, line: { color: "#ffffff", width: 1 } },
      text: placed.map(formatGap),
      hovertemplate: "Ours: %{text}<extra></extra>",
    },
    ...withPaper.length === 0 ? [] : [{
      mode: "markers",
      name: "published",
      x: withPaper.map(({ published }) => published),
      y: withPaper.map(({ y }) => y),
      marker: { color: VERMILION, size: 10, symbol: "diamond" },
      hovertemplate: "Published: %{x:+.2f}<extra></extra>",
    }],
  ] as Trace[];

  const widthOf = (texts: string[]) => 30 + 6.6 * Math.max(...texts.map(({ length }) => length));
  const nameWidth = widthOf(rows.map(({ name }) => name));
  const remarkWidth = widthOf(placed.map(({ remark }) => remark));
  const label = (text: Text, x: number, y: number, xshift: number) =>
    caption(x, y, text, { xshift, xref: "paper", xanchor: "left" });
  // On a narrow screen a name stands above its remark, and that above its interval.
  const labels = placed.flatMap(({ name, remark, group = "", opens, y }) => {
    const heading = label(markup`<b>${group}</b>`, 0, y - 1, 8 - nameWidth);
    return [
      { note: label(name, 0, y, 18 - nameWidth), lift: 29 },
      { note: label(remark, 1, y, 8), lift: 14 },
      ...opens ? [{ note: { ...heading, bgcolor: "#ffffff" }, lift: 0 }] : [],
    ];
  });
  const inWords = rows.map((row) => [
    row.group ? `${row.group}: ${row.name}` : row.name,
    formatGap(row),
    row.oneRun ? formatGap(row.oneRun) : "",
    row.published ?? "",
    row.remark ?? "",
  ]);
  const top = placed[0].y - (placed[0].opens ? 1.6 : 0.7);
  const bottom = line + 0.7;
  const margin = { l: nameWidth, r: remarkWidth, t: 74, b: 56 };
  // The legend starts over the names, since the plot alone is too narrow for it.
  const legendX = (4 - nameWidth) / (WIDTH - nameWidth - remarkWidth);
  return chart(data, { title, x }, {
    title: { xref: "container", x: 0.012, y: 1, pad: { t: 14 } },
    height: margin.t + margin.b + ROW_PIXELS * (bottom - top),
    width: WIDTH,
    margin,
    annotations: labels.map(({ note }) => note),
    showlegend: true,
    legend: {
      orientation: "h",
      x: legendX,
      xanchor: "left",
      y: 1,
      yanchor: "bottom",
      font: { size: 12, color: INK },
      itemclick: false,
      itemdoubleclick: false,
    },
    xaxis: { range: [left, right], zerolinecolor: GREY },
    yaxis: { range: [bottom, top], fixedrange: true },
    meta: {
      summary: "A gap and its 95% interval for each row.",
      tables: { Gaps: [["Row", "Gap", "One run", "Published", "Remark"], ...inWords] },
      lifts: labels.map(({ lift }) => lift),
    },
  });
}
