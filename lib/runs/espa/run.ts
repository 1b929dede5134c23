/** Runs every scheme and budget of one task and seed, and gathers the record. */
import { cpuUsage } from "node:process";
import { baselineCounts } from "../../espa/baseline.ts";
import { type LoadedTask, loadTask } from "../../espa/corpora.ts";
import { simulate } from "../../espa/simulation.ts";
import { breaksConstraints } from "../../espa/task.ts";
import type { JobEvent, Runner } from "../job.ts";
import type { RecordHead } from "../records.ts";
import type { EspaRecord, EspaSettings } from "./record.ts";

type Results = Omit<EspaRecord, keyof typeof RecordHead.shape | "settings" | "cpuSeconds">;

export async function sweepBudgets(
  task: LoadedTask,
  settings: EspaSettings,
  tell: (event: JobEvent) => void,
): Promise<Results> {
  const { initial, run } = await simulate(task, settings), { schemes, budgets } = settings;
  const outcomes: Results["outcomes"] = [];
  for (const scheme of schemes) {
    for (const budget of budgets) {
      tell({ type: "progress", fraction: outcomes.length / (schemes.length * budgets.length) });
      outcomes.push({ scheme, budget, ...await run(scheme, budget) });
    }
  }
  const sizeOf = (part: LoadedTask["pool"]) => ({
    structures: part.length,
    labels: part.reduce((sum, { labels }) => sum + labels.length, 0),
    breaking: part.filter(({ input, labels }) => breaksConstraints(task, input, labels)).length,
  });
  const data = { initial: sizeOf(task.initial), pool: sizeOf(task.pool), test: sizeOf(task.test) };
  return {
    data: { ...data, leftOut: task.leftOut },
    baseline: baselineCounts(task),
    initial,
    outcomes,
  };
}

export const runEspaJob: Runner<EspaSettings> = async ({ settings }, _places, tell) => {
  const results = await sweepBudgets(await loadTask(settings.task), settings, tell);
  const { user, system } = cpuUsage();
  return { ...results, cpuSeconds: Math.round((user + system) / 1e5) / 10 };
};
