/** The one figure that sums up the reproduction of Table 2. */
import { mean } from "../../base/numbers.ts";
import { where } from "../../experiments/table.ts";
import { METHOD_TITLES, PUBLISHED_METHODS } from "../../experiments/table2/data.ts";
import { headlineRows, paperF1 } from "../../experiments/table2/tables.ts";
import type { Table2Record } from "../../experiments/table2/record.ts";
import { barChart } from "../figures/charts.ts";
import type { Figure } from "../figures/figure.ts";
import { GREY } from "../output/colours.ts";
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
  return barChart({
    title: "One tagger from five single-type corpora (JNLPBA)",
    x: "Method",
    y: { title: "Test micro F1", range: [0, 85] },
    categories: PUBLISHED_METHODS.map((method) => {
      const [name, detail] = METHOD_TITLES[method].split(", ");
      return detail ? markup`${name},<br>${detail}` : name;
    }),
    series: [
      {
        name: "the paper",
        y: PUBLISHED_METHODS.map((method) => paperF1(5, method)!),
        hatched: true,
        colour: GREY,
      },
      ...headlineScores(records).map(({ recipe, scores }) => ({
        name: `ours, ${recipe}`,
        colour: recipe === "fast" ? "#332288" : "#9a92d0",
        y: scores,
      })),
    ],
    digits: 1,
    layout: { xaxis: { tickangle: 0 } },
  });
}
