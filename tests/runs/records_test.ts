import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { recordPath } from "../../lib/runs/records.ts";
import { loadTable2Runs } from "../../lib/runs/table2/record.ts";
import { testWithPermissions } from "../support.ts";

const fixture = () => projectPath("tests", "fixtures", "run-v1");

testWithPermissions("version 1 records open whole", async () => {
  const records = await loadTable2Runs(fixture());
  assert.equal(records.length, readdirSync(join(fixture(), "records")).length);
  assert.ok(records.some(({ proposals }) => proposals));
  for (const record of records) {
    assert.deepEqual(record, JSON.parse(await Deno.readTextFile(recordPath(fixture(), record.id))));
  }
});

testWithPermissions(
  "a redone run replaces the old one, and a bad record is named",
  async (folder) => {
    cpSync(fixture(), folder, { recursive: true });
    const before = await loadTable2Runs(folder), path = recordPath(folder, "redone");
    const redone = { ...before[0], id: "redone", finished: "2999-01-01T00:00:00.000Z" };
    await Deno.writeTextFile(path, JSON.stringify(redone));
    assert.deepEqual(await loadTable2Runs(folder), [redone, ...before.slice(1)]);

    await Deno.writeTextFile(path, JSON.stringify(redone).slice(0, 500));
    await assert.rejects(
      loadTable2Runs(folder),
      /^UserError: Cannot read .*redone.json: it is damaged/,
    );
    await Deno.writeTextFile(path, JSON.stringify({ ...redone, version: 2 }));
    await assert.rejects(loadTable2Runs(folder), /redone.json: it is no version 1 run record/);
  },
);
