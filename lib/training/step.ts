/** One step of training: the loss of a batch, its gradients, and the update. */
import { UserError } from "../base/errors.ts";
import { checkInterrupt } from "../base/interrupt.ts";
import type { Random } from "../base/random.ts";
import { tf } from "../ops/tf.ts";
import { type Batch, buildBatch } from "../tagger/batch.ts";
import { lookUpWords, type Tagger } from "../tagger/tagger.ts";
import type { Example } from "./methods.ts";
import { applyGradients, gradientNorm, type OptimiserState } from "./optimiser.ts";
import type { Recipe } from "./recipes.ts";

export interface Gradients {
  /** log Z − log Z(allowed), summed over the examples and divided by the recipe's batch size. */
  readonly loss: number;
  /** In the order of the network's variables. */
  readonly gradients: Float32Array[];
  /** [forms × D], for the words of `batch`. */
  readonly wordGradients: Float32Array;
  readonly batch: Batch;
}

/** `random` draws the dropout. */
export function computeGradients(
  tagger: Tagger,
  examples: readonly Example[],
  { dropout, wordDropout, batchSize }: Pick<Recipe, "dropout" | "wordDropout" | "batchSize">,
  random: Random,
): Gradients {
  const { network, ops, labels, vocabulary } = tagger;
  const hidesWord = () => random.uniform() < wordDropout;
  const batch = buildBatch(examples.map(({ tokens }) => tokens), vocabulary, hidesWord);
  const noise = () => ({ rate: dropout, key: random.integer(2 ** 31) });
  const lossOf = (wordVectors: tf.Tensor) => {
    const logPotentials = network.logPotentials(batch, wordVectors as tf.Tensor2D, noise);
    return ops.crfLoss(logPotentials, labels, examples.map(({ allowed }) => allowed)).div(
      batchSize,
    );
  };
  const [[loss], wordGradients, ...gradients] = tf.tidy(() => {
    const inputs = [lookUpWords(tagger, batch), ...network.variables.values()];
    const { value, grads } = tf.valueAndGrads(lossOf)(inputs);
    return [value, ...grads];
  }).map((tensor) => {
    const values = tensor.dataSync<"float32">();
    tensor.dispose();
    return values;
  });
  return { loss, gradients, wordGradients, batch };
}

function updateWords(tagger: Tagger, { batch, wordGradients }: Gradients, rate: number): void {
  const { wordTable, architecture: { wordDimensions: D } } = tagger;
  for (let form = 0; form < batch.words.length; form++) {
    const row = batch.words[form] * D;
    for (let d = 0; d < D; d++) wordTable[row + d] -= rate * wordGradients[form * D + d];
  }
}

/** Learns from one batch, and returns its loss. A non-finite one changes nothing, and throws. */
export function trainStep(
  tagger: Tagger,
  optimiser: OptimiserState,
  examples: readonly Example[],
  { recipe, epochsDone, random }: { recipe: Recipe; epochsDone: number; random: Random },
): number {
  checkInterrupt();
  const result = computeGradients(tagger, examples, recipe, random);
  const { loss, gradients } = result, norm = gradientNorm(gradients);
  if (!Number.isFinite(loss + norm)) {
    throw new UserError(
      `Training diverged in epoch ${epochsDone + 1}, step ${optimiser.steps + 1}: ` +
        `the loss is ${loss} and its gradient's norm ${norm}. Check the word vectors and the rate.`,
    );
  }
  const slowing = 1 + recipe.decay * epochsDone;
  const rate = recipe.rate / slowing;
  applyGradients(tagger.network, optimiser, recipe, { gradients, norm, rate });
  updateWords(tagger, result, recipe.wordRate / slowing);
  return loss;
}
