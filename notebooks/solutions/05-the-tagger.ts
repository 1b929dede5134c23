import { tf } from "../../lib/ops/tf.ts";

/** W is 328 × 400, U is 100 × 400 and b has 400, in each of two directions. */
export const weightCount = 2 * (328 * 400 + 100 * 400 + 400);

/** The memory is multiplied by f at each step, so f³⁰ = 1/2; and σ(b) = f gives b. */
export function forgetBias(): number {
  const f = 0.5 ** (1 / 30);
  return Math.log(f / (1 - f));
}

/** One factor for every tensor, so that the step is shorter but points the same way. */
export function clip(gradients: number[][], limit: number): number[][] {
  const norm = Math.sqrt(gradients.flat().reduce((sum, g) => sum + g * g, 0));
  const shrink = Math.min(1, limit / norm);
  return gradients.map((gradient) => gradient.map((g) => g * shrink));
}

/** The moments are [tokens × 1], and tfjs repeats them along each row. */
export function normalise(hidden: tf.Tensor2D): tf.Tensor2D {
  const { mean, variance } = tf.moments(hidden, 1, true);
  return hidden.sub(mean).div(variance.add(1e-5).sqrt());
}
