import assert from "node:assert/strict";
import { JNLPBA_TYPES } from "../../lib/corpus/datasets.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { REFERENCE_FOLDER } from "../../lib/runs/records.ts";
import {
  planAblations,
  planBudgets,
  planRows,
  planTable2,
  type Setup,
} from "../../lib/runs/table2/plan.ts";
import { loadTable2Runs } from "../../lib/runs/table2/record.ts";
import { fingerprintVectors, SHIPPED_VECTORS } from "../../lib/vectors/load.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions(
  "the reference runs are those that docs/results.md's commands plan",
  async () => {
    const records = await loadTable2Runs(REFERENCE_FOLDER);
    // A run's name depends on the corpus through its hashes alone, so any sentences will do.
    const { vectors: _, ...hashes } = records[0].settings.hashes;
    const sentences = toyDataset({ train: 5, devel: 5, test: 5 });
    const dataset = { ...sentences, name: "jnlpba", types: JNLPBA_TYPES, hashes };
    const vectors = { hash: await fingerprintVectors(SHIPPED_VECTORS) };
    const setup = (recipe: Setup["recipe"], seed = 1): Setup => ({
      dataset,
      vectors,
      recipe,
      seed,
    });
    const rows = ["partial", "standard-small", "standard-all"] as const;
    const planned = [
      planTable2(setup("quick"), false),
      planRows(setup("paper"), [...rows, "concat"]),
      planBudgets(setup("fast")),
      planAblations(setup("fast")),
      ...[1, 2, 3].flatMap((seed) => [
        planTable2(setup("fast", seed), true),
        planRows(setup("strong", seed), rows),
      ]),
    ].flat();
    assert.deepEqual(new Set(records.map(({ id }) => id)), new Set(planned.map(({ id }) => id)));
  },
);
