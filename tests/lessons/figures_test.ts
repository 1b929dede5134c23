import assert from "node:assert/strict";
import { decode } from "fast-png";
import type { ScatterData } from "plotly.js-dist-min";
import { tokenGrid } from "../../lib/lessons/figures/grids.ts";
import { histogram } from "../../lib/lessons/figures/histogram.ts";
import { methodColour, seriesColours, typeColour } from "../../lib/lessons/output/colours.ts";
import {
  figure,
  type FigureSpec,
  figureSvg,
  PLOTLY_TYPE,
} from "../../lib/lessons/figures/figure.ts";
import { latticeFigure } from "../../lib/lessons/figures/lattices.ts";
import { DISPLAY } from "../../lib/lessons/output/output.ts";
import { plotBars, plotLines } from "../../lib/lessons/figures/plots.ts";
import { recurrenceFigure } from "../../lib/lessons/figures/recurrence.ts";
import { slider } from "../../lib/lessons/figures/slider.ts";
import { enumeratePaths } from "../../lib/crf/enumeration.ts";
import { iobesLabels, pathOf, plainLabels } from "../../lib/crf/labels.ts";
import { buildLattice } from "../../lib/crf/lattice.ts";
import { partialMask } from "../../lib/crf/masks.ts";
import { testWithPermissions } from "../support.ts";

const axes = { x: "Epoch", y: "F1" };
/** A line for each list of scores, over epochs 1, 2, 3, … */
function curves(lines: Record<string, number[]>, title?: string) {
  const rows = Object.entries(lines).flatMap(([name, scores]) =>
    scores.map((F1, i) => ({ name, Epoch: i + 1, F1 }))
  );
  return plotLines(rows, { ...axes, by: "name", title });
}
const tokens = ["Ada", "visited", "Paris"];
const traces = ({ data }: FigureSpec) => data as ScatterData[];

Deno.test("a visible axis needs a title", () => {
  const { data, layout } = curves({ a: [1] });
  assert.throws(() => figure({ data, layout: { xaxis: layout.xaxis } }), /layout\.yaxis\.title/);
  assert.throws(() => figure({ data: [{ y: [1], xaxis: "x2" }], layout }), /layout\.xaxis2\.title/);
  figure({ data, layout: { xaxis: layout.xaxis, yaxis: { visible: false } } });
});

Deno.test("data of the wrong shape is refused", () => {
  const captions = { title: "Grid", y: "Row", z: "p" };
  assert.throws(() => tokenGrid(tokens, { a: [1] }, captions), /expected 3/);
  const labels = plainLabels(["PER"]);
  assert.throws(
    () => latticeFigure({ labels, tokens, allowed: new Uint8Array(5) }),
    /3 tokens × 2/,
  );
});

Deno.test("types and methods keep their colours, and other series avoid them", () => {
  const colours = seriesColours(["other", "protein", "Standard (all)", "constructor"]);
  assert.deepEqual(colours.slice(1, 3), [typeColour("protein"), methodColour("standard-all")]);
  assert.equal(new Set(colours).size, 4);
  assert.match(typeColour("__proto__"), /^#[\da-f]{6}$/);
});

Deno.test("a histogram counts every value once", () => {
  const counts = (values: number[], bins?: number) =>
    traces(histogram({ x: "x", bins, series: [{ values }] }))[0].y;
  assert.deepEqual(counts([1, 3, 3]), [1, 0, 2]);
  assert.deepEqual(counts([0, 0.4, 0.6, 1], 2), [2, 2]);
  assert.deepEqual(counts([0.5, 0.5]), [2]);
});

Deno.test("a slider's frames hold what changes, and undo each other", () => {
  const { frames, layout } = slider({
    name: "Lines",
    steps: [{ a: [1, 2] }, { a: [1, 100], b: [0, 0] }] as Record<string, number[]>[],
    draw: (lines) => curves(lines),
  });
  const [first, second] = frames!.map(({ data }) => data as ScatterData[]);
  assert.deepEqual([first[0], second[0]], [{ y: [1, 2] }, { y: [1, 100] }]);
  assert.deepEqual([first[1].visible, second[1].visible], [false, null]);
  assert.ok(Number(layout.yaxis?.range?.[1]) > 100);
});

Deno.test("a slider never hands Plotly an empty text, whose element it would lose", () => {
  const labels = plainLabels(["PER", "LOC"]), gold = [1, 0, 2];
  const { data, frames } = slider({
    name: "Types",
    steps: [[], ["LOC"]],
    draw: (types) => latticeFigure({ labels, tokens, allowed: partialMask(labels, gold, types) }),
  });
  const texts = [data, ...frames!.map(({ data }) => data!)].flat()
    .flatMap((trace) => (trace as ScatterData).text ?? []);
  assert.equal(texts.filter((text) => text === "×").length, 4);
  assert.ok(!texts.includes(""));
});

Deno.test("hover text names the series and the axes, and rounds only fractions", () => {
  const [trace] = traces(curves({ a: [1 / 3] }));
  const expected = "<b>%{fullData.name}</b><br>Epoch: %{x:,d}<br>F1: %{y:,.4~r}<extra></extra>";
  assert.equal(trace.hovertemplate, expected);
});

Deno.test("a plot of rows averages repeats, leaves gaps and names a missing column", () => {
  const rows = [["a", 2, 1], ["a", 2, 3], ["a", 1, 5], ["paper", 1, 7]]
    .map(([who, n, f1]) => ({ who, n, f1 }));
  const [ours, theirs] = traces(plotBars(rows, { x: "n", y: "f1", by: "who" }));
  assert.deepEqual([ours.x, ours.y, theirs.y], [["2", "1"], [2, 5], [NaN, 7]]);
  assert.deepEqual(Reflect.get(ours.error_y!, "array"), [Math.SQRT2, 0]);
  const [, line] = traces(plotLines(rows, { x: "n", y: "f1", by: "who" }));
  assert.deepEqual([line.name, line.x, line.y], ["a", [1, 2], [5, 2]]);
  assert.throws(() => plotLines(rows, { x: "n", y: "F1" }), /"F1": the columns are who, n, f1/);
});

Deno.test("a lattice draws the edges of the allowed paths, and no others", () => {
  const labels = iobesLabels(["PER", "LOC"]);
  const allowed = partialMask(labels, pathOf(labels, ["O", "O", "S-LOC"]), ["LOC"]);
  const [x, y] = (["x", "y"] as const).map((key) =>
    traces(latticeFigure({ labels, tokens, allowed }))[0][key] as number[]
  );
  const drawn = x.flatMap((t, i) => i % 3 === 1 ? [`${t} ${y[i - 1]} ${y[i]}`] : []);
  const used = enumeratePaths(labels, 3, allowed).flatMap((path) =>
    path.map((to, t) => `${t} ${path[t - 1] ?? 0} ${to}`)
  );
  assert.deepEqual(new Set(drawn), new Set(used));
});

Deno.test("each step of a recurrence writes out a true sum", () => {
  const labels = plainLabels(["PER", "LOC"]);
  const lattice = buildLattice(labels, 3, (t, from, to) => Math.log(1 + t + 2 * from + to));
  for (const pass of ["forward", "backward"] as const) {
    const { frames } = recurrenceFigure({ lattice, tokens, pass, arithmetic: "sum" });
    const sums = frames!.map(({ layout }) => layout!.title!.text!).filter((title) =>
      title.includes("×")
    );
    assert.equal(sums.length, pass === "forward" ? 9 : 6);
    for (const title of sums) {
      const products = [...title.matchAll(/([\d.]+) × ([\d.]+)/g)].map(([, a, b]) => +a * +b);
      assert.equal(
        products.reduce((a, b) => a + b),
        Number(title.match(/<b>(.*)<\/b>/)![1]),
        title,
      );
    }
  }
});

testWithPermissions(
  "a figure is Plotly JSON with an SVG that repeats, and shows text as typed",
  async () => {
    const title = "<img src=x> $x$ <b>&amp;";
    const chart = curves({ a: [1 / 3, Infinity] }, title);
    const bundle = await chart[DISPLAY]();
    assert.deepEqual(traces(bundle[PLOTLY_TYPE] as FigureSpec)[0].y, [0.3333333, null]);
    assert.equal(bundle["text/plain"], `Figure: ${title}`);
    const map = tokenGrid(["b", "b"], { a: [0, 1] }, { title, y: "Row", z: "p" });
    const [mapSvg, svg] = await Promise.all([figureSvg(map), figureSvg(chart)]);
    assert.equal(svg, bundle["image/svg+xml"]);
    assert.match(mapSvg, /data:image\/png;base64,\w{20}/);
    const { JSDOM } = await import("jsdom");
    const { document } = new JSDOM(svg, { contentType: "image/svg+xml" }).window;
    assert.equal(document.querySelector(".gtitle").textContent, title);
  },
);

testWithPermissions("a heatmap's picture has each cell's colour, and none in a gap", async () => {
  const [red, blue, clear] = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];
  const colorscale: [number, string][] = [[0, "red"], [1, "blue"]];
  const hidden = { visible: false };
  // Plotly paints rectangles, or with "fast" a pixel a cell.
  for (const zsmooth of [false, "fast"] as const) {
    const svg = await figureSvg(figure({
      data: [{ type: "heatmap", z: [[0, null], [1, 0]], colorscale, zsmooth, connectgaps: false }],
      layout: { xaxis: hidden, yaxis: hidden },
    }));
    const { width, height, data } = decode(Uint8Array.fromBase64(svg.match(/base64,([^"]+)/)![1]));
    const corners = [0, width - 1, width * (height - 1), width * height - 1];
    const colours = corners.map((pixel) => [...data.subarray(4 * pixel, 4 * pixel + 4)]);
    assert.deepEqual(colours, [blue, red, red, clear]);
  }
});

Deno.test("a lattice of three types and its slider fit JupyterLab in a window of 720 pixels", () => {
  const labels = iobesLabels(["protein", "DNA", "cell_type"]), NOTEBOOK_PIXELS = 598;
  const draw = (title: string) => latticeFigure({ labels, tokens, title });
  assert.ok(slider({ name: "Mask", steps: ["a", "b"], draw }).layout.height! < NOTEBOOK_PIXELS);
});
