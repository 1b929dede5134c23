/** Lesson 6's way into `deno task reproduce`. It needs this machine's files and processes. */
import { availableParallelism } from "node:os";
import { UserError } from "../base/errors.ts";
import { type DatasetName, loadDataset } from "../corpus/datasets.ts";
import { jobProgress } from "../display/job_progress.ts";
import { missingJobs, runLocally } from "../runs/local.ts";
import { duration, expectedSeconds } from "../runs/progress.ts";
import { ownFolder } from "../runs/records.ts";
import { ROWS, TABLE2_METHODS, type Table2Method } from "../runs/table2/data.ts";
import { planTable2 } from "../runs/table2/plan.ts";
import { fingerprintVectors, SHIPPED_VECTORS } from "../vectors/load.ts";

/**
 * Trains one row of Table 2 at full size, after any teachers that it needs, as `deno task
 * reproduce` would. It fetches the corpus, and carries on from the last epoch if it was interrupted.
 */
export async function trainMethod(
  method: Table2Method,
  corpus: DatasetName = "jnlpba",
  seed = 1,
): Promise<void> {
  if (!TABLE2_METHODS.includes(method)) {
    throw new UserError(`Cannot train "${method}": the methods are ${TABLE2_METHODS.join(", ")}`);
  }
  const recipe = ROWS[method].extra ? "fast" : "quick"; // The quick recipe has no extra rows.
  const vectors = { hash: await fingerprintVectors(SHIPPED_VECTORS) };
  const plan = planTable2({ dataset: await loadDataset(corpus), recipe, vectors, seed }, false);
  const wanted = plan.filter(({ settings }) => settings.method === method);
  if (wanted.length === 0) throw new UserError(`Table 2 has no run of ${method} on seed ${seed}`);
  const needed = plan.filter(({ id }) => wanted.some(({ needs }) => needs.includes(id)));

  const out = ownFolder(), jobs = missingJobs([...needed, ...wanted], out);
  if (jobs.length === 0) return console.log("You have this run already.");
  const parallel = Math.min(jobs.length, availableParallelism());
  console.log(`Expect about ${duration(expectedSeconds(jobs, parallel))}.`);
  const observer = jobProgress(jobs);
  await runLocally(jobs, { out, vectors: SHIPPED_VECTORS }, { parallel, observer });
  await observer.finish();
}
