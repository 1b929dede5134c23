import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../lib/base/random.ts";
import {
  annotate,
  type AnnotationScheme,
  completeOrder,
  countKnown,
  earlyStoppingOrder,
  UNKNOWN,
} from "../../lib/espa/annotation.ts";

const pools = fc.array(fc.array(fc.nat(3), { minLength: 1, maxLength: 12 }), { maxLength: 10 });
const cases = fc.record({ gold: pools, percent: fc.nat(100), seed: fc.nat(1000) });

function bought(scheme: AnnotationScheme, gold: number[][], percent: number, seed: number) {
  return annotate(
    gold,
    scheme(gold.map(({ length }) => length), seededRandom(seed)),
    percent / 100,
  );
}

for (const [name, scheme] of Object.entries({ completeOrder, earlyStoppingOrder })) {
  Deno.test(`${name} buys exactly its budget of correct labels, and budgets nest`, async () => {
    const property = fc.property(cases, ({ gold, percent, seed }) => {
      const labels = gold.flat(), known = bought(scheme, gold, percent, seed).flat();
      assert.equal(countKnown(known), Math.round(percent / 100 * labels.length));
      assert(known.every((label, j) => label === UNKNOWN || label === labels[j]));
      const fewer = bought(scheme, gold, percent / 2, seed).flat();
      assert(fewer.every((label, j) => label === UNKNOWN || label === known[j]));
    });
    await fc.assert(property, { seed: 1 });
  });

  Deno.test(`${name} favours no place in a structure, and no size of structure much`, () => {
    const gold = Array.from({ length: 1000 }, (_, i) => i % 2 ? [0] : [0, 0, 0]);
    const known = bought(scheme, gold, 30, 1);
    for (const [size, place] of [[1, 0], [3, 0], [3, 1], [3, 2]]) {
      const own = known.filter(({ length }) => length === size).map((labels) => labels[place]);
      assert(Math.abs(countKnown(own) / own.length - 0.3) < 0.06);
    }
  });
}

Deno.test("Complete leaves at most one structure part done; early stopping is even", async () => {
  const property = fc.property(cases, ({ gold, percent, seed }) => {
    const part = bought(completeOrder, gold, percent, seed)
      .filter((labels) => countKnown(labels) % labels.length !== 0);
    assert(part.length <= 1);
    // Some one share is within a label of what every structure got.
    const early = bought(earlyStoppingOrder, gold, percent, seed);
    const shares = (more: number) => early.map((each) => (countKnown(each) + more) / each.length);
    assert(Math.max(...shares(-1)) <= Math.min(...shares(1)));
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a budget in percent is not taken for a share", () => {
  assert.throws(() => annotate([[0]], [], 10), /expected 0 to 1/);
});
