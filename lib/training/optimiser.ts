/** Clipping, the update and the moving average in one pass, for any tfjs variable. */
import { tf } from "../ops/tf.ts";
import type { Network } from "../tagger/network.ts";
import { readWeights } from "../tagger/tagger.ts";
import type { Recipe } from "./recipes.ts";

/** The arrays are by variable name. */
export interface OptimiserState {
  steps: number;
  /** Adam's first moment, or SGD's velocity. */
  readonly momentum: Map<string, Float32Array>;
  /** Adam's second moment. */
  readonly variance: Map<string, Float32Array>;
  /** The weights to score with. */
  readonly average: Map<string, Float32Array>;
}

const BETA1 = 0.9, BETA2 = 0.999, EPSILON = 1e-8;
/** Keeps moments that see only zero gradients from decaying into slow denormal numbers. */
const FLOOR = 1e-30;

export function startOptimiser(network: Network): OptimiserState {
  const zeros = () =>
    new Map([...network.variables].map(([name, { size }]) => [name, new Float32Array(size)]));
  return { steps: 0, momentum: zeros(), variance: zeros(), average: readWeights(network) };
}

function sumOfSquares(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}

export function gradientNorm(gradients: readonly Float32Array[]): number {
  return Math.sqrt(gradients.reduce((sum, gradient) => sum + sumOfSquares(gradient), 0));
}

interface Slots {
  weights: Float32Array;
  gradient: Float32Array;
  momentum: Float32Array;
  variance: Float32Array;
}

type Rule = (slots: Slots, shrink: number, rate: number, step: number) => void;

const RULES: Record<Recipe["optimiser"], Rule> = {
  adam({ weights, gradient, momentum, variance }, shrink, rate, step) {
    // Both bias corrections are folded into these two numbers.
    const root = Math.sqrt(1 - BETA2 ** step);
    const stride = rate * root / (1 - BETA1 ** step), epsilon = EPSILON * root;
    for (let i = 0; i < weights.length; i++) {
      const g = gradient[i] * shrink;
      const m = momentum[i] = BETA1 * momentum[i] + (1 - BETA1) * g + FLOOR;
      const v = variance[i] = BETA2 * variance[i] + (1 - BETA2) * g * g + FLOOR;
      weights[i] -= stride * m / (Math.sqrt(v) + epsilon);
    }
  },
  sgd({ weights, gradient, momentum }, shrink, rate) {
    for (let i = 0; i < weights.length; i++) {
      momentum[i] = BETA1 * momentum[i] + gradient[i] * shrink + FLOOR;
      weights[i] -= rate * momentum[i];
    }
  },
};

function blend(average: Float32Array, weights: Float32Array, kept: number): void {
  for (let i = 0; i < weights.length; i++) average[i] = kept * average[i] + (1 - kept) * weights[i];
}

/** One update. `gradients` follow the order of the network's variables, and have this `norm`. */
export function applyGradients(
  network: Network,
  state: OptimiserState,
  recipe: Recipe,
  { gradients, norm, rate }: { gradients: readonly Float32Array[]; norm: number; rate: number },
): void {
  const step = ++state.steps, shrink = Math.min(1, recipe.clip / norm);
  // The average starts with a short memory, or short runs would be scored on their first weights.
  const kept = Math.min(recipe.averaging, step / (step + 9));
  [...network.variables].forEach(([name, variable], i) => {
    const weights = new Float32Array(variable.dataSync());
    const momentum = state.momentum.get(name)!, variance = state.variance.get(name)!;
    const slots = { weights, gradient: gradients[i], momentum, variance };
    RULES[recipe.optimiser](slots, shrink, rate, step);
    blend(state.average.get(name)!, weights, kept);
    tf.tidy(() => variable.assign(tf.tensor(weights, variable.shape)));
  });
}
