/**
 * How long computations are stopped from outside. Training does not yield to the event loop within
 * an epoch, so no signal handler could run: it asks, at each step, a function that its host installs.
 */
let check = (): void => {};

/** Installs the function that `checkInterrupt` calls. It throws to stop the computation. */
export function onInterruptCheck(installed: () => void): void {
  check = installed;
}

/** Call it where stopping leaves nothing half changed. */
export function checkInterrupt(): void {
  check();
}
