import assert from "node:assert/strict";
import { JNLPBA_TYPES } from "../../lib/corpus/parts.ts";
import { chooseRuns } from "../../lib/display/chosen_runs.ts";
import type { Table2Record } from "../../lib/runs/table2/record.ts";

/** A record with only the settings that the choice reads. */
function run(method: string, name: string, seed = 1, changes = {}): Table2Record {
  const settings = { corpus: "jnlpba", types: JNLPBA_TYPES, share: 1, method, seed, ...changes };
  return { settings: { ...settings, recipe: { name } } } as Table2Record;
}

Deno.test("chooseRuns() takes fast, or else quick, at the lowest seed that has every method", () => {
  const records = [
    run("partial", "quick"),
    run("concat", "quick"),
    run("partial", "fast", 10),
    run("partial", "fast", 2),
    run("concat", "fast", 3),
  ];
  assert.equal(chooseRuns(records, ["partial"]).of("partial"), records[3]);
  const both = chooseRuns(records, ["partial", "concat"]);
  assert.equal(both.caption, "JNLPBA 5-split, quick recipe, seed 1");
  assert.throws(() => both.of("propagate"), /no propagate run/);
});

Deno.test("chooseRuns() passes over toy runs, other splits, budgets and recipes", () => {
  const others = [
    run("partial", "fast", 1, { corpus: "toy" }),
    run("partial", "fast", 1, { types: JNLPBA_TYPES.slice(0, 3) }),
    run("partial", "fast", 1, { share: 0.5 }),
    ...["fast-no-characters", "paper", "strong"].map((name) => run("partial", name)),
  ];
  assert.throws(() => chooseRuns(others, ["partial"]), /No recipe has/);
});

Deno.test("chooseRuns() wants a teacher for every fold", () => {
  const teachers = (name: string) => JNLPBA_TYPES.map(() => run("teacher", name));
  const records = [...teachers("fast").slice(1), ...teachers("quick")];
  assert.match(chooseRuns(records, ["teacher"]).caption, /quick/);
});
