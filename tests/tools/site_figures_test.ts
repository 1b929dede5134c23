import assert from "node:assert/strict";
import { fitFigure } from "../../lib/tools/site/figure_fit.ts";
import { completed, stepsOf } from "../../lib/tools/site/figure_steps.ts";
import { labelOf, tablesOf } from "../../lib/tools/site/figure_text.ts";
import { plainText } from "../../lib/lessons/figures/description.ts";
import { tokenGrid } from "../../lib/lessons/figures/grids.ts";
import { plotBars, plotLines } from "../../lib/lessons/figures/plots.ts";
import { intervalChart } from "../../lib/lessons/figures/intervals.ts";
import { latticeFigure } from "../../lib/lessons/figures/lattices.ts";
import { slider } from "../../lib/lessons/figures/slider.ts";
import { formatGap } from "../../lib/experiments/gaps.ts";
import { plainLabels } from "../../lib/crf/labels.ts";

const saved = (figure: object) => completed(JSON.parse(JSON.stringify(figure)));
const rowsOf = (figure: object) => tablesOf(saved(figure)).map(({ rows }) => rows.slice(1));
const axes = { x: "Epoch", y: "F1" };
const curve = (scores: number[], title?: string) =>
  plotLines(scores.map((F1, i) => ({ Epoch: i + 1, F1 })), { ...axes, title });

Deno.test("a chart's text has its titles and its numbers, and no band", () => {
  const rows = [[1, 9], [1, 11], [2, 30.25], [3, 20]]
    .map(([Epoch, F1]) => ({ Epoch, F1, who: "<A>" }));
  const lines = plotLines(rows, { ...axes, by: "who", title: "R&D" });
  assert.equal(
    labelOf(saved(lines)),
    "R&D. F1 by Epoch. Line chart. <A>: from 10 at 1 to 20 at 3.",
  );
  assert.deepEqual(rowsOf(lines), [[["1", "10"], ["2", "30.25"], ["3", "20"]]]);
  const bars = plotBars(rows, axes);
  assert.match(labelOf(saved(bars)), /lowest 10 at 1, highest 30.25 at 2/);
  assert.deepEqual(rowsOf(bars)[0][0], ["1", "10", "1.414"]);
  const grid = tokenGrid(["c", "d"], { r: [1, 2] }, { title: "Grid", y: "Part", z: "p" });
  assert.deepEqual(tablesOf(saved(grid))[0].rows, [["Part", "c", "d"], ["r", "1.00", "2.00"]]);
  const [long] = tablesOf(saved(curve(Array(1500).fill(1))));
  assert.deepEqual([long.rows.length, long.caption], [1001, "Values (first 1000 of 1500 rows)"]);
});

Deno.test("a reader's plain Plotly figure has a label, its points, and a fit", () => {
  const data = [{ y: [3, 4] }, { type: "pie", values: [1] }];
  const titled = (text: string) => ({ title: { text } });
  const labels = [{}, titled("Mine"), { xaxis: titled("Day"), yaxis: titled("Rain"), meta: ["a"] }]
    .map((layout) => labelOf(saved({ data, layout })));
  assert.deepEqual(labels, ["Figure", "Mine.", "Rain by Day."]);
  assert.deepEqual([rowsOf({ data }), rowsOf({})], [[[["0", "3"], ["1", "4"]]], []]);
  assert.equal(fitFigure([saved({ data })], 358)[0].layout.width, 358);
});

Deno.test("a lattice's text names its nodes and edges, and an interval's its row", () => {
  const labels = plainLabels(["PER"]), tokens = ["Ada", "left"];
  const edges = [0, 1].flatMap((t) =>
    labels.pairs.map(({ from, to }) => 1 + 100 * t + 10 * from + to)
  );
  const lattice = latticeFigure({ labels, tokens, edges, nodes: [[1, 2], [3, 4]] });
  const rows = rowsOf(lattice).flat().map((row) => row.join(" "));
  for (const row of ["PER 2 4", "start O Ada PER 2", "Ada PER left O 111"]) {
    assert.ok(rows.includes(row), row);
  }
  const claim = { name: "5-split", gap: 1, low: 0, high: 2, remark: "holds" };
  const intervals = intervalChart([claim], { title: "Claims", x: "Gap" });
  assert.deepEqual(rowsOf(intervals)[0], [["5-split", formatGap(claim), "holds"]]);
});

Deno.test("each step of a slider is the figure that was drawn for it", () => {
  const draw = (n: number) => curve([n, 2 * n], n === 1 ? "One" : undefined);
  const { name, start, steps } = stepsOf(
    saved(slider({ name: "n", steps: [1, 2, 3], start: 1, draw })),
  )!;
  assert.deepEqual([name, start, steps.map(({ label }) => label)], ["n", 1, ["1", "2", "3"]]);
  steps.forEach(({ spec }, i) => {
    const { data, layout } = saved(draw(i + 1));
    assert.deepEqual(spec.data, data);
    assert.equal(labelOf(spec), labelOf({ data, layout }));
    assert.deepEqual([spec.layout.height, spec.layout.sliders], [layout.height, undefined]);
  });
  assert.equal(
    stepsOf(saved({ layout: { sliders: [{ steps: [{ method: "restyle" }] }] } })),
    undefined,
  );
});

Deno.test("a narrow figure keeps every word of its title, and a wide column changes nothing", () => {
  const title = "A title that is a good deal too long for one line of a telephone's screen";
  const spec = saved(curve([1, 2], title));
  assert.deepEqual(fitFigure([spec], 900), [spec]);
  const { layout } = fitFigure([spec], 358)[0];
  assert.deepEqual([layout.width, plainText(layout.title!.text)], [358, title]);
  assert.equal(layout.title!.text!.split("<br>").length, 2);
});
