/** Lesson 6's study: rows of Table 2, trained as `deno task reproduce` trains them. */
import { mean } from "../../base/numbers.ts";
import { checkOptions } from "../../base/options.ts";
import { type DatasetName, datasetTitle } from "../../datasets/datasets.ts";
import { where } from "../../experiments/table.ts";
import { METHOD_TITLES, type Table2Method } from "../../experiments/table2/data.ts";
import { type RunRow, table2Rows } from "../../experiments/table2/tables.ts";
import { ownFolder } from "../../jobs/records.ts";
import type { Displayable } from "../output/output.ts";
import { type DataFrame, table } from "../output/tables.ts";
import { storedRecords } from "../results/stored.ts";
import { checkCompareOptions, COMPARE_OPTIONS, type CompareOptions } from "./options.ts";
import { runStudy } from "./run.ts";

/** One method's line: the reader's mean F1 on each type and in all, then ours and the paper's. */
function lineOf(arm: string, runs: RunRow[], stored: RunRow[]) {
  const { corpus, types, method, recipe, paper, record } = runs[0];
  const meanF1 = (rows: RunRow[]) => rows.length > 0 ? mean(rows.map(({ f1 }) => f1)) : undefined;
  const onType = (type: string) => mean(runs.map((run) => run.record.test.types[type].f1));
  // Our splits take the commonest types, and only runs on the same ones can stand beside them.
  const ours = where(stored, { corpus, types, method })
    .filter((run) => `${run.record.settings.types}` === `${record.settings.types}`);
  const sameSeeds = where(ours, { recipe }).filter(({ seed }) => seed <= runs.length);
  return {
    method: arm,
    // The space keeps a type apart from a column of the same name.
    ...Object.fromEntries(Object.keys(record.test.types).map((type) => [`${type} `, onType(type)])),
    yours: meanF1(runs),
    ...sameSeeds.length === runs.length && { "ours, same seeds": meanF1(sameSeeds) },
    ...ours.length > 0 && {
      "ours, fast": meanF1(where(ours, { recipe: "fast" })),
      "the paper": paper,
    },
  };
}

/**
 * Trains rows of Table 2 at full size, with any teachers that they need, and gives their test F1
 * beside ours and the paper's. The runs are those of `deno task reproduce`, in the same folder, so
 * neither repeats the other's. `choices` are as for `compare`, but with one seed by default; a data
 * set's name stands for `{ data }`.
 */
export async function trainMethod(
  methods: Table2Method | readonly Table2Method[],
  choices: DatasetName | Omit<CompareOptions, "arms"> = {},
): Promise<DataFrame & Displayable> {
  const { arms: _, ...known } = COMPARE_OPTIONS;
  const given = typeof choices === "string" ? { data: choices } : choices;
  checkOptions("trainMethod", known, given);
  const arms = Object.fromEntries(
    [methods].flat().map((method) => [METHOD_TITLES[method] ?? method, { method }]),
  );
  const options = { ...given, seeds: given.seeds ?? 1, out: given.out ?? ownFolder(), arms };
  checkCompareOptions("trainMethod", options);

  const results = await runStudy(options);
  const { corpus, types, recipe } = results[0].run;
  const stored = table2Rows(await storedRecords("table2"));
  const lines = [...Map.groupBy(results, ({ arm }) => arm)]
    .map(([arm, own]) => lineOf(arm, own.map(({ run }) => run), stored));
  const seeds = options.seeds === 1 ? "seed 1" : `mean of seeds 1 to ${options.seeds}`;
  return table(lines, {
    caption: `Your Table 2: test F1 on the ${types}-split of ${datasetTitle(corpus)}, ` +
      `${recipe} recipe, ${seeds}`,
    digits: 2,
  });
}
