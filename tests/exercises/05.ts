import { tf } from "../../lib/ops/tf.ts";
import * as exercises from "../../notebooks/exercises/05-the-tagger.ts";
import { testCheckers } from "./support.ts";

const scaled = (gradients: number[][], limit: number) =>
  gradients.map((gradient) => gradient.map((g) => g * limit / Math.hypot(...gradients.flat())));

const normalised = (axis: number, power: number) => (rows: number[][]) =>
  tf.tidy(() => {
    const { mean, variance } = tf.moments(rows, axis, true);
    return tf.sub(rows, mean).div(variance.add(1e-5).pow(power)).arraySync() as number[][];
  });

testCheckers("05-the-tagger", exercises, {
  weightCount: {
    right: ["343,200"],
    wrong: {
      "counts one direction": [171600, /one direction/],
      "forgets the biases": [342400, /biases/],
      "forgets the gates": [85800, /three gates/],
    },
  },
  forgetBias: {
    right: [3.8, 3.76],
    wrong: {
      "gives the gate, not its bias": [0.977, /gate's value/],
      "makes the gate a half": [0, /every token/],
      "has the wrong sign": [-3.76, /sign/],
    },
  },
  clip: {
    wrong: {
      "clips each tensor alone": [
        (gradients, limit) =>
          gradients.flatMap((one) => Math.hypot(...one) > limit ? scaled([one], limit) : [one]),
        /variable's gradient alone/,
      ],
      "clips each number": [
        (gradients, limit) =>
          gradients.map((one) => one.map((g) => Math.max(-limit, Math.min(limit, g)))),
        /each number alone/,
      ],
      "lengthens a short gradient": [scaled, /at \[0\]\[0\], got 2.236\d+ where 1 was/],
    },
  },
  normalise: {
    right: [(rows: number[][]) => tf.tensor2d(normalised(1, 0.5)(rows))],
    wrong: {
      "normalises the columns": [normalised(0, 0.5), /columns/],
      "divides by the variance": [normalised(1, 1), /square root/],
      "forgets the small constant": [(rows) =>
        tf.tidy(() => {
          const { mean, variance } = tf.moments(rows, 1, true);
          return tf.sub(rows, mean).div(variance.sqrt()).arraySync() as number[][];
        }), /0 \/ 0[^]*\[\[2, 2\]\]/],
    },
  },
});
