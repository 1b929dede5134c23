/**
 * How long computations are stopped from outside. Training does not yield to the event loop within
 * an epoch, so no signal handler could run: it asks, at each step, a function that its host installs.
 */

/** On the global object, since a notebook may import another copy of the library than its kernel's. */
const CHECK = Symbol.for("partial-ner.checkInterrupt");

/** Installs the function that `checkInterrupt` calls. It throws to stop the computation. */
export function onInterruptCheck(installed: () => void): void {
  Reflect.set(globalThis, CHECK, installed);
}

/** Call it where stopping leaves nothing half changed. */
export function checkInterrupt(): void {
  Reflect.get(globalThis, CHECK)?.();
}
