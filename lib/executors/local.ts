/** The executor for this machine: a process a job, so that each starts with clean memory. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { DiskFull, projectPath } from "../base/files.ts";
import { host } from "../base/host.ts";
import { checkInterrupt } from "../base/interrupt.ts";
import type { Job, JobEvent, JobPaths } from "../jobs/job.ts";
import { currentCommit, recordState, takeTurn } from "../jobs/records.ts";
import { fastestV8Settings, V8_DEFAULTS, v8Arguments } from "../ops/v8/options.ts";
import type { Attempt, JobOutcome, WorkerMessage, WorkerRequest } from "./worker.ts";

/** Is told what happens to each job, so that it can show progress. */
export interface Observer {
  started?(job: Job): void;
  /** Another command is running the job. It is started again when that one lets go of it. */
  held?(job: Job): void;
  /** A job that runs in this thread awaits the result after each epoch. */
  event(job: Job, event: JobEvent): unknown;
  ended(job: Job, outcome: JobOutcome): void;
}

export const HELD = "waiting for another command, which is running it";

export function describeOutcome(outcome: JobOutcome): string {
  if (outcome.state !== "done") return `${outcome.state}: ${outcome.cause}`;
  return outcome.elsewhere ? "done by another command" : "done";
}

/** The jobs that have left no sound record yet. */
export function missingJobs(jobs: readonly Job[], out: string): Job[] {
  return jobs.filter((job) => recordState(out, job) !== "sound");
}

export const WORKER: string = projectPath("lib", "executors", "worker.ts");

/** Deno's permission to write in one folder. A comma would part two paths, and has no escape. */
export function writingIn(folder: string): string {
  const path = resolve(folder);
  return path.includes(",") ? writingIn(dirname(path)) : `-W=${path}`;
}

/**
 * A worker's permissions: no network, no programs, and no writing outside `out`. Its corpora and
 * features have been fetched for it.
 */
export function workerPermissions({ out, vectors }: JobPaths): string[] {
  // Deno opens paths under /dev, such as /dev/shm, only with every permission. So a user who names
  // one has already granted that.
  if ([out, vectors].some((path) => path?.startsWith("/dev/"))) return ["-A"];
  return [
    "--no-prompt",
    "-R", // Corpora and vectors may be anywhere.
    writingIn(out),
    "-E=PARTIAL_NER_MIRROR,PARTIAL_NER_OFFLINE,PARTIAL_NER_ENCODERS",
    "--ignore-env",
    "-S=cpus",
  ];
}

async function runInChildProcess(
  job: Job,
  paths: JobPaths,
  observer: Observer,
  signal: AbortSignal,
): Promise<Attempt> {
  // ESPA has no use for our kernels, and its solver is WebAssembly that needs V8's checks.
  const v8Flags = v8Arguments(job.kind === "espa" ? V8_DEFAULTS : await fastestV8Settings());
  const args = ["run", "--quiet", ...workerPermissions(paths), ...v8Flags, WORKER];
  const request: WorkerRequest = { job, paths, commit: await currentCommit() };
  signal.throwIfAborted();
  const child = spawn(Deno.execPath(), args, {
    env: { ...Deno.env.toObject(), PARTIAL_NER_OFFLINE: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  signal.addEventListener("abort", kill);
  // A worker that dies before it has read its order is reported below, like any other.
  child.stdin.on("error", () => {}).end(JSON.stringify(request));
  let last: WorkerMessage | undefined;
  for await (const line of createInterface({ input: child.stdout })) {
    const message: WorkerMessage = JSON.parse(line);
    if (message.type === "result" || message.type === "disk-full") last = message;
    else observer.event(job, message);
  }
  const [code, killer] = await closed;
  signal.removeEventListener("abort", kill);
  signal.throwIfAborted();
  if (last?.type === "result") return last.outcome;
  if (last?.type === "disk-full") {
    throw new DiskFull(`${last.cause}. Make room, and the same command resumes.`);
  }
  return { state: "failed", cause: `its process ended with ${killer ?? `status ${code}`}` };
}

/** Whether a job must run in this thread, which has room for one at a time. */
export function runsHere(job: Job): boolean {
  return !host.hasProcesses || job.run !== undefined;
}

async function runInThisThread(
  job: Job,
  paths: JobPaths,
  observer: Observer,
): Promise<Attempt> {
  const { work } = await import("./worker.ts");
  return await work(
    { job, paths, commit: await currentCommit() },
    (event) => observer.event(job, event),
  );
}

const INTERRUPT_CHECK_MS = 200;

/**
 * Runs `jobs` in their order, `parallel` at a time, each once those it needs are done. A job that
 * another command has takes no place meanwhile. A failure stops only the jobs that depend on it.
 * A full disk, `signal` or a notebook's Interrupt kills every worker, and rejects.
 */
export async function runLocally(
  jobs: readonly Job[],
  paths: JobPaths,
  { parallel, observer, signal: stop, run = runInChildProcess }: {
    parallel: number;
    observer: Observer;
    signal?: AbortSignal;
    run?: typeof runInChildProcess;
  },
): Promise<Map<string, JobOutcome>> {
  const outcomes = new Map<string, JobOutcome>();
  const planned = new Set(jobs.map(({ id }) => id));
  // Each job is waiting, `running`, `held` by another command, or in `outcomes`.
  const running = new Map<Job, Promise<unknown>>();
  const held = new Map<Job, Promise<unknown>>();
  const failure = new AbortController();
  const signal = stop ? AbortSignal.any([stop, failure.signal]) : failure.signal;
  const track = (tasks: typeof running, job: Job, task: Promise<void>) =>
    tasks.set(job, task.catch((error) => failure.abort(error)).then(() => tasks.delete(job)));
  const end = (job: Job, outcome: JobOutcome) => {
    outcomes.set(job.id, outcome);
    observer.ended(job, outcome);
  };
  async function start(job: Job): Promise<void> {
    observer.started?.(job);
    const outcome = await (runsHere(job) ? runInThisThread : run)(job, paths, observer, signal);
    if (outcome !== "held") return end(job, outcome);
    observer.held?.(job);
    // The lock comes free whether its worker finished, failed or was killed.
    track(held, job, takeTurn(paths.out, job.id, signal).then((lock) => lock[Symbol.dispose]()));
  }

  // Workers cannot see an interrupt, so we look for one while we wait on them.
  const watch = setInterval(() => {
    try {
      checkInterrupt();
    } catch (error) {
      failure.abort(error);
    }
  }, INTERRUPT_CHECK_MS);
  using _ = { [Symbol.dispose]: () => clearInterval(watch) };

  while (true) {
    for (const job of signal.aborted ? [] : jobs) {
      if (running.size === parallel) break;
      if (outcomes.has(job.id) || running.has(job) || held.has(job)) continue;
      if (runsHere(job) && [...running.keys()].some(runsHere)) continue;
      const needs = job.needs.filter((id) => planned.has(id));
      if (!needs.every((id) => outcomes.has(id))) continue;
      const failed = needs.find((id) => outcomes.get(id)!.state !== "done");
      if (failed) end(job, { state: "skipped", cause: `it needs ${failed}` });
      else track(running, job, start(job));
    }
    if (running.size + held.size === 0) break;
    await Promise.race([...running.values(), ...held.values()]);
  }
  signal.throwIfAborted();
  return outcomes;
}
