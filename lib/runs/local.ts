/** The executor for this machine: a process a job, so that each starts with clean memory. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { projectPath } from "../base/files.ts";
import { engineArguments } from "./engine/engine.ts";
import type { Job, JobEvent, Places } from "./job.ts";
import { recordPath } from "./records.ts";

export type Outcome = { state: "done" } | { state: "failed" | "skipped"; cause: string };

export interface Observer {
  started(job: Job): void;
  event(job: Job, event: JobEvent): void;
  ended(job: Job, outcome: Outcome): void;
}

/** The jobs that have left no record yet. */
export function missingJobs(jobs: readonly Job[], out: string): Job[] {
  return jobs.filter(({ id }) => !existsSync(recordPath(out, id)));
}

async function runInProcess(job: Job, places: Places, observer: Observer): Promise<Outcome> {
  const child = spawn(Deno.execPath(), [
    "run",
    "-A",
    ...await engineArguments(),
    projectPath("lib", "runs", "worker.ts"),
    JSON.stringify({ job, places }),
  ], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  let cause: string | undefined;
  for await (const line of createInterface({ input: child.stdout })) {
    const event: JobEvent = JSON.parse(line);
    if (event.type === "failure") cause = event.text;
    else observer.event(job, event);
  }
  const [code, signal] = await closed;
  if (code === 0) return { state: "done" };
  return {
    state: "failed",
    cause: cause ?? `its process ended with ${signal ?? `status ${code}`}`,
  };
}

/**
 * Runs `jobs` in their order, `parallel` at a time, each once those it needs are done. A failure
 * stops only the jobs that depend on it.
 */
export async function runLocally(
  jobs: readonly Job[],
  places: Places,
  { parallel, observer, run = runInProcess }: {
    parallel: number;
    observer: Observer;
    run?: typeof runInProcess;
  },
): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>(), waiting = new Set(jobs);
  const planned = new Set(jobs.map(({ id }) => id)), running = new Set<Promise<void>>();
  const end = (job: Job, outcome: Outcome) => {
    outcomes.set(job.id, outcome);
    observer.ended(job, outcome);
  };
  do {
    if (running.size > 0) await Promise.race(running);
    for (const job of waiting) {
      const needs = job.needs.filter((id) => planned.has(id));
      if (running.size === parallel || !needs.every((id) => outcomes.has(id))) continue;
      waiting.delete(job);
      const failed = needs.find((id) => outcomes.get(id)!.state !== "done");
      if (failed) {
        end(job, { state: "skipped", cause: `it needs ${failed}` });
        continue;
      }
      observer.started(job);
      const task: Promise<void> = run(job, places, observer).then((outcome) => {
        running.delete(task);
        end(job, outcome);
      });
      running.add(task);
    }
  } while (running.size > 0);
  return outcomes;
}
