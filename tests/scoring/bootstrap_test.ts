import assert from "node:assert/strict";
import { pairedBootstrap, type SentenceCounts } from "../../lib/scoring/bootstrap.ts";

/** One gold and one predicted entity a sentence, so that F1 is the share that are right. */
const run = (right: (sentence: number) => boolean, length = 400): SentenceCounts =>
  Array.from({ length }, (_, i) => [right(i) ? 1 : 0, 1, 1]);

Deno.test("the interval of a proportion is the normal approximation's", () => {
  const { difference, low, high } = pairedBootstrap([run((i) => i < 200)], [run(() => false)]);
  const reach = 1.96 * 100 * Math.sqrt(0.5 * 0.5 / 400);
  assert.equal(difference, 50);
  assert.ok(Math.abs(low - (50 - reach)) < 0.5 && Math.abs(high - (50 + reach)) < 0.5);
});

Deno.test("pairing cancels the luck that both systems share", () => {
  const a = run((i) => i < 208), b = run((i) => i < 200), unrelated = run((i) => i % 2 === 0);
  assert.deepEqual(pairedBootstrap([a], [a]), { difference: 0, low: 0, high: 0 });
  assert.ok(pairedBootstrap([a], [b]).low > 0);
  assert.ok(pairedBootstrap([a], [unrelated]).low < 0);
});

Deno.test("seeds that disagree widen the interval", () => {
  const all = run(() => true), none = run(() => false);
  const interval = pairedBootstrap([all, none], [none, all]);
  assert.deepEqual(interval, { difference: 0, low: -100, high: 100 });
});

Deno.test("runs that do not pair up are refused", () => {
  const a = run(() => true);
  assert.throws(() => pairedBootstrap([a], [run(() => true, 3)]), /different sentences/);
  assert.throws(() => pairedBootstrap([a, a], [a]), /2 runs with 1/);
});
