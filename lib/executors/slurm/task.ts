/**
 * What an array element runs on its compute node: `task.ts BATCH`. It hands its one job to the local
 * executor, so V8's options are tried on that node, and the lock and the checkpoints are as ever.
 */
import { UserError } from "../../base/errors.ts";
import { host } from "../../base/host.ts";
import { runLocally } from "../local.ts";
import { showProgress } from "../progress.ts";
import { recordPath } from "../../jobs/records.ts";
import { stopOnSignals } from "../stop.ts";
import { readBatch } from "./batches.ts";

const signal = stopOnSignals("Submitted again, it resumes from its last epoch.");
try {
  const { jobs, places } = await readBatch(Deno.args[0]);
  const job = jobs[Number(Deno.env.get("SLURM_ARRAY_TASK_ID"))];
  // Slurm forgets an element that was cancelled before it started, and lets its dependants run.
  const lacking = job.needs.find((id) => !host.exists(recordPath(places.out, id)));
  if (lacking) throw new UserError(`${job.title} needs ${lacking}, which did not finish`);
  using observer = showProgress([job], 1);
  const outcomes = await runLocally([job], places, { parallel: 1, observer, signal });
  if (outcomes.get(job.id)!.state !== "done") Deno.exitCode = 1;
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}`);
  Deno.exitCode = 1;
}
