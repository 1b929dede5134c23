/**
 * The process that runs one job. It reads a `WorkerRequest` from standard input, and prints a
 * `WorkerMessage` on each line. It holds the job's lock itself, so the lock lasts exactly as long
 * as the work.
 */
import { writeSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import { attempt, DiskFull } from "../base/files.ts";
import { host } from "../base/host.ts";
import { experimentOfKind } from "../experiments/experiments.ts";
import type { Job, JobEvent, JobPaths, Notify } from "../jobs/job.ts";
import { lockPath, recordPath, recordState, removeLeftovers, saveRecord } from "../jobs/records.ts";

export interface WorkerRequest {
  readonly job: Job;
  readonly paths: JobPaths;
  readonly commit: string | null;
}

/** `elsewhere`: another command had finished the job. */
export type JobOutcome =
  | { state: "done"; elsewhere?: boolean }
  | { state: "failed" | "skipped"; cause: string };

/** A job is `held` if another worker has it. */
export type Attempt = JobOutcome | "held";

/** A worker's last message is one of the last two. */
export type WorkerMessage = JobEvent | { type: "result"; outcome: Attempt } | {
  type: "disk-full";
  cause: string;
};

/**
 * Writes synchronously, since training never yields. If the pipe is closed the executor has died,
 * and the worker exits too.
 */
function notify(message: WorkerMessage): void {
  try {
    writeSync(1, `${JSON.stringify(message)}\n`);
  } catch {
    Deno.exit(1);
  }
}

async function runUnlessTaken(
  { job, paths, commit }: WorkerRequest,
  notify: Notify,
): Promise<Attempt> {
  const { out } = paths;
  const path = lockPath(out, job.id);
  using lock = await attempt("write", path, () => host.tryLock(path));
  if (!lock) return "held";
  const state = recordState(out, job);
  if (state === "sound") return { state: "done", elsewhere: true };
  const warn = (text: string) => notify({ type: "warning", text });
  if (!lock.exclusive) warn(`Cannot lock ${path}, so start no other command on that folder.`);
  if (state === "damaged") warn(`${recordPath(out, job.id)} is damaged. Doing that run again.`);
  const run = job.run ?? experimentOfKind(job.kind).run;
  await saveRecord(out, job, commit, await run(job as Job<never>, paths, notify));
  removeLeftovers(out, [job]);
  return { state: "done" };
}

/**
 * Does one job, unless another has it or has done it. A full disk throws, since it stops every job.
 */
export async function work(request: WorkerRequest, notify: Notify): Promise<Attempt> {
  try {
    return await runUnlessTaken(request, notify);
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof DiskFull) throw error;
    return { state: "failed", cause: error.message };
  }
}

if (import.meta.main) {
  // A write past `ulimit -f` then fails with a cause, where it would have killed us.
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", () => {});
  // A request is cut short only by the death of the executor.
  const request: WorkerRequest = await new Response(Deno.stdin.readable).json().catch(() =>
    Deno.exit(1)
  );
  try {
    notify({ type: "result", outcome: await work(request, notify) });
  } catch (error) {
    if (!(error instanceof DiskFull)) throw error;
    notify({ type: "disk-full", cause: error.message });
  }
}
