import assert from "node:assert/strict";
import { seededRandom } from "../../lib/base/random.ts";

const draw = <T>(count: number, next: () => T) => Array.from({ length: count }, next);
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

Deno.test("a stream follows from its seed and purpose", () => {
  const stream = (seed: number, ...purpose: (string | number)[]) =>
    draw(3, seededRandom(seed, ...purpose).uniform).join();
  assert.equal(stream(1, "epoch", 3), stream(1, "epoch", 3));
  const streams = [stream(1), stream(2), stream(1, "a", 1), stream(1, "a1"), stream(1, "a", 2)];
  assert.equal(new Set(streams).size, streams.length);
});

Deno.test("uniform and normal draws have the right range, mean and variance", () => {
  const random = seededRandom(1);
  const uniform = draw(20_000, random.uniform), normal = draw(20_000, random.normal);
  assert.ok(uniform.every((u) => u >= 0 && u < 1) && Math.abs(mean(uniform) - 0.5) < 0.01);
  assert.ok(Math.abs(mean(normal)) < 0.03 && Math.abs(mean(normal.map((z) => z * z)) - 1) < 0.04);
});

Deno.test("every pick and every order is equally likely", () => {
  const random = seededRandom(1), items = Object.freeze([..."abc"]);
  const draws = [[3, () => random.pick(items)], [6, () => random.shuffled(items).join()]] as const;
  for (const [outcomes, next] of draws) {
    const groups = [...Map.groupBy(draw(1000 * outcomes, next), (outcome) => outcome).values()];
    assert.equal(groups.length, outcomes);
    assert.ok(groups.every(({ length }) => Math.abs(length - 1000) < 100));
  }
});
