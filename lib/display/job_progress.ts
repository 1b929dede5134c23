/** Progress bars for jobs that a notebook runs. */
import type { Job } from "../runs/job.ts";
import { describeOutcome, HELD, type Observer } from "../runs/local.ts";
import { liveOutput } from "./output.ts";
import { progressBundle } from "./progress.ts";

export interface JobProgress extends Observer {
  /** Await it before the cell ends, so that the last state is the one that stays. */
  finish(): Promise<void>;
}

/** One output, with a line for each job, that follows `runLocally`. */
export function jobProgress(jobs: readonly Job[]): JobProgress {
  const lines = new Map(
    jobs.map(({ id, title }) => [id, { title, fraction: 0, status: "waiting" }]),
  );
  const warnings: string[] = [], publish = liveOutput();
  const draw = () => publish(progressBundle([...lines.values()], warnings));

  // An observer cannot wait, so drawings queue up and arrive in order.
  let drawn = draw();
  function change({ id }: Job, changes: { fraction?: number; status?: string }): void {
    Object.assign(lines.get(id)!, changes);
    drawn = drawn.then(draw);
  }

  return {
    started: (job) => change(job, { status: "started" }),
    held: (job) => change(job, { status: HELD }),
    event(job, event) {
      if (event.type === "progress") return change(job, { fraction: event.fraction });
      if (event.type === "status") return change(job, { status: event.text });
      warnings.push(`Warning: ${event.text}`);
      change(job, {});
    },
    ended: (job, outcome) =>
      change(job, {
        status: describeOutcome(outcome),
        ...outcome.state === "done" && { fraction: 1 },
      }),
    finish: () => drawn,
  };
}
