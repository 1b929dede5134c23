/** The few figures that stand on the front page: the 5-split's micro F1. */
import type { Grid } from "../grid.ts";
import type { Table2Record } from "./record.ts";
import { type Cell, METHOD_TITLES, table2Cells } from "./rows.ts";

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
  const cells = table2Cells(records).filter((cell) =>
    cell.types === 5 && cell.entity_type === "micro" && cell.paper !== undefined
  );
  return new Map(
    ["quick", "fast"].map((name) => [name, cells.filter(({ recipe }) => recipe === name)] as const)
      .filter(([, own]) => own.length === PUBLISHED_METHODS.length),
  );
}

export function headlineGrid(records: readonly Table2Record[]): Grid {
  const columns = [...headlineCells(records)];
  const seeds = (cells: Cell[]) => {
    const counts = [...new Set(cells.map((cell) => cell.seeds))].sort();
    return `${counts.join(" or ")} seed${counts.at(-1) === 1 ? "" : "s"}`;
  };
  return {
    caption: "Test micro F1 on the 5-split of JNLPBA",
    header: [
      "Method",
      "The paper",
      ...columns.map(([name, own]) => `Ours, ${name} (${seeds(own)})`),
    ],
    rows: PUBLISHED_METHODS.map((method, i) => [
      METHOD_TITLES[method],
      columns[0][1][i].paper!.toFixed(2),
      ...columns.map(([, cells]) => cells[i].f1.toFixed(2)),
    ]),
    textColumns: 1,
  };
}
