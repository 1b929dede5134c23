/** What `kernel.ts` and `cell_runtime.ts` say to each other, from their two processes. */

/** The bytes that are written to the standard input of Deno's kernel. */
export const SIGNALS = { start: 0, interrupt: 1 } as const;

/** The media type under which a `Report` is published, in its place among the displays. */
export const REPORT_TYPE = "application/x-partial-ner-report";

export interface PreparedCell {
  id: string;
  /** What `compileCell` gave. */
  code: string;
  /** What stack traces are to call it. */
  filename: string;
}

export interface Thrown {
  name: string;
  message: string;
  stack?: string;
}

/** How a cell ended. `data` is its value, by media type. */
export interface CellEnd {
  data?: Record<string, unknown>;
  error?: Thrown;
}

/** The end of a cell, or an error that nothing caught and that is not the running cell's. */
export type CellReport = { id: string; end: CellEnd } | { stray: Thrown };

export class Interrupted extends Error {
  override name = "Interrupted";
  override message = "the cell was stopped, and variables are kept";
}
