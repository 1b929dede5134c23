/** For the lessons' claims: holds lib/lessons/counts.json to what their cells count. */
import assert from "node:assert/strict";
import { projectPath } from "../lib/base/files.ts";
import { tallyRows } from "../lib/lessons/counts.ts";

const FILE = projectPath("lib", "lessons", "counts.json");

/** With `PARTIAL_NER_RECOUNT=1` it stores the rows instead. */
export function requireStored(name: string, rows: readonly object[]): void {
  const stored = JSON.parse(Deno.readTextFileSync(FILE)), fresh = tallyRows(rows);
  if (Deno.env.get("PARTIAL_NER_RECOUNT")) {
    const aRowALine = JSON.stringify({ ...stored, [name]: fresh }).replace(/\[\d+,/g, "\n$&");
    return Deno.writeTextFileSync(FILE, `${aRowALine}\n`);
  }
  const advice = `The stored "${name}" are stale: save the lesson with PARTIAL_NER_RECOUNT=1`;
  assert.deepEqual(stored[name], fresh, advice);
}
