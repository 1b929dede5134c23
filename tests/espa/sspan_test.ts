import assert from "node:assert/strict";
import { UNKNOWN } from "../../lib/espa/annotation.ts";
import { codl, type Learner, sspan } from "../../lib/espa/sspan.ts";

/** Points on a line, two classes, and the midpoint of the class means as the model. */
const midpoint: Learner<number, number> = {
  learn(examples) {
    const mean = (label: number) => {
      const own = examples.filter(({ labels }) => labels[0] === label);
      return own.reduce((sum, { input }) => sum + input, 0) / own.length;
    };
    return Promise.resolve((mean(0) + mean(1)) / 2);
  },
  infer: (cut, structures) =>
    structures.map(({ input, known = [UNKNOWN] }) =>
      known[0] === UNKNOWN ? [+(input > cut)] : known
    ),
};
const complete = [{ input: 0, labels: [0] }, { input: 2, labels: [1] }];

Deno.test("CoDL follows hard EM, worked by hand, until filling in changes nothing", async () => {
  const seen: unknown[] = [];
  const result = await codl(midpoint, complete, [3, 4, 15], {
    rounds: 10,
    onRound: ({ round, filled, model }) => void seen.push([round, filled.flat(), model]),
  });
  // From a cut at 1: (0 + 24/4) / 2, then (3/2 + 21/3) / 2, then (7/3 + 17/2) / 2.
  const last = (7 / 3 + 17 / 2) / 2;
  assert.deepEqual(seen, [[1, [1, 1, 1], 3], [2, [0, 1, 1], 4.25], [3, [0, 0, 1], last]]);
  assert.deepEqual(result, { model: last, rounds: 3, converged: true });
});

Deno.test("SSPAN stops at its limit, and starts from a given initial model", async () => {
  const pool = [{ input: 3 }, { input: 4 }, { input: 15 }];
  const after = (rounds: number, initial?: number) =>
    sspan(midpoint, complete, pool, { rounds, initial });
  assert.deepEqual(await after(0), { model: 1, rounds: 0, converged: false });
  assert.deepEqual(await after(1), { model: 3, rounds: 1, converged: false });
  assert.equal((await after(1, 3)).model, 4.25);
});

Deno.test("a known label overrules the model; with none, SSPAN is CoDL", async () => {
  const run = (label: number) =>
    sspan(midpoint, complete, [{ input: 3, known: [label] }], { rounds: 5 });
  assert.equal((await run(0)).model, 1.75);
  assert.deepEqual(await run(UNKNOWN), await codl(midpoint, complete, [3], { rounds: 5 }));
});
