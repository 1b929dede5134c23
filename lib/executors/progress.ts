/** How long jobs will take, and their progress: a line an event on standard error, above a bar. */
import { sum } from "../base/numbers.ts";
import { duration, ProgressBar } from "../base/progress.ts";
import type { Job } from "../jobs/job.ts";
import { describeOutcome, HELD, type Observer } from "./local.ts";

/** The guessed wall time of `jobs`, `parallel` at a time. */
export function expectedSeconds(jobs: readonly Job[], parallel: number): number {
  const each = jobs.map(({ seconds }) => seconds);
  return Math.max(sum(each) / parallel, ...each);
}

/**
 * A sentence on how long the jobs will take. Their estimates are for a fast, idle core, and a slow
 * one that has other work takes three times as long.
 */
export function expectedWait(jobs: readonly Job[], parallel: number): string {
  const [least, most] = [1, 3].map((n) => duration(n * expectedSeconds(jobs, parallel)));
  return `Expect ${least} to ${most} of training, ${parallel} at a time.`;
}

/** An observer that shows the progress of `jobs`, until it is disposed of. */
export function showProgress(jobs: readonly Job[], parallel: number): Observer & Disposable {
  const started = performance.now();
  const total = expectedSeconds(jobs, 1);
  /** Where each job began (past 0 if it resumed), and where it is. */
  const fractions = new Map<Job, { from: number; at: number }>();
  const bar = new ProgressBar();
  let ended = 0;

  /** Moves the bar, and returns the time left at the pace so far. */
  function advance(job: Job, at: number): string {
    fractions.set(job, { from: fractions.get(job)?.from ?? (at < 1 ? at : 0), at });

    let done = 0;
    let doneNow = 0;
    for (const [{ seconds }, span] of fractions) {
      done += seconds * span.at;
      doneNow += seconds * (span.at - span.from);
    }
    const elapsed = (performance.now() - started) / 1000;
    // Until there is a pace to go by, the guess stands in for it.
    const pace = (elapsed + 10 / parallel) / (doneNow + 10);
    const left = `about ${duration((total - done) * pace)} left`;
    bar.show(`of all runs, ${ended} of ${jobs.length} done, ${left}`, done / total);
    return left;
  }

  function say(line: string): void {
    bar.clear();
    console.error(line);
  }

  return {
    held: (job) => say(`${job.title}: ${HELD}`),
    event(job, event) {
      if (event.type === "progress") advance(job, event.fraction);
      else if (event.type === "warning") say(`warning: ${event.text}`);
      else say(`${job.title}: ${event.text} (${advance(job, fractions.get(job)?.at ?? 0)})`);
    },
    ended(job, outcome) {
      ended++;
      // What was not trained here says nothing about the pace.
      if (!fractions.has(job)) fractions.set(job, { from: 1, at: 1 });
      advance(job, 1);
      say(`[${ended}/${jobs.length}] ${job.title} ${describeOutcome(outcome)}`);
    },
    [Symbol.dispose]: () => bar.clear(),
  };
}
