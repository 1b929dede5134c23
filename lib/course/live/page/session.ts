/** Runs cells in turn, and says how that is going. */
import type { Message } from "../../messages.ts";
import { OutputRecorder } from "../../outputs.ts";
import type { Ending, FileChange } from "../protocol.ts";
import type { Drawing, LiveCell } from "./cell.ts";
import { Runner } from "./runner.ts";

/** Outputs are drawn no more often than this, however fast they come. */
const DRAW_EVERY_MS = 100;

export interface SessionPage {
  /** In the page's order. */
  cells(): LiveCell[];
  status(text: string, busy: boolean): void;
  checked(source: string, verdict: NonNullable<Ending["verdict"]>): void;
  wrote(changes: FileChange[]): void;
}

export class Session {
  readonly runner: Runner;
  drawing?: Drawing;
  readonly #recorder = new OutputRecorder();
  #queue: LiveCell[] = [];
  /** Settles when the queue is empty. */
  #working?: Promise<void>;
  /** The cell that is running or ran last, under which outputs go. */
  #current?: LiveCell;
  #stopping = false;
  #doing = "";
  #count = 0;
  #drawn: Promise<void> = Promise.resolve();
  #drawTimer?: ReturnType<typeof setTimeout>;

  constructor(folder: string, files: ReadonlyMap<string, Blob>, readonly page: SessionPage) {
    this.runner = new Runner(folder, files, {
      output: (msg_type, content) => {
        if (!this.#current) return; // A module that completion loaded has printed.
        this.#recorder.record(this.#current.code!, { header: { msg_type }, content } as Message);
        this.#drawTimer ??= setTimeout(() => this.#draw(), DRAW_EVERY_MS);
      },
      loading: (path) =>
        this.#working && page.status(path ? `Loading ${path}…` : this.#doing, true),
      wrote: page.wrote,
      restarted: () => page.cells().forEach((cell) => cell.hasRun = false),
    });
  }

  #draw(): Promise<void> {
    clearTimeout(this.#drawTimer);
    return this.#drawn = this.#drawn.then(async () => {
      this.#drawTimer = undefined;
      for (const cell of this.page.cells()) await cell.draw(this.drawing!);
    });
  }

  /** Runs a cell, after those above it that have not run yet, since it may need their names. */
  run(cell: LiveCell): void {
    const cells = this.page.cells(), above = cells.slice(0, cells.indexOf(cell));
    for (const one of [...above.filter(({ hasRun }) => !hasRun), cell]) {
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
    this.run(this.page.cells().at(-1)!);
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

  /** Gives the last status. */
  async #work(): Promise<string> {
    this.#stopping = false;
    this.page.status("Starting…", true);
    try {
      this.drawing ??= await import("./outputs.ts");
    } catch {
      return "Stopped: the code that runs cells did not load. Check the connection, and reload";
    }
    for (let cell; (cell = this.#queue.shift());) {
      const cells = this.page.cells().filter(({ code }) => code), { source } = cell.editor;
      if (!cells.includes(cell)) continue; // It has been removed.
      this.page.status(
        this.#doing = `Running cell ${cells.indexOf(cell) + 1} of ${cells.length}…`,
        true,
      );
      (this.#current = cell).begin(++this.#count);
      const { error, verdict } = await this.runner.run(source, this.#count);
      cell.state = "idle";
      if (verdict) this.page.checked(source, verdict);
      await this.#draw();
      if (!error) continue;
      if (error.name === "Interrupted") return `Stopped: ${error.message}`;
      cell.editor.blame(error.line);
      cell.reveal("center");
      return `Stopped: ${error.name} in cell [${this.#count}]${
        error.line ? `, line ${error.line}` : ""
      }`;
    }
    return this.#stopping ? "Stopped: variables are kept" : "Finished";
  }
}
