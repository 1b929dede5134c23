/**
 * What compiled cells call. Cells run in three places: Jupyter's kernel, a browser's worker and the
 * grader's sandbox. Each installs hooks that say how it imports a module and hears an interrupt.
 */
import { inspect } from "node:util";
import { onInterruptCheck } from "../../base/interrupt.ts";
import * as globals from "./cell_globals.ts";
import { Interrupted, type Thrown } from "./cell_protocol.ts";

/** The global through which compiled code reaches the hooks, and all of `cell_globals.ts`. */
export const HOOKS = "$kernel";

interface Hooks {
  /** Each turn of a loop calls `poll`, unless `interrupted[0]` is 0. */
  interrupted: ArrayLike<number>;
  /** Throws if the cell is to stop. */
  poll(): void;
  /** Stands for `value` at an `await`. */
  wait(value: unknown): unknown;
  import(specifier: string, options?: ImportCallOptions): unknown;
  /** Whatever else the host's own requests call. */
  [name: string]: unknown;
}

/** Call it once, before the first cell. The library's long computations call `checkInterrupt`. */
export function installHooks(hooks: Hooks, checkInterrupt = hooks.poll): void {
  const all = {
    ...globals,
    ...hooks,
    /** What Tab completes from. */
    get visible() {
      return globals.visibleNames();
    },
  };
  Object.defineProperty(globalThis, HOOKS, { value: Object.freeze(all) });
  onInterruptCheck(checkInterrupt);
  Error.stackTraceLimit = 50; // The default of 10 often ends inside tfjs, short of the cell.
}

/** Whatever was thrown, as texts that can be sent to another thread or process. */
export function describeThrown(error: unknown): Required<Thrown> {
  if (!(error instanceof Error)) return { name: "Uncaught", message: inspect(error), stack: "" };
  return { name: `${error.name}`, message: `${error.message}`, stack: `${error.stack}` };
}

/** Stops a cell that is suspended at an `await`, where no loop would poll. */
export class Cancellation {
  /** Why the cell was stopped. From then on, each of its `await`s rejects at once. */
  stopped?: { cause: unknown };
  readonly #waiting = new Set<(cause: unknown) => void>();

  stop(cause: unknown): void {
    this.stopped ??= { cause };
    for (const reject of this.#waiting) reject(cause);
  }

  /** Awaits `value`, but rejects as soon as the cell is stopped. */
  async wait<T>(value: T): Promise<Awaited<T>> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    Promise.resolve(value).then(resolve, reject);
    if (this.stopped) reject(this.stopped.cause);
    this.#waiting.add(reject);
    try {
      return await promise;
    } catch (error) {
      // Only an error that is made here has a stack that leads back to the line that was waiting.
      if (error instanceof Interrupted && !error.stack?.includes("cell[")) throw new Interrupted();
      throw error;
    } finally {
      this.#waiting.delete(reject);
    }
  }
}

/** Await it before a cell ends: an unhandled rejection comes to light only at the event loop's next turn. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
