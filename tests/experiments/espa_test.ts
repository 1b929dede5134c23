import assert from "node:assert/strict";
import {
  ESPA,
  espaJob,
  EspaRecord,
  formatGain,
  pairedGains,
  sweepBudgets,
} from "../../lib/experiments/espa.ts";
import { loadRuns } from "../../lib/experiments/experiment.ts";
import { estimate } from "../../lib/scoring/bootstrap.ts";
import { tableFiles } from "../../lib/experiments/table.ts";
import { saveRecord } from "../../lib/jobs/records.ts";
import { madeUpTask } from "../espa/made_up.ts";
import { testWithPermissions } from "../support.ts";
import fixture from "../fixtures/espa-record-v1.json" with { type: "json" };

const released = EspaRecord.parse(fixture);

Deno.test("a version 1 record is still the record of its job", () => {
  const { id, settings } = espaJob("chunking", 1);
  assert.deepEqual([released.id, released.settings], [id, settings]);
});

Deno.test("intervals match a table of Student's t", () => {
  // The standard error of 1…5 is √0.5, and t is 2.776 at 4 degrees of freedom.
  const { mean, margin } = estimate([1, 2, 3, 4, 5]);
  assert(mean === 3 && Math.abs(margin - 2.776 * Math.SQRT1_2) < 1e-3);
  assert.deepEqual([[-0.25], [-0.001], [1, 3]].map(estimate).map(formatGain), [
    "−0.25",
    "0.00",
    "+2.00 ± 12.71",
  ]);
});

Deno.test("gains are paired by seed, and leave out the budget where the schemes are one", () => {
  const records = [20, 50, 80].map((level) => ({
    ...released,
    outcomes: released.outcomes.map((outcome) => {
      const gain = outcome.scheme === "espa" ? outcome.budget / 10 : 0;
      return { ...outcome, test: { correct: level + gain, predicted: 100, gold: 100 } };
    }),
  }));
  const { overall, best, byBudget } = pairedGains(records, "complete");
  assert.deepEqual([overall, best].map(formatGain), ["+5.00 ± 0.00", "+9.00 ± 0.00"]);
  assert.deepEqual([best.budget, byBudget.length], [90, 9]);
});

testWithPermissions("a sweep becomes a record without text, and then espa.csv", async (out) => {
  const job = espaJob("roles", 1);
  await saveRecord(out, job, null, {
    ...await sweepBudgets(await madeUpTask("roles"), job.settings, () => {}),
    cpuSeconds: 1,
  });
  const [record] = await loadRuns(ESPA, out);
  assert.deepEqual(record.data.pool, { structures: 90, labels: 180, breaking: 4 });
  assert.doesNotMatch(JSON.stringify(record), /owls|mice/);
  const { "espa.csv": csv, "espa.md": text } = tableFiles(ESPA.tables, [record]);
  const lines = csv.trim().split("\n");
  assert.deepEqual([lines[0], lines.length], ["task,scheme,budget,seed,f1", 31]);
  assert.deepEqual(lines.slice(10, 12).map((line) => line.split(",", 4).join()), [
    "roles,complete,100,1",
    "roles,complete-drop-empty,10,1",
  ]);
  assert.match(text, /4 of 90/);
});
