/** What the lessons count in JNLPBA, kept for readers who lack it. It holds no text or position. */
import type { Dataset } from "../corpus/parts.ts";
import { findDataset } from "../datasets/datasets.ts";
import { note } from "./output/notes.ts";
import { show } from "./output/output.ts";
import STORED from "./counts.json" with { type: "json" };

/** Each distinct row's values, after the number of times that it occurs. */
interface Tally {
  /** The rows' keys, unless they are lists. */
  columns?: string[];
  rows: unknown[][];
}

/** Counts equal rows, and sorts them so that the tally says nothing of their order in the corpus. */
export function tallyRows(all: readonly object[]): Tally {
  const rows = [...Map.groupBy(all, (row) => JSON.stringify(row))]
    .sort(([a], [b]) => a < b ? -1 : 1)
    .map(([, alike]) => [alike.length, ...Object.values(alike[0])]);
  return Array.isArray(all[0]) ? { rows } : { columns: Object.keys(all[0]), rows };
}

/** The rows that the lesson's own cell gave on JNLPBA, in the order of their tally. */
function storedRows(name: string): unknown[] {
  const { columns, rows } = (STORED as Record<string, Tally>)[name] ?? {};
  if (!rows) throw new RangeError(`Counting "${name}" needs JNLPBA: see docs/data.md`);
  return rows.flatMap(([count, ...values]) =>
    Array.from(
      { length: count as number },
      () => columns ? Object.fromEntries(columns.map((key, c) => [key, values[c]])) : [...values],
    )
  );
}

/**
 * The rows that `count` makes of JNLPBA. Without the corpus it says so, and gives the rows that
 * the lesson's own `count` made, which are stored under `name` in no particular order.
 */
export async function countOnJnlpba<Row>(
  name: string,
  count: (jnlpba: Dataset) => Row[],
): Promise<Row[]> {
  const jnlpba = await findDataset("jnlpba");
  if (jnlpba) return count(jnlpba);
  const rows = storedRows(name) as Row[];
  await show(note(
    "JNLPBA was not found, so this cell gives the real counts that it made before, and editing " +
      "it changes nothing. docs/data.md says how to get the corpus.",
    { title: "Stored counts" },
  ));
  return rows;
}
