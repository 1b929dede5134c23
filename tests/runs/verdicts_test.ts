import assert from "node:assert/strict";
import type { Table2Record } from "../../lib/runs/table2/record.ts";
import { judgeClaims } from "../../lib/runs/table2/verdicts.ts";

/** A run that finds the first `f1` percent of 1,000 one-entity sentences. */
const run = (types: number, method: string, f1: number, seed = 1, recipe = "fast") =>
  ({
    settings: { types: Array(types).fill(""), method, seed, share: 1, recipe: { name: recipe } },
    testCounts: Array.from({ length: 1000 }, (_, s) => [s < 10 * f1 ? 1 : 0, 1, 1]),
  }) as Table2Record;

Deno.test("a claim needs all its comparisons, and one failure refutes it", () => {
  const runs = [3, 4, 5].flatMap((types) => [
    run(types, "partial", 70),
    run(types, "concat", 10),
    run(types, "propagate", 60),
    run(types, "standard-small", types === 4 ? 75 : 60),
    run(types, "standard-all", 70.5),
  ]);
  const findings = judgeClaims([...runs, run(5, "propagate-hard", 99, 1, "quick")], "fast");
  assert.deepEqual(findings.map(({ verdict }) => verdict), [
    "reproduced",
    "inconclusive", // The hard reading has not been run on this recipe.
    "not reproduced",
    "reproduced", // Behind, but by less than the margin.
    "inconclusive", // Equal scores.
  ]);
});

Deno.test("only the seeds that both rows have are paired", () => {
  const runs = [run(5, "partial", 70, 1), run(5, "partial", 80, 2), run(5, "concat", 50, 2)];
  const [{ bySeed, paper }] = judgeClaims(runs, "fast")[0].comparisons;
  assert.deepEqual(bySeed, [30]);
  assert.equal(paper!.toFixed(2), "56.11");
});
