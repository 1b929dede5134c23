/** Our Table 2, and the reader's, beside the paper's. */
import { datasetTitle } from "../../datasets/datasets.ts";
import type { Table2Record } from "../../experiments/table2/record.ts";
import { METHOD_TITLES } from "../../experiments/table2/data.ts";
import { table2Cells } from "../../experiments/table2/tables.ts";
import type { Figure } from "../figures/figure.ts";
import { note } from "../output/notes.ts";
import type { Displayable } from "../output/output.ts";
import { plotPoints } from "../figures/plots.ts";
import { type DataFrame, table } from "../output/tables.ts";
import { requireKnown } from "./stored.ts";

function cellsOf(records: readonly Table2Record[], recipe: string) {
  const all = table2Cells(records);
  requireKnown("recipe", recipe, all.map((cell) => cell.recipe));
  return all.filter((cell) => cell.recipe === recipe);
}

/** One corpus's mean test F1 under `recipe`, laid out as the paper's Table 2. */
export function asTable2(
  records: readonly Table2Record[],
  recipe: string,
  whose = "Our",
): DataFrame & Displayable {
  const cells = cellsOf(records, recipe);
  const { corpus } = cells[0];
  const types = [...new Set(cells.map((cell) => cell.entity_type))].filter((t) => t !== "micro");
  const lines = Map.groupBy(cells, ({ types, method }) => `${types} ${method}`);
  const rows = [...lines.values()].map((line) => {
    const at = (type: string) => line.find((cell) => cell.entity_type === type);
    const { method, seeds } = line[0];
    const { f1, paper } = at("micro") ?? {};
    return {
      N: line[0].types,
      method: METHOD_TITLES[method],
      seeds,
      // A user's type may have the name of another column.
      ...Object.fromEntries(types.map((type) => [`${type} `, at(type)?.f1])),
      micro: f1,
      ...paper && { "the paper": paper },
    };
  });
  const title = corpus === "toy" ? "the TOY corpus" : datasetTitle(corpus);
  const caption = `${whose} runs on ${title}: mean test F1, ${recipe} recipe`;
  return table(rows, { caption, digits: 2 });
}

/** A table for each corpus and recipe that the reader has run. Give them to `show`. */
export function yourTables(records: readonly Table2Record[]): Displayable[] {
  const cells = table2Cells(records);
  if (cells.length === 0) {
    return [note("Run deno task reproduce, and then this cell again.", { title: "No runs yet" })];
  }
  const warning =
    "These runs used generated sentences, so their scores say nothing about the paper.";
  return [...Map.groupBy(cells, ({ corpus, recipe }) => `${corpus} ${recipe}`).values()]
    .flatMap(([{ corpus, recipe }]) => [
      ...corpus === "toy" ? [note(warning, { title: "Toy data", tone: "warning" })] : [],
      asTable2(records.filter(({ settings }) => settings.corpus === corpus), recipe, "Your"),
    ]);
}

/** A point for each type, split and method that we and the paper both have, leaving out Concat. */
export function cellByCell(records: readonly Table2Record[], recipe: string): Figure {
  const shared = cellsOf(records, recipe).filter(({ paper, method, entity_type }) =>
    paper && method !== "concat" && entity_type !== "micro"
  );
  return plotPoints(shared, {
    x: "paper",
    y: "f1",
    by: "entity_type",
    guides: { "ours = theirs": "diagonal" },
    xTitle: "The paper's F1",
    yTitle: `Our F1, ${recipe} recipe`,
    title: "Table 2, cell by cell",
  });
}
