/**
 * The part of the project's kernel that lives inside Deno's, and runs compiled cells there.
 *
 * Deno's kernel never answers a request whose promise was cut off by an interrupt or a stray
 * exception. So a request only hands a cell over. The cell runs once that request is finished, and
 * publishes its own end. This file and its imports use no package, so they load from any folder.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { runInThisContext } from "node:vm";
import { Worker } from "node:worker_threads";
import {
  type CellReport,
  Interrupted,
  type PreparedCell,
  REPORT_TYPE,
  SIGNALS,
} from "./cell_protocol.ts";
import { Cancellation, describeThrown, installHooks, nextTurn } from "./cell_hooks.ts";

class RunningCell extends Cancellation {
  constructor(readonly filename: string) {
    super();
  }
}

// The thread that reads `SIGNALS`, which must hear an interrupt while a cell keeps the main one busy.
// Standard input closes however the parent process ends, and this process then ends too.
const LISTENER = `import { parentPort, workerData as interrupted } from "node:worker_threads";
for (const byte = new Uint8Array(1); await Deno.stdin.read(byte);) {
  Atomics.store(interrupted, 0, byte[0]);
  parentPort.postMessage(byte[0]);
}
Deno.kill(Deno.pid, "SIGKILL");`;

const { display, format } = Deno.jupyter;
// Saved now, since a cell may replace `console.log` to silence a function.
const { log } = console;

/** 1 from an interrupt until the next cell starts. */
const interrupted = new Int32Array(new SharedArrayBuffer(4));
/** The cell that started whatever code is running, however many awaits and timers ago. */
const origin = new AsyncLocalStorage<RunningCell>();
let running: RunningCell | undefined;
let next: PreparedCell;

const publish = (report: CellReport) => display({ [REPORT_TYPE]: report }, { raw: true });

function poll(): void {
  if (interrupted[0]) throw new Interrupted();
}

/** Code that no cell started is never stopped. */
const wait = <T>(value: T) => (origin.getStore() ?? new Cancellation()).wait(value);

async function run({ code, filename, id }: PreparedCell): Promise<void> {
  const cell = new RunningCell(filename);
  running = cell;
  const evaluate = async () => {
    const value = await runInThisContext(code, { filename })();
    const data = value === undefined ? undefined : await wait(format(value));
    await wait(nextTurn());
    poll();
    return data;
  };
  try {
    await publish({ id, end: { data: await origin.run(cell, evaluate) } });
  } catch (error) {
    await publish({ id, end: { error: describeThrown(error) } });
  } finally {
    if (running === cell) running = undefined;
  }
}

/** Stops the running cell if it caused the error, and otherwise reports the error as a stray one. */
function onUncaught(event: Event, error: unknown, cell: RunningCell | undefined): void {
  event.preventDefault();
  if (error instanceof Interrupted || (cell?.stopped && error === cell.stopped.cause)) return;
  if (cell && cell === running && !cell.stopped) cell.stop(error);
  else publish({ stray: describeThrown(error) });
}

interface TfjsState {
  state: { scopeStack: unknown[]; kernelDepth: number; gradientDepth: number };
  endScope(): void;
}

/**
 * Resets tfjs after a cell was terminated, which runs no `finally` block. Left inside an op, tfjs
 * would record no more gradients.
 */
function recover(): void {
  const engine = (globalThis as { _tfengine?: TfjsState })._tfengine;
  if (!engine) return;
  engine.state.kernelDepth = engine.state.gradientDepth = 0;
  while (engine.state.scopeStack.length) engine.endScope();
}

/** `load` is `import()` as the kernel itself has it, which resolves from the notebook's folder. */
export function install(load: (specifier: string, options?: ImportCallOptions) => unknown): void {
  const hooks = {
    interrupted,
    poll,
    wait,
    recover,
    import: load,

    /** Holds a cell until the signal to start. */
    prepare(cell: PreparedCell): void {
      next = cell;
    },
    /** Sends a mark down the queue of printed text and the queue of displays. */
    async fence(mark: string): Promise<void> {
      log(mark);
      await display({ [mark]: "" }, { raw: true });
    },
  };
  installHooks(hooks, () => {
    poll();
    const stopped = origin.getStore()?.stopped;
    if (stopped) throw stopped.cause;
  });
  addEventListener("error", (event) => {
    // What a timer throws arrives without its origin, which leaves only the stack to go by.
    const isNamed = running && describeThrown(event.error).stack.includes(running.filename);
    onUncaught(event, event.error, isNamed ? running : undefined);
  });
  addEventListener(
    "unhandledrejection",
    (event) => onUncaught(event, event.reason, origin.getStore()),
  );

  const listener = new URL(`data:text/javascript,${encodeURIComponent(LISTENER)}`);
  new Worker(listener, { workerData: interrupted }).on("message", (signal) => {
    if (signal === SIGNALS.start) Promise.resolve(next).then(run);
    else if (running) running.stop(new Interrupted());
  });
}
