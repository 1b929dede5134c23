import assert from "node:assert/strict";
import type { Random } from "../../lib/base/random.ts";
import { tf } from "../../lib/ops/tf.ts";

export function randomTensor<R extends tf.Rank>(random: Random, shape: tf.ShapeMap[R], scale = 1) {
  const values = new Float32Array(tf.util.sizeFromShape(shape)).map(() => scale * random.normal());
  return tf.tensor<R>(values, shape);
}

/** Equal to within `tolerance` of the largest expected magnitude. NaN never passes. */
export function assertClose(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  what: string,
  tolerance = 2e-5,
) {
  assert.equal(actual.length, expected.length, `${what}: length`);
  const scale = Array.from(expected).reduce((most, x) => Math.max(most, Math.abs(x)), 1e-3);
  for (let i = 0; i < expected.length; i++) {
    if (!(Math.abs(actual[i] - expected[i]) <= tolerance * scale)) {
      assert.fail(`${what}[${i}] is ${actual[i]}, not ${expected[i]}`);
    }
  }
}
