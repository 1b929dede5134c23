/** Progress bars for jobs that a notebook runs. */
import type { Job } from "../runs/job.ts";
import { describeOutcome, HELD, type Observer } from "../runs/local.ts";
import { GREY, PALETTE, translucent } from "./colours.ts";
import { markup } from "./markup.ts";
import { htmlBundle, plainGrid } from "./output.ts";

export interface JobProgress extends Observer {
  /** Await it before the cell ends, so that the last state is the one that stays. */
  finish(): Promise<void>;
}

function bar(fraction: number) {
  const filled = `height:12px;width:${Math.round(100 * fraction)}%;background-color:${PALETTE[0]}`;
  const track = `background-color:${translucent(GREY, 0.25)}`;
  return markup`<div style="${track}"><div style="${filled}"></div></div>`;
}

/** One output, with a line for each job, that follows `runLocally`. */
export function jobProgress(jobs: readonly Job[]): JobProgress {
  const lines = new Map(
    jobs.map(({ id, title }) => [id, { title, fraction: 0, status: "waiting" }]),
  );
  const display_id = crypto.randomUUID(), warnings: string[] = [];
  const grid = "display:grid;grid-template-columns:max-content 160px auto;column-gap:12px;" +
    "row-gap:4px;align-items:center";

  async function publish(update: boolean): Promise<void> {
    const rows = [...lines.values()];
    const cells = rows.map(({ title, fraction, status }) =>
      markup`<div>${title}</div>${bar(fraction)}<div>${status}</div>`
    );
    const below = warnings.map((text) => markup`<div>${text}</div>`);
    const bundle = htmlBundle(
      markup`<div style="${grid}">${cells}</div>${below}`,
      [plainGrid(rows.map(({ title, status }) => [title, status])), ...warnings].join("\n"),
    );
    await Deno.jupyter.display(bundle, { raw: true, display_id, update });
  }

  // An observer cannot wait, so drawings queue up and arrive in order.
  let drawn = publish(false);
  function change({ id }: Job, changes: { fraction?: number; status?: string }): void {
    Object.assign(lines.get(id)!, changes);
    drawn = drawn.then(() => publish(true));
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
