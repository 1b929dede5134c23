/**
 * Decoding: the one loop that runs a tagger over sentences, a batch at a time. It takes tokens as
 * they are. `predict.ts` prepares a user's sentences for it, and `entities.ts` and `stream.ts` call
 * that for text and for files.
 */
import { checkInterrupt } from "../base/interrupt.ts";
import { startsOf, sum } from "../base/numbers.ts";
import { spansToTags, tagsToSpans } from "../corpus/schemes.ts";
import type { Span } from "../corpus/sentence.ts";
import { namerAt } from "../corpus/subtypes.ts";
import { type Path, pathOf, tagsOf } from "../crf/labels.ts";
import type { Lattice } from "../crf/lattice.ts";
import type { BatchFactors, BatchMasks } from "../ops/ops.ts";
import { toLattices, weighPotentials } from "../ops/potentials.ts";
import { tf } from "../ops/tf.ts";
import { buildBatch, type Tokens } from "./batch.ts";
import { stretchProbability } from "./confidence.ts";
import { batchEnds, TAGGING_BUDGET } from "./cost.ts";
import { lookUpWords, type Tagger } from "./tagger.ts";

export interface ScoredSpan extends Span {
  /** From 0 to 1: the model's probability of exactly this extent and type. */
  readonly confidence: number;
  /** Present on an entity that was already marked. Its confidence is 1. */
  readonly gold?: true;
}

/**
 * Each distinct word goes through the first layers once for each batch, so long batches are
 * quicker.
 */
const BATCH_TOKENS = 24_000;
/**
 * The rounded pass does that work once for all batches, so batches can be small enough for the
 * processor's cache.
 */
const ROUNDED_BATCH_TOKENS = 4_000;
/** Label pairs grow with the square of the types, so a tagger of many takes shorter batches. */
const BATCH_POTENTIALS = 4e6;

interface DecodedBatch {
  /** [tokens × legal pairs] */
  readonly logPotentials: tf.Tensor2D;
  readonly lengths: readonly number[];
  readonly masks?: BatchMasks;
  /** Each sentence's best path. */
  readonly paths: Path[];
}

function logPotentialsOf(tagger: Tagger, sentences: readonly Tokens[]): tf.Tensor2D {
  if (tagger.roundedPass) return tagger.roundedPass(sentences, tagger.guideline);
  const guidelines = sentences.map(() => tagger.guideline);
  const batch = { ...buildBatch(sentences, tagger.vocabulary), guidelines };
  return tagger.network.logPotentials(batch, lookUpWords(tagger, batch));
}

/** Yields what `read` makes of each batch, whose tensor is freed when `read` returns. */
function* decodeBatches<T>(
  tagger: Tagger,
  sentences: readonly Tokens[],
  read: (batch: DecodedBatch) => T[],
  allowed?: BatchMasks,
  factors?: BatchFactors,
): Generator<T> {
  const { labels, ops } = tagger;
  const most = tagger.roundedPass ? ROUNDED_BATCH_TOKENS : BATCH_TOKENS;
  const enough = Math.min(most, BATCH_POTENTIALS / labels.pairs.length);
  let first = 0;
  for (const end of batchEnds(tagger, sentences, TAGGING_BUDGET, enough)) {
    checkInterrupt();
    const tokens = sentences.slice(first, end);
    const lengths = tokens.map(({ length }) => length);
    const masks = allowed?.slice(first, end);
    let results: T[] = [];
    tf.tidy(() => {
      const unweighed = logPotentialsOf(tagger, tokens);
      const logPotentials = weighPotentials(unweighed, labels, lengths, factors?.slice(first, end));
      const paths = ops.decode(logPotentials, labels, lengths, masks);
      results = read({ logPotentials, lengths, masks, paths });
    });
    yield* results;
    first = end;
  }
}

/** The entities on a path, named at the tagger's level. */
export function spansOfPath({ labels, subtypes = {}, level = "fine" }: Tagger, path: Path): Span[] {
  const nameOf = namerAt(subtypes, level);
  return tagsToSpans(tagsOf(labels, path)).map((span) => ({ ...span, type: nameOf(span.type) }));
}

/**
 * The entities on a batch's best paths, less any below the tagger's least confidence. The confidence
 * of an entity with a coarse name is the sum of those of its subtypes.
 */
function scoredSpansOf(tagger: Tagger, batch: DecodedBatch): ScoredSpan[][] {
  const { labels, types, ops, subtypes = {}, level = "fine", architecture } = tagger;
  const { logPotentials, lengths, masks, paths } = batch;
  const nameOf = namerAt(subtypes, level);
  // The gradient of log Z is the probability of each pair of labels at each token.
  const logZ = (x: tf.Tensor) => ops.logPartition(x as tf.Tensor2D, labels, lengths, masks);
  const pairMarginals = tf.grad(logZ)(logPotentials).dataSync();
  const firstTokens = startsOf(paths);

  function confidenceOf({ start, end, type: name }: Span, s: number): number {
    const own = paths[s].slice(start, end);
    const alike = types.filter((type) => nameOf(type) === name && type !== labels.typeOf[own[0]]);
    const others = alike.map((type) =>
      pathOf(labels, spansToTags([{ start: 0, end: own.length, type }], own.length, "iobes"))
    );
    const probabilities = [own, ...others]
      .map((stretch) => stretchProbability(labels, pairMarginals, firstTokens[s] + start, stretch));
    return Math.min(1, sum(probabilities));
  }
  return paths.map((path, s) =>
    spansOfPath(tagger, path)
      .map((span) => ({ ...span, confidence: confidenceOf(span, s) }))
      .filter(({ confidence }) => confidence >= (architecture.leastConfidence ?? 0))
  );
}

/** As `scoredSpansOf`, but it computes confidences only if the tagger needs them. */
function spansOf(tagger: Tagger, batch: DecodedBatch): Span[][] {
  if (!tagger.architecture.leastConfidence) {
    return batch.paths.map((path) => spansOfPath(tagger, path));
  }
  return scoredSpansOf(tagger, batch)
    .map((spans) => spans.map(({ start, end, type }) => ({ start, end, type })));
}

/** Each sentence's best path, within its mask and after its factors, if it has those. */
export function bestPaths(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed?: BatchMasks,
  factors?: BatchFactors,
): Path[] {
  return [...decodeBatches(tagger, sentences, ({ paths }) => paths, allowed, factors)];
}

/** The entities on each sentence's best path, less any below the tagger's least confidence. */
export function bestSpans(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed?: BatchMasks,
): Span[][] {
  return [...decodeBatches(tagger, sentences, (batch) => spansOf(tagger, batch), allowed)];
}

/** As `bestSpans`, with each entity's confidence among the paths that its sentence's mask allows. */
export function tagWithConfidences(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed?: BatchMasks,
): ScoredSpan[][] {
  return [...decodeBatches(tagger, sentences, (batch) => scoredSpansOf(tagger, batch), allowed)];
}

/** As `bestSpans`, with each sentence's lattice for marginals and the like. One batch is held at a time. */
export function tagWithLattices(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed?: BatchMasks,
): Generator<{ spans: Span[]; path: Path; lattice: Lattice }> {
  function read(batch: DecodedBatch) {
    const spans = spansOf(tagger, batch);
    return toLattices(batch.logPotentials, tagger.labels, batch.lengths)
      .map((lattice, s) => ({ spans: spans[s], path: batch.paths[s], lattice }));
  }
  return decodeBatches(tagger, sentences, read, allowed);
}
