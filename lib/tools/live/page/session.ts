/** Runs cells in turn, and says how that is going. */
import type { Message } from "../../kernel/messages.ts";
import { OutputRecorder } from "../../notebooks/outputs.ts";
import type { CellResult } from "../protocol.ts";
import type { Attempt } from "../work.ts";
import type { LiveCell } from "./cell.ts";
import type { Files } from "./files.ts";
import { Runner } from "./runner.ts";

/** Outputs are drawn no more often than this, however fast they come. */
const DRAW_EVERY_MS = 100;

interface SessionPage {
  /** In the page's order. */
  cells(): LiveCell[];
  status(text: string, busy: boolean): void;
  checked(attempts: Attempt[]): void;
}

function describe({ name, line }: NonNullable<CellResult["error"]>, cell: LiveCell): string {
  return `${name} in cell [${cell.code!.execution_count}]${line ? `, line ${line}` : ""}`;
}

export class Session {
  readonly runner: Runner;
  readonly #recorder = new OutputRecorder();
  #queue: LiveCell[] = [];
  /** Settles when the queue is empty. */
  #working?: Promise<void>;
  /** The cell that is running or ran last, under which outputs go. */
  #current?: LiveCell;
  /** The paths that the current cell has written in this run. */
  #written = new Set<string>();
  /** The names that cells have declared in the present worker, even cells that are gone. */
  readonly #declared = new Set<string>();
  #stopping = false;
  #doing = "";
  #count = 0;
  #drawn: Promise<void> = Promise.resolve();
  #drawTimer?: ReturnType<typeof setTimeout>;

  constructor(folder: string, readonly files: Files, readonly page: SessionPage) {
    this.runner = new Runner(folder, {
      output: (msg_type, content) => {
        if (!this.#current) return; // A module that completion loaded has printed.
        this.#recorder.record(this.#current.code!, { header: { msg_type }, content } as Message);
        this.#drawTimer ??= setTimeout(() => this.#draw(), DRAW_EVERY_MS);
      },
      loading: (path) =>
        this.#working && page.status(path ? `Loading ${path}…` : this.#doing, true),
      wrote: (...change) => files.keepWritten(change, this.#written),
    }, () => {
      this.#declared.clear();
      for (const cell of page.cells()) cell.lastRun = undefined;
    });
  }

  #draw(): Promise<void> {
    clearTimeout(this.#drawTimer);
    return this.#drawn = this.#drawn.then(async () => {
      this.#drawTimer = undefined;
      for (const cell of this.page.cells()) await cell.draw();
    });
  }

  #above(cell: LiveCell): LiveCell[] {
    const cells = this.page.cells();
    return cells.slice(0, cells.indexOf(cell)).filter(({ code }) => code);
  }

  /** The cells that a cell needs, directly or through others. */
  #neededBy(cell: LiveCell): LiveCell[] {
    const ids = new Set(cell.dependencies.needs);
    for (const { id, dependencies } of this.#above(cell).reverse()) {
      if (ids.has(id)) dependencies.needs.forEach((need) => ids.add(need));
    }
    return this.page.cells().filter(({ id }) => ids.has(id));
  }

  /**
   * Runs a cell, after those above it that have not run or did not finish, and those that it needs
   * and are out of date. The reader's own unfinished code, which may be an endless loop, runs again
   * only if it is needed.
   */
  run(cell: LiveCell): void {
    const needed = this.#neededBy(cell);
    const isDue = (one: LiveCell) => {
      if (one === this.#current && this.#working) return false;
      if (needed.includes(one)) return !one.isUpToDate;
      return !one.lastRun || (!one.lastRun.finished && !one.dependencies.fingerprint);
    };
    for (const one of [...this.#above(cell).filter(isDue), cell]) {
      if (!one.code || this.#queue.includes(one)) continue;
      this.#queue.push(one);
      if (one !== this.#current || !this.#working) one.state = "waiting";
    }
    this.#working ??= this.#work().then((status) => {
      this.#working = undefined;
      this.#clearQueue();
      this.page.status(status, false);
    });
  }

  /** From the top, with no variable left from before. */
  async runAll(): Promise<void> {
    if (this.#count) await this.restart();
    this.run(this.page.cells().findLast(({ code }) => code)!);
  }

  stop(): void {
    this.#stopping = true;
    this.#clearQueue();
    this.runner.stop();
  }

  async restart(): Promise<void> {
    this.stop();
    this.runner.restart();
    await this.#working;
    this.#count = 0;
  }

  #clearQueue(): void {
    for (const cell of this.#queue.splice(0)) cell.state = "idle";
  }

  /** A name that a cell takes from a cell which is gone, or below it. Grading would not find it. */
  #undeclaredName(cell: LiveCell): string | undefined {
    const above = new Set(this.#above(cell).flatMap(({ dependencies }) => dependencies.declares));
    return [cell, ...this.#neededBy(cell)].flatMap(({ dependencies }) => dependencies.lacks)
      .find((name) => this.#declared.has(name) && !above.has(name));
  }

  async #runOne(cell: LiveCell, files: Map<string, Blob>): Promise<CellResult["error"]> {
    const hasCurrentInputs = this.#neededBy(cell).every(({ isUpToDate }) => isUpToDate);
    const fingerprint = hasCurrentInputs ? cell.dependencies.fingerprint : undefined;
    const undeclared = this.#undeclaredName(cell);
    for (const name of cell.dependencies.declares) this.#declared.add(name);
    this.#written = new Set();
    this.#current = cell;
    cell.begin(++this.#count, fingerprint);
    const request = { source: cell.editor.source, count: this.#count, files };
    const { error, verdicts = [] } = await this.runner.run(request);
    const whyNotCounted = undeclared && verdicts.length
      ? `This does not count: no cell above declares ${undeclared}`
      : undefined;
    // If the worker has been replaced, no cell has run in the new one.
    cell.lastRun &&= { fingerprint, finished: !error, whyNotCounted };
    cell.state = "idle";
    if (fingerprint && verdicts.length && !undeclared) {
      this.page.checked(verdicts.map((verdict) => ({ ...verdict, fingerprint })));
    }
    await this.#draw();
    return error;
  }

  /** Runs the queue, and gives the last status. A failure holds up only the cells that need it. */
  async #work(): Promise<string> {
    this.#stopping = false;
    this.page.status("Running…", true);
    const failed: LiveCell[] = [];
    let failure: { cell: LiveCell; text: string } | undefined;
    let reachedEnd = true;
    while (this.#queue.length) {
      const files = await this.files.saved.all();
      const cell = this.#queue.shift();
      if (!cell) break; // The reader has pressed Stop meanwhile.
      const cells = this.page.cells().filter(({ code }) => code);
      if (!cells.includes(cell)) continue; // It has been removed.
      reachedEnd = false;
      if (this.#neededBy(cell).some((one) => failed.includes(one) && !one.isUpToDate)) {
        cell.state = "idle";
        continue;
      }
      this.#doing = `Running cell ${cells.indexOf(cell) + 1} of ${cells.length}…`;
      this.page.status(this.#doing, true);
      const error = await this.#runOne(cell, files);
      reachedEnd = !error;
      if (!error) continue;
      if (error.name === "Interrupted") return `Stopped: ${error.message}`;
      cell.editor.markErrorLine(error.line);
      failed.push(cell);
      failure ??= { cell, text: describe(error, cell) };
      if (!cell.lastRun) break; // The worker is gone, with all that the rest of the queue needs.
    }
    if (this.#stopping) return "Stopped: variables are kept";
    if (!failure) return "Finished";
    const more = failed.length > 1 ? `, and ${failed.length - 1} more` : "";
    if (reachedEnd) return `Finished, but for a failure: ${failure.text}${more}`;
    failure.cell.reveal("center");
    return `Stopped: ${failure.text}${more}`;
  }
}
