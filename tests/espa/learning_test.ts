import assert from "node:assert/strict";
import { seededRandom } from "../../lib/base/random.ts";
import { baselineCounts } from "../../lib/espa/baseline.ts";
import { trainPerceptron } from "../../lib/espa/perceptron.ts";
import { SCHEME_NAMES, simulate } from "../../lib/espa/simulation.ts";
import { countLabels, TASK_NAMES } from "../../lib/espa/task.ts";
import { scoreCounts } from "../../lib/scoring/f1.ts";
import { testWithPermissions } from "../support.ts";
import { madeUpTask } from "./made_up.ts";

const settings = { seed: 1, epochs: 5, rounds: 1 };

Deno.test("the lazy average is the mean of the weights after every example", () => {
  const random = seededRandom(1), F = 8, L = 3, epochs = 3;
  const items = Array.from({ length: 20 }, () => ({
    features: Int32Array.from(random.shuffled([...Array(F).keys()]).slice(random.integer(F))),
    label: random.integer(L),
  }));
  const weights = new Array<number>(F * L).fill(0), mean = [...weights], order = seededRandom(2);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { features, label } of order.shuffled(items)) {
      const scores = [0, 1, 2].map((y) => features.reduce((sum, f) => sum + weights[f * L + y], 0));
      const guess = scores.indexOf(Math.max(...scores));
      for (const f of features) weights[f * L + label]++, weights[f * L + guess]--;
      weights.forEach((weight, i) => mean[i] += weight / (epochs * items.length));
    }
  }
  const examples = items.map(({ features, label }) => (
    { input: { features: [features], constraints: [] }, labels: [label] }
  ));
  const shape = { labelNames: ["a", "b", "c"], featureCount: F };
  const lazy = trainPerceptron(shape, examples, epochs, seededRandom(2));
  assert(mean.every((weight, i) => Math.abs(weight - lazy[i]) < 1e-9));
});

Deno.test("a label that claims nothing counts on neither side", () => {
  const [gold, predicted] = [[0, 1, 3, 3, 1], [0, 3, 3, 2, 0]];
  assert.deepEqual(countLabels(gold, predicted, 3), { correct: 1, predicted: 3, gold: 3 });
  assert.deepEqual(countLabels(gold, predicted), { correct: 2, predicted: 5, gold: 5 });
});

for (const name of TASK_NAMES) {
  testWithPermissions(
    `${name}: the perceptron learns a rule that the baseline cannot`,
    async () => {
      const task = await madeUpTask(name), baseline = scoreCounts(baselineCounts(task)).f1;
      const { test } = await (await simulate(task, settings)).run("complete", 100);
      assert(baseline > 20 && baseline < 80, `the baseline scores ${baseline}`);
      assert(scoreCounts(test).f1 > 95, `the perceptron scores ${scoreCounts(test).f1}`);
    },
  );

  testWithPermissions(
    `${name}: the schemes cost the same, and fill in what they keep`,
    async () => {
      const task = await madeUpTask(name), { run } = await simulate(task, settings);
      const [complete, espa, dropped] = await Promise.all(
        SCHEME_NAMES.map((each) => run(each, 40)),
      );
      const all = task.pool.flatMap(({ labels }) => labels).length, known = Math.round(0.4 * all);
      assert.deepEqual([complete, espa, dropped].map(({ labels }) => labels.known), [
        known,
        known,
        known,
      ]);
      assert.deepEqual([complete.labels.filled, espa.labels.filled], [all - known, all - known]);
      assert(dropped.labels.filled < 6 && espa.structures.part > complete.structures.part);
      assert.deepEqual(await (await simulate(task, settings)).run("espa", 40), espa);
    },
  );
}

testWithPermissions("constraints are lifted only where known labels break them", async () => {
  const { run } = await simulate(await madeUpTask("roles"), settings);
  assert.equal((await run("espa", 100)).lifted, 4);
  assert.equal((await run("espa", 40)).lifted, 0); // No predicate has both its labels known.
});

testWithPermissions(
  "the pool's hidden labels reach nothing but the tally of correct ones",
  async () => {
    const task = await madeUpTask("temporal");
    const pool = task.pool.map(({ input, labels }) => ({ input, labels: labels.map(() => 2) }));
    const [honest, altered] = await Promise.all(
      [task, { ...task, pool }].map(async (each) =>
        (await simulate(each, settings)).run("espa", 0)
      ),
    );
    assert.deepEqual(altered.test, honest.test);
    assert(altered.labels.filledCorrectly < honest.labels.filledCorrectly);
  },
);

Deno.test("each corpus is split as the protocol says", async () => {
  const tasks = await Promise.all(TASK_NAMES.map(madeUpTask));
  assert.deepEqual(
    tasks.map(({ initial, pool, test }) => [initial.length, pool.length, test.length]),
    [[78, 42, 30], [10, 90, 24], [3, 27, 30], [1, 27, 30]],
  );
  assert.deepEqual(Object.values(tasks[2].leftOut), [1]);
});
