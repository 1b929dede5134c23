/** One step of training: the loss of a batch, its gradients, and the update. */
import { UserError } from "../base/errors.ts";
import { checkInterrupt } from "../base/interrupt.ts";
import type { Random } from "../base/random.ts";
import { type Loss, marginalLikelihood } from "../crf/methods/loss.ts";
import type { Example } from "../crf/methods/method.ts";
import { weighPotentials } from "../ops/potentials.ts";
import { tf } from "../ops/tf.ts";
import { type Batch, buildBatch } from "../tagger/batch.ts";
import { batchEnds, TRAINING_BUDGET } from "../tagger/cost.ts";
import { shrinkOffsets } from "../tagger/guidelines.ts";
import { lookUpWords, type Tagger } from "../tagger/tagger.ts";
import { applyGradients, gradientNorm, type OptimiserState } from "./optimiser.ts";
import { type Recipe, SHRINKAGE } from "./recipes.ts";

interface Gradients {
  /** Summed over the examples and divided by the recipe's batch size. */
  readonly loss: number;
  /** In the order of the network's variables. */
  readonly gradients: Float32Array[];
  /** [forms × D], for the words of `batch`. */
  readonly wordGradients: Float32Array;
  readonly batch: Batch;
}

/** The loss of one batch and its gradients, with no update. `random` draws the dropout. */
export function computeGradients(
  tagger: Tagger,
  examples: readonly Example[],
  { dropout, wordDropout, batchSize }: Pick<Recipe, "dropout" | "wordDropout" | "batchSize">,
  random: Random,
  loss: Loss = marginalLikelihood,
): Gradients {
  const { network, ops, labels, vocabulary } = tagger;
  const hidesWord = () => random.uniform() < wordDropout;
  const batch = {
    ...buildBatch(examples.map(({ tokens }) => tokens), vocabulary, hidesWord),
    guidelines: examples.map(({ guideline }) => guideline),
  };
  const noise = () => ({ rate: dropout, key: random.integer(2 ** 31) });
  const allowed = examples.map((example) => example.allowed);
  const factors = examples.map((example) => example.factors);
  const lengths = examples.map(({ tokens }) => tokens.length);
  const logZ = (x: tf.Tensor2D, masks?: typeof allowed) =>
    ops.logPartition(
      masks ? weighPotentials(x, labels, lengths, factors) : x,
      labels,
      lengths,
      masks,
    );
  const [[value], wordGradients, ...gradients] = tf.tidy(() => {
    const wordVectors = lookUpWords(tagger, batch);
    const inputs = [wordVectors, ...network.variables.values()];
    const { value, grads } = tf.engine().gradients(() => {
      const logPotentials = network.logPotentials(batch, wordVectors, noise);
      return loss({ logPotentials, labels, allowed, factors, lengths, logZ, ops }).div(batchSize);
    }, inputs);
    // An encoder need not use every input.
    return [value, ...grads.map((gradient, i) => gradient ?? tf.zeros(inputs[i].shape))];
  }).map((tensor) => {
    const values = tensor.dataSync<"float32">();
    tensor.dispose();
    return values;
  });
  return { loss: value, gradients, wordGradients, batch };
}

type WordGradients = Pick<Gradients, "batch" | "wordGradients">;

function updateWords(tagger: Tagger, { batch, wordGradients }: WordGradients, rate: number): void {
  const { wordTable, architecture: { wordDimensions: D } } = tagger;
  const learning = tagger.trainable?.wordDimensions ?? D;
  for (let form = 0; form < batch.words.length; form++) {
    const row = batch.words[form] * D;
    for (let d = 0; d < learning; d++) wordTable[row + d] -= rate * wordGradients[form * D + d];
  }
}

/** A batch that is too costly for one pass takes several, whose gradients add up. */
function accumulate(
  tagger: Tagger,
  examples: readonly Example[],
  compute: (part: readonly Example[]) => Gradients,
) {
  const words: WordGradients[] = [];
  let loss = 0;
  let gradients: Float32Array[] = [];
  let first = 0;
  for (const end of batchEnds(tagger, examples.map(({ tokens }) => tokens), TRAINING_BUDGET)) {
    const part = compute(examples.slice(first, end));
    if (first === 0) gradients = part.gradients;
    else {
      gradients.forEach((total, v) => {
        for (let i = 0; i < total.length; i++) total[i] += part.gradients[v][i];
      });
    }
    words.push({ batch: part.batch, wordGradients: part.wordGradients });
    loss += part.loss;
    first = end;
  }
  return { loss, gradients, words };
}

/** Learns from one batch, and returns its loss. A non-finite one changes nothing, and throws. */
export function trainStep(
  tagger: Tagger,
  optimiser: OptimiserState,
  examples: readonly Example[],
  options: { recipe: Recipe; epochsDone: number; random: Random; loss?: Loss },
): number {
  const { recipe, epochsDone, random } = options;
  checkInterrupt();
  const { loss, gradients, words } = accumulate(
    tagger,
    // Neighbours that share a guideline share a matrix product.
    [...Map.groupBy(examples, ({ guideline }) => guideline).values()].flat(),
    (part) => computeGradients(tagger, part, recipe, random, options.loss),
  );
  // Neither optimiser moves a weight whose gradient is always zero.
  [...tagger.network.variables.keys()]
    .forEach((name, v) => tagger.trainable?.constrain(name, gradients[v]));
  shrinkOffsets(tagger, tagger.network.variables, gradients, recipe.shrinkage ?? SHRINKAGE);
  const norm = gradientNorm(gradients);
  if (!Number.isFinite(loss + norm)) {
    throw new UserError(
      `Training diverged in epoch ${epochsDone + 1}, step ${optimiser.steps + 1}: ` +
        `the loss is ${loss} and its gradient's norm ${norm}. Check the word vectors and the rate.`,
    );
  }
  const rateDivisor = 1 + recipe.decay * epochsDone;
  const rate = recipe.rate / rateDivisor;
  applyGradients(tagger.network, optimiser, recipe, { gradients, norm, rate });
  for (const part of words) updateWords(tagger, part, recipe.wordRate / rateDivisor);
  return loss;
}
