/** Where each job stands, from its record, Slurm's queue and its log. */
import { host } from "../../base/host.ts";
import type { Job } from "../../jobs/job.ts";
import { missingJobs } from "../local.ts";
import { arrayName, logPath, submittedJobs } from "./batches.ts";
import { type QueueEntry, readQueue } from "./commands.ts";

/** A job that has no record yet. */
export interface Unfinished {
  readonly job: Job;
  /** Its newest array element that is still in Slurm's queue. */
  readonly entry?: QueueEntry;
  /** The log of its newest array element that started. */
  readonly log?: string;
}

export async function findUnfinished(jobs: readonly Job[], out: string): Promise<Unfinished[]> {
  // Read the queue before the records, or a job that ended in between would be in neither.
  const queue = new Map(
    (await readQueue()).map((entry) => [`${entry.name} ${entry.index}`, entry]),
  );
  const entries = new Map<string, QueueEntry>();
  const logs = new Map<string, string>();
  for (const { id, stamp, index } of await submittedJobs(out)) {
    const entry = queue.get(`${arrayName(out, stamp)} ${index}`);
    const log = logPath(out, stamp, index);
    if (entry) entries.set(id, entry);
    if (host.exists(log)) logs.set(id, log);
  }
  return missingJobs(jobs, out).map((job) => (
    { job, entry: entries.get(job.id), log: logs.get(job.id) }
  ));
}

function stateOf({ entry, log }: Unfinished): string {
  return entry?.state.toLowerCase() ?? (log ? "stopped" : "not queued");
}

/** Such as "3 done, 2 running, 5 pending". */
export function countStates(unfinished: readonly Unfinished[], total: number): string {
  const groups = [...Map.groupBy(unfinished, stateOf)].sort(([a], [b]) => a.localeCompare(b));
  const counts = groups.map(([state, { length }]) => `${length} ${state}`);
  return [`${total - unfinished.length} done`, ...counts].join(", ");
}

/** From 25.05, Slurm starts its lines in a log with the time. */
const FROM_SLURM = /^(slurmstepd|\[\d{4}-[^\]]+\] error: )/;

/** A line for the job and, if it has started, its log's name and last line. */
export function describeUnfinished(run: Unfinished): string {
  const { job, entry, log } = run;
  const state = stateOf(run);
  const head = `${job.title}: ${state}${entry ? ` as ${entry.id} ${entry.detail}` : ""}`;
  if (!log || state === "pending") return head;
  const lines = Deno.readTextFileSync(log).trim().split("\n");
  // Slurm's word on a time limit or a cancellation says more than ours, which may follow it.
  const last = lines.slice(-2).find((line) => FROM_SLURM.test(line)) ?? lines.at(-1);
  return `${head}\n  ${log}${last && `: ${last}`}`;
}
