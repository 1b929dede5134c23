/** The one figure that sums up the reproduction of Table 2. */
import { mean } from "../../base/numbers.ts";
import { where } from "../../experiments/table.ts";
import { METHOD_TITLES, PUBLISHED_METHODS } from "../../experiments/table2/data.ts";
import { headlineRows, paperF1 } from "../../experiments/table2/tables.ts";
import type { Table2Record } from "../../experiments/table2/record.ts";
import type { Figure } from "../figures/figure.ts";
import { plotBars } from "../figures/plots.ts";
import { markup } from "../output/markup.ts";

/** The mean F1 of each published method, under `quick` and `fast` if they have all of those. */
export function headlineScores(records: readonly Table2Record[]) {
  const rows = headlineRows(records);
  return ["quick", "fast"].flatMap((recipe) => {
    const runs = PUBLISHED_METHODS.map((method) => where(rows, { recipe, method }));
    if (runs.some(({ length }) => length === 0)) return [];
    return { recipe, scores: runs.map((own) => mean(own.map(({ f1 }) => f1))) };
  });
}

/** Our 5-split beside the paper's: the figure of the README and of the first notebook. */
export function headlineFigure(records: readonly Table2Record[]): Figure {
  const ours = headlineScores(records);
  const rows = PUBLISHED_METHODS.flatMap((key, i) => {
    const [name, detail] = METHOD_TITLES[key].split(", ");
    const method = detail ? markup`${name},<br>${detail}` : name;
    return [
      { method, whose: "the paper", f1: paperF1(5, key) },
      ...ours.map(({ recipe, scores }) => ({ method, whose: `ours, ${recipe}`, f1: scores[i] })),
    ];
  });
  return plotBars(rows, {
    title: "One tagger from five single-type corpora (JNLPBA)",
    x: "method",
    y: "f1",
    by: "whose",
    xTitle: "Method",
    yTitle: "Test micro F1",
    yRange: [0, 85],
    colours: { "ours, quick": "#9a92d0", "ours, fast": "#332288" },
    digits: 1,
    layout: { xaxis: { tickangle: 0 } },
  });
}
