/**
 * What the grader and a sandbox's two threads agree on.
 *
 * A sandbox's clock counts the processor time that it uses, and the time that it spends waiting
 * with nothing to do. Time lost to other programs is not counted, so a busy machine costs no marks.
 */

/** How often the clock is read. */
export const TICK_MS = 100;

/** What the grader sends in place of a request, to stop the one in hand. */
export const INTERRUPT = "interrupt";

/** The exit status of a sandbox that has used too much memory. */
export const OUT_OF_MEMORY = 42;

/** The memory that a sandbox's two threads share. Each array holds one number. */
export interface SharedCounters {
  /** 1 from an interrupt until the next request. */
  readonly interrupted: Int32Array;
  /** The ticks that requests have spent waiting with nothing to do. */
  readonly idleTicks: Int32Array;
}
