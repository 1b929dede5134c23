/** The process that runs one job: `worker.ts '{"job": …, "places": …}'`. It prints JSON events. */
import { rmSync, writeSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import type { Job, JobEvent, Places, Runner } from "./job.ts";
import { checkpointPath, currentCommit, saveRecord } from "./records.ts";

/** By `Job.kind`. Each loads only what it needs. */
const RUNNERS: Record<string, () => Promise<Runner<never>>> = {
  table2: async () => (await import("./table2/run.ts")).runTable2Job,
  espa: async () => (await import("./espa/run.ts")).runEspaJob,
  bridge: async () => (await import("./bridge/run.ts")).runBridgeJob,
  integration: async () => (await import("./integration/run.ts")).runIntegrationJob,
};

/** Synchronous, since training never yields. It throws once the executor is gone, ending the job. */
function tell(event: JobEvent): void {
  writeSync(1, `${JSON.stringify(event)}\n`);
}

if (import.meta.main) {
  const { job, places }: { job: Job<never>; places: Places } = JSON.parse(Deno.args[0]);
  try {
    const commit = await currentCommit(), run = await RUNNERS[job.kind]();
    await saveRecord(places.out, job, commit, await run(job, places, tell));
    rmSync(checkpointPath(places.out, job.id), { force: true });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell({ type: "failure", text: error.message });
    Deno.exit(1);
  }
}
