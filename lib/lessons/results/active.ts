/** The stored runs of the `active` experiment. */
import { datasetTitle } from "../../datasets/datasets.ts";
import { sortedBy } from "../../experiments/table.ts";
import {
  type ActiveRow,
  activeRows,
  randomRows,
  rowOrder,
  STRATEGY_TITLES,
} from "../../experiments/active.ts";
import { pairedGap } from "../../experiments/gaps.ts";
import { type DataFrame, table } from "../output/tables.ts";
import { storedRecords, withoutCounts } from "./stored.ts";

const titleOf = ({ strategy, cost }: ActiveRow) =>
  STRATEGY_TITLES[strategy] + (cost === "both" ? ", both limits" : "");

/** The rows of `active.csv` as a danfojs frame. `questions` names the strategy and its limits. */
export async function storedActive(options: { yours?: boolean } = {}): Promise<DataFrame> {
  const rows = activeRows(await storedRecords("active", options));
  return table(rows.map((row) => ({ questions: titleOf(row), ...withoutCounts(row) })));
}

/** For each way to choose questions: its test F1 less that of random ones, with a 95% interval. */
export async function storedChoices(options: { yours?: boolean } = {}) {
  const rows = activeRows(await storedRecords("active", options));
  const chosen = rows.filter(({ f1, strategy }) =>
    f1 !== undefined && !strategy.startsWith("random")
  );
  const lines = Map.groupBy(chosen, (row) => `${row.corpus} ${row.recipe} ${titleOf(row)}`);
  return sortedBy([...lines.values()], ([first]) => rowOrder(first)).flatMap((line) => {
    const gap = pairedGap(line, randomRows(rows, line[0]));
    return gap ? { corpus: datasetTitle(line[0].corpus), questions: titleOf(line[0]), ...gap } : [];
  });
}
