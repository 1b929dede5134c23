import { headlineCells, PUBLISHED_METHODS } from "../runs/table2/headline.ts";
import type { Table2Record } from "../runs/table2/record.ts";
import { METHOD_TITLES } from "../runs/table2/rows.ts";
import { barChart } from "./charts.ts";
import { GREY } from "./colours.ts";
import type { Figure } from "./figure.ts";
import { markup } from "./markup.ts";

/** Our 5-split beside the paper's: the figure of the README and of the first notebook. */
export function headlineFigure(records: readonly Table2Record[]): Figure {
  const columns = [...headlineCells(records)];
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
        y: columns[0][1].map(({ paper }) => paper!),
        hatched: true,
        colour: GREY,
      },
      ...columns.map(([name, cells]) => ({
        name: `ours, ${name}`,
        colour: name === "fast" ? "#332288" : "#9a92d0",
        y: cells.map(({ f1 }) => f1),
      })),
    ],
    digits: 1,
    layout: { xaxis: { tickangle: 0 } },
  });
}
