/** The few results that stand on the front page: the 5-split's micro F1. */
import type { Grid } from "../grid.ts";
import { paperF1 } from "./published.ts";
import type { Table2Record } from "./record.ts";
import { type Cell, METHOD_TITLES, table2Cells } from "./rows.ts";
import { formatCell } from "./tables.ts";

/** The rows that the paper's table has. */
export const PUBLISHED_METHODS = [
  "concat",
  "propagate",
  "partial",
  "standard-small",
  "standard-all",
] as const;

/** The cells in the order of `PUBLISHED_METHODS`, for `quick` and `fast` if they have them all. */
export function headlineCells(records: readonly Table2Record[]): Map<string, Cell[]> {
  const cells = fiveSplit(records);
  return new Map(
    ["quick", "fast"].map((name) => [name, cells.filter(({ recipe }) => recipe === name)] as const)
      .filter(([, found]) => found.length === PUBLISHED_METHODS.length),
  );
}

function fiveSplit(records: readonly Table2Record[]): Cell[] {
  return table2Cells(records).filter((cell) =>
    cell.types === 5 && cell.entity_type === "micro" && cell.paper !== undefined
  );
}

/** A column for each of `recipes`, and a row for each published method. */
export function headlineGrid(records: readonly Table2Record[], recipes: readonly string[]): Grid {
  const cells = fiveSplit(records);
  const rows = PUBLISHED_METHODS.map((method) => {
    const ours = recipes.map((recipe) => {
      const cell = cells.find((cell) => cell.method === method && cell.recipe === recipe);
      return cell ? `${formatCell(cell)} (${cell.seeds})` : "";
    });
    return [METHOD_TITLES[method], paperF1(5, method)!.toFixed(2), ...ours];
  });
  return {
    caption: "Test micro F1 on the 5-split of JNLPBA, as mean ± standard deviation (seeds)",
    header: ["Method", "The paper", ...recipes.map((name) => `Ours, ${name}`)],
    rows,
    textColumns: 1,
  };
}
