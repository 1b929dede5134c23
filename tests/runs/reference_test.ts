import assert from "node:assert/strict";
import { type Experiment, loadRuns } from "../../lib/runs/experiment.ts";
import { EXPERIMENTS } from "../../lib/runs/experiments.ts";
import { REFERENCE_FOLDER } from "../../lib/runs/records.ts";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { testWithPermissions } from "../support.ts";

testWithPermissions("today's code would plan every reference run under its very id", async () => {
  const kinds = new Map(Object.values<Experiment>(EXPERIMENTS).map((each) => [each.kind, each]));
  const planned = [];
  for (const experiment of kinds.values()) {
    for (const record of await loadRuns(experiment, REFERENCE_FOLDER)) {
      planned.push(`${experiment.current(record)?.id}.json`);
    }
  }
  assert.deepEqual(planned.sort(), readdirSync(join(REFERENCE_FOLDER, "records")).sort());
});
