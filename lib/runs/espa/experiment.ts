/** "Partial or Complete", as `reproduce` sees it: one job a task and seed. */
import { UserError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { fetchCorpusFile } from "../../corpus/fetch.ts";
import { taskFiles } from "../../espa/corpora.ts";
import { SCHEME_NAMES } from "../../espa/simulation.ts";
import { TASK_NAMES, type TaskName } from "../../espa/task.ts";
import type { Experiment } from "../experiment.ts";
import { defineJob, type Job } from "../job.ts";
import { type EspaSettings, KIND, loadEspaRuns, RESULTS_VERSION } from "./record.ts";
import { espaFiles, formatEspa } from "./tables.ts";

const SEEDS = 20;
const BUDGETS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];

/** Chosen on a held-out fifth of each pool, with the rest of it wholly annotated. */
const EPOCHS: Record<TaskName, number> = { chunking: 12, roles: 8, temporal: 2 };

/** A guess for a middling laptop core. */
const SECONDS: Record<TaskName, number> = { chunking: 20, roles: 15, temporal: 10 };

export function espaJob(task: TaskName, seed: number): Job<EspaSettings> {
  const dataHash = sha256(taskFiles(task).map((file) => `${file.sha256} ${file.path}\n`).join(""));
  const sweep = { schemes: [...SCHEME_NAMES], budgets: BUDGETS };
  return defineJob({
    kind: KIND,
    resultsVersion: RESULTS_VERSION,
    settings: { task, seed, epochs: EPOCHS[task], rounds: 1, ...sweep, dataHash },
    title: `espa ${task} seed ${seed}`,
    needs: [],
    seconds: SECONDS[task],
  });
}

export const ESPA_EXPERIMENT: Experiment = {
  description: `partial against complete annotation, of Ning et al. (${SEEDS} seeds by default)`,
  async plan({ seeds = SEEDS, corpus }) {
    if (corpus === "toy") {
      throw new UserError("The espa experiment has no toy corpus; leave out --corpus");
    }
    // Fetched here once, and not by every job.
    for (const { path } of TASK_NAMES.flatMap(taskFiles)) await fetchCorpusFile(path);
    // One whole seed at a time, so that an unfinished run is still a table.
    return Array.from({ length: seeds }, (_, i) => TASK_NAMES.map((task) => espaJob(task, i + 1)))
      .flat();
  },
  async report(out, ids) {
    const records = await loadEspaRuns(out);
    return { files: espaFiles(records), text: formatEspa(records.filter(({ id }) => ids.has(id))) };
  },
};
