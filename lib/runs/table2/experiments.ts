/** The experiments on simulated splits of JNLPBA, as `reproduce` sees them. */
import { type Dataset, loadDataset } from "../../corpus/datasets.ts";
import { CorpusUnavailable } from "../../corpus/fetch.ts";
import type { RecipeName } from "../../training/recipes.ts";
import type { Experiment, Request } from "../experiment.ts";
import type { Job } from "../job.ts";
import { chooseVectors } from "../job_vectors.ts";
import { planAblations, planBudgets, planRows, planTable2, type Setup } from "./plan.ts";
import { loadTable2Runs, type Table2Record } from "./record.ts";
import { formatRuns, formatTable2, table2Files } from "./tables.ts";

/** JNLPBA, or the toy corpus if it cannot be had and the user did not ask for it by name. */
async function chooseDataset({ corpus, warn }: Request): Promise<Dataset> {
  try {
    return await loadDataset(corpus ?? "jnlpba");
  } catch (error) {
    if (corpus || !(error instanceof CorpusUnavailable)) throw error;
    warn(
      "JNLPBA is not available, so this run uses the TOY corpus. " +
        `Its scores say nothing about the paper.\n${error.message}`,
    );
    return await loadDataset("toy");
  }
}

function experiment(
  description: string,
  defaultRecipe: (request: Request) => RecipeName,
  planSeed: (setup: Setup, request: Request) => Job[],
  format: (records: Table2Record[]) => string,
): Experiment {
  return {
    description,
    async plan(request) {
      const dataset = await chooseDataset(request);
      const vectors = await chooseVectors(request.vectors, dataset.train);
      const recipe = request.recipe ?? defaultRecipe(request);
      // One whole seed at a time, so that an unfinished grid is still a table.
      return Array.from(
        { length: request.seeds ?? 1 },
        (_, i) => planSeed({ dataset, vectors, recipe, seed: i + 1 }, request),
      ).flat();
    },
    async report(out, ids) {
      const records = await loadTable2Runs(out);
      return { files: table2Files(records), text: format(records.filter(({ id }) => ids.has(id))) };
    },
  };
}

export const TABLE2_EXPERIMENTS = {
  table2: experiment(
    "Table 2 of Zhi et al.",
    ({ full }) => full ? "fast" : "quick",
    (setup, { full }) => planTable2(setup, full),
    formatTable2,
  ),
  appendix: experiment(
    "four rows of the 5-split on the paper's own recipe",
    () => "paper",
    (setup) => planRows(setup, ["partial", "standard-all", "concat", "standard-small"]),
    formatTable2,
  ),
  strong: experiment(
    "Partial and both Standards of the 5-split on our own strong recipe",
    () => "strong",
    (setup) => planRows(setup, ["partial", "standard-small", "standard-all"]),
    formatTable2,
  ),
  budget: experiment("F1 against annotation budget", () => "fast", planBudgets, formatRuns),
  ablations: experiment("Partial less one part at a time", () => "fast", planAblations, formatRuns),
};
