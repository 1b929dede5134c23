import assert from "node:assert/strict";
import * as fc from "fast-check";
import { seededRandom } from "../../lib/base/random.ts";
import { dequantise, quantise } from "../../lib/vectors/quantise.ts";

const squaredError = (a: Float32Array, b: Float32Array) =>
  a.reduce((sum, x, i) => sum + (x - b[i]) ** 2, 0);

/** The error when each number takes the nearest of the 16 levels at this scale. */
function errorAtScale(row: Float32Array, scale: number): number {
  const levels = Array.from({ length: 16 }, (_, code) => (code - 7.5) * scale);
  return row.reduce((sum, x) => sum + Math.min(...levels.map((level) => (x - level) ** 2)), 0);
}

Deno.test("no scale on a fine grid beats the one that quantise() picks", async () => {
  const rows = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 1, maxLength: 25 });
  await fc.assert(
    fc.property(rows, (numbers) => {
      const row = Float32Array.from(numbers, (x) => x / 1000);
      const error = squaredError(row, dequantise(quantise(row, row.length)));
      for (let scale = 0.0005; scale < 2; scale *= 1.03) {
        assert.ok(error <= errorAtScale(row, scale) + 1e-9, `scale ${scale} is better`);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("normal numbers lose no more than the best fixed 16-level grid loses", () => {
  const random = seededRandom(1);
  const values = new Float32Array(50 * 200).map(random.normal);
  // Max (1960) gives 0.01154 for the mean squared error of that grid.
  assert.ok(squaredError(values, dequantise(quantise(values, 200))) / values.length < 0.01154);
});

Deno.test("rows have their own scales, and an odd row is padded to whole bytes", () => {
  const values = Float32Array.of(-7.5, 0.5, 7.5, 0, 0, 0, 1500, -100, 300);
  const quantised = quantise(values, 3);
  assert.deepEqual([...quantised.scales], [1, 0, 200]);
  assert.deepEqual([...quantised.codes], [0x80, 0x0f, 0x88, 0x08, 0x7f, 0x09]);
  assert.deepEqual(dequantise(quantised), values);
});

Deno.test("quantising a second time changes nothing", () => {
  const once = dequantise(quantise(new Float32Array(600).map(seededRandom(2).normal), 200));
  assert.ok(squaredError(once, dequantise(quantise(once, 200))) < 1e-10);
});

Deno.test("quantise() refuses ragged rows and numbers that are not finite", () => {
  assert.throws(() => quantise(Float32Array.of(1, 2, 3), 2), /whole rows of 2/);
  assert.throws(() => quantise(Float32Array.of(1, NaN), 2), /finite/);
});
