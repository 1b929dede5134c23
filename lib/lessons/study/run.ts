/** Trains the runs of a study that its folder lacks, and reads them all. */
import { resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { host } from "../../base/host.ts";
import { isDatasetName } from "../../datasets/datasets.ts";
import { trainingProgress } from "./training_progress.ts";
import { removeCorpusCopies } from "../../executors/corpus_copies.ts";
import type { Job } from "../../jobs/job.ts";
import { describeOutcome, missingJobs, runLocally, runsHere } from "../../executors/local.ts";
import { expectedWait } from "../../executors/progress.ts";
import { checkpointPath, readRecord, recordPath } from "../../jobs/records.ts";
import { Table2Record } from "../../experiments/table2/record.ts";
import { type RunRow, runRows } from "../../experiments/table2/tables.ts";
import { develCurve } from "../../experiments/tagger_job.ts";
import { saveUserDataset } from "../../experiments/user_corpus.ts";
import type { CompareOptions } from "./options.ts";
import { planStudy } from "./plan.ts";

/** What is left to do, as the first line of the display. */
function describeWork(all: number, missing: Job[], out: string, parallel: number): string {
  if (missing.length === 0) return `All ${all} runs were already done.`;
  const begun = missing.filter(({ id }) => host.exists(checkpointPath(out, id))).length;
  const done = all - missing.length;
  const start = done + begun === 0
    ? `${all} runs to train.`
    : `Resuming: ${done} of ${all} runs are done, and ${begun} had begun. No epoch is repeated.`;
  return `${start} ${expectedWait(missing, missing.every(runsHere) ? 1 : parallel)}`;
}

/** Every arm's run under every seed, in the order of the arms. */
export async function runStudy(
  options: CompareOptions & { out: string },
): Promise<{ arm: string; run: RunRow }[]> {
  const warnings: string[] = [];
  const out = resolve(options.out);
  const plan = await planStudy(options, (message) => warnings.push(message));
  const { dataset, jobs, runs } = plan;
  const missing = missingJobs(jobs, out);
  const parallel = Math.min(options.jobs ?? host.cores(), missing.length);
  const read = ({ id }: Job) => readRecord(recordPath(out, id), Table2Record);

  const curves = new Map<string, number[]>();
  for (const { job } of runs) {
    if (!missing.some(({ id }) => id === job.id)) {
      curves.set(job.id, develCurve((await read(job)).epochs));
    }
  }
  const heading = describeWork(jobs.length, missing, out, parallel);
  const progress = await trainingProgress({ heading, warnings, missing, runs, curves });
  try {
    if (missing.length > 0) {
      await plan.prepareEncoders();
      if (!isDatasetName(dataset.name)) await saveUserDataset(dataset, out);
    }
    const places = { out, vectors: plan.vectors && resolve(plan.vectors) };
    const outcomes = await runLocally(missing, places, { parallel, observer: progress });
    const failed = missing.find(({ id }) => outcomes.get(id)!.state === "failed");
    if (failed) {
      throw new UserError(`The run "${failed.title}" ${describeOutcome(outcomes.get(failed.id)!)}`);
    }
  } catch (error) {
    await progress.stop("Stopped. Finished epochs are kept: run it again to resume.");
    throw error;
  }
  await progress.finish();
  await removeCorpusCopies(out);

  const names = Object.keys(options.arms);
  const byArm = runs.toSorted((a, b) => names.indexOf(a.arm) - names.indexOf(b.arm));
  return await Array.fromAsync(byArm, async ({ arm, job }) => (
    { arm, run: runRows([await read(job)])[0] }
  ));
}
