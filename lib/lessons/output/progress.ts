/** Progress bars, for any cell that takes more than a moment. */
import { checkInterrupt } from "../../base/interrupt.ts";
import { PALETTE } from "./colours.ts";
import { markup } from "./markup.ts";
import { formatNumber } from "./numbers.ts";
import { type Bundle, htmlBundle, liveOutput, plainGrid } from "./output.ts";
import { htmlTable, td } from "./html_table.ts";

/** One bar. `fraction` runs from 0 to 1. */
export interface ProgressRow {
  title: string;
  fraction: number;
  status: string;
}

/** Marks an output as progress bars, which slides leave out. No viewer draws this media type. */
export const PROGRESS_TYPE = "application/vnd.partial-ner.progress+json";

const BAR_LETTERS = 20;
const LEAST_PAUSE_MS = 200;

/** Progress bars, with lines of text `below`. They are block characters, so they need no styles. */
export function progressBundle(
  rows: readonly ProgressRow[],
  below: readonly string[] = [],
): Bundle {
  const lines = rows.map(({ title, fraction, status }) => {
    const filled = Math.round(BAR_LETTERS * Math.min(1, Math.max(0, fraction)));
    const bar = "█".repeat(filled) + "░".repeat(BAR_LETTERS - filled);
    const cells = [title, markup`<span style="color:${PALETTE[0]}">${bar}</span>`, status];
    return cells.map((cell) => td(cell, "text-align:left"));
  });
  const notes = below.map((text) => markup`<div>${text}</div>`);
  const plain = [plainGrid(rows.map(({ title, status }) => [title, status])), ...below].join("\n");
  return { ...htmlBundle(markup`${htmlTable(lines)}${notes}`, plain), [PROGRESS_TYPE]: {} };
}

/**
 * A bar that you move yourself: `await bar(done, "F1 71.2")`, where `done` runs up to `total`. It
 * redraws at most five times a second, and always at the end. Interrupting the cell stops it here.
 */
export function progressBar(
  title: string,
  total: number,
): (done: number, status?: string) => Promise<void> {
  const publish = liveOutput();
  let due = 0;
  return async (done, status = `${formatNumber(done)} of ${formatNumber(total)}`) => {
    checkInterrupt();
    if (done < total && performance.now() < due) return;
    await publish(progressBundle([{ title, fraction: total ? done / total : 1, status }]));
    due = performance.now() + LEAST_PAUSE_MS;
  };
}

/** The items, under a progress bar: `for await (const epoch of progress("Epochs", range(5)))`. */
export async function* progress<Item>(title: string, items: Iterable<Item>): AsyncGenerator<Item> {
  const all = [...items];
  const bar = progressBar(title, all.length);
  for (const [done, item] of all.entries()) {
    await bar(done);
    yield item;
  }
  await bar(all.length);
}
