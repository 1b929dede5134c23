import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { recordPath } from "../../lib/runs/records.ts";
import { loadTable2Runs } from "../../lib/runs/table2/record.ts";
import { formatTable2 } from "../../lib/runs/table2/tables.ts";
import { SHIPPED_ENRICHMENT } from "../../lib/vectors/enrich.ts";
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

testWithPermissions("a table says so if only some of its runs had subword vectors", async () => {
  const [record] = await loadTable2Runs(fixture());
  const run = (seed: number, enrichment?: typeof SHIPPED_ENRICHMENT) => {
    const recipe = { ...record.settings.recipe, enrichment };
    return {
      ...record,
      settings: { ...record.settings, method: "partial" as const, seed, recipe },
    };
  };
  const [plain, enriched] = [[run(1), run(2)], [run(3, SHIPPED_ENRICHMENT)]];
  assert.match(formatTable2([...plain, ...enriched]), /MIXED: 2 of 3 runs lack subword vectors/);
  for (const alike of [plain, enriched]) assert.doesNotMatch(formatTable2(alike), /MIXED/);
});
