/** The page's side of the worker. It starts when it is first needed. */
import { type Remote, wrap } from "comlink";
import {
  type CellResult,
  LIVE_FOLDER,
  type RunRequest,
  siteUrl,
  type Suggestion,
  type WorkerEvents,
} from "../protocol.ts";
import type { CALLS } from "../worker/main.ts";

/** How long a cell has to stop by itself before its worker is ended. */
const GRACE_MS = 3000;
/** How long completion waits for the worker's names, which a busy worker never sends. */
const NAMES_MS = 1500;

const NOT_LOADED =
  "the code that runs cells did not load. Check the connection, and run the cell again";

export class Runner {
  #started?: { worker: Worker; calls: Remote<typeof CALLS> };
  #running?: {
    stopUrl: string;
    end(result: CellResult): void;
    timer?: ReturnType<typeof setTimeout>;
  };

  /** `folder` is the notebook's. `onRestart` hears that every variable is gone. */
  constructor(
    readonly folder: string,
    readonly events: WorkerEvents,
    readonly onRestart: () => void,
  ) {}

  get #calls(): Remote<typeof CALLS> {
    if (this.#started) return this.#started.calls;
    const worker = new Worker(siteUrl(`${LIVE_FOLDER}/worker.js`), {
      type: "module",
      name: this.folder,
    });
    worker.onmessage = ({ data: { event, args } }) => Reflect.get(this.events, event)?.(...args);
    worker.onerror = ({ message = NOT_LOADED }) => this.restart({ name: "Error", message });
    this.#started = { worker, calls: wrap(worker) };
    return this.#started.calls;
  }

  /** One cell at a time. */
  async run(request: RunRequest): Promise<CellResult> {
    const { promise, resolve } = Promise.withResolvers<CellResult>();
    const stopUrl = URL.createObjectURL(new Blob(["run"]));
    this.#running = { stopUrl, end: resolve };
    this.#calls.run(request, stopUrl).then(
      resolve,
      ({ name, message }) => this.restart({ name, message }),
    );
    const result = await promise;
    clearTimeout(this.#running.timer);
    URL.revokeObjectURL(stopUrl);
    this.#running = undefined;
    if (result.needsNewWorker) this.restart();
    return result;
  }

  stop(): void {
    if (!this.#running) return;
    URL.revokeObjectURL(this.#running.stopUrl);
    this.#calls.stop();
    const message = "the cell would not stop, so its variables and all others are gone";
    const end = () => this.restart({ name: "Interrupted", message });
    this.#running.timer ??= setTimeout(end, GRACE_MS);
  }

  /** Ends the worker. `error` is what a cell that is running ends with. */
  restart(error = { name: "Interrupted", message: "the lesson was started afresh" }): void {
    if (this.#started) {
      this.#started.worker.onmessage = null; // Some of its events may still be on their way.
      this.#started.worker.terminate();
    }
    this.#started = undefined;
    if (this.#running) {
      this.events.output("error", { ename: error.name, evalue: error.message, traceback: [] });
      this.#running.end({ error });
    }
    this.onRestart();
  }

  /** The properties of a dotted name, or the exports of a module, which may have to load first. */
  async names(of: string[] | string): Promise<Suggestion[]> {
    if (this.#running) return [];
    if (typeof of === "string") return await this.#calls.exportsOf(of).catch(() => []);
    const late = new Promise<[]>((resolve) => setTimeout(resolve, NAMES_MS, []));
    return await Promise.race([this.#calls.namesAt(of).catch(() => []), late]);
  }
}
