/** Running a tagger over sentences. */
import { checkInterrupt } from "../base/interrupt.ts";
import { tagsToSpans } from "../corpus/schemes.ts";
import type { Span } from "../corpus/sentence.ts";
import { type Path, tagsOf } from "../lattice/labels.ts";
import type { Lattice } from "../lattice/lattice.ts";
import type { LabelMask } from "../lattice/masks.ts";
import { toLattices } from "../ops/ops.ts";
import { tf } from "../ops/tf.ts";
import { buildBatch, type Tokens } from "./batch.ts";
import { spanProbabilities } from "./confidence.ts";
import { batchEnds, TAGGING_BUDGET } from "./cost.ts";
import { lookUpWords, type Tagger } from "./tagger.ts";

/** A word is spelt and projected once a batch, so long batches are quicker. */
const BATCH_TOKENS = 24_000;
/** Label pairs grow with the square of the types, so a tagger of many takes shorter batches. */
const BATCH_POTENTIALS = 4e6;

/** Yields what `read` makes of each batch's best paths and log potentials. */
function* decodeBatches<T>(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed: Masks | undefined,
  read: (paths: Path[], logPotentials: tf.Tensor2D) => T[],
): Generator<T> {
  const enough = Math.min(BATCH_TOKENS, BATCH_POTENTIALS / tagger.labels.pairs.length);
  let first = 0;
  for (const end of batchEnds(tagger, sentences, TAGGING_BUDGET, enough)) {
    checkInterrupt();
    const batch = buildBatch(sentences.slice(first, end), tagger.vocabulary);
    let results: T[] = [];
    tf.tidy(() => {
      const logPotentials = tagger.network.logPotentials(batch, lookUpWords(tagger, batch));
      const lengths = batch.sentences.map(({ length }) => length);
      const masks = allowed?.slice(first, end);
      results = read(
        tagger.ops.decode(logPotentials, tagger.labels, lengths, masks),
        logPotentials,
      );
    });
    yield* results;
    first = end;
  }
}

function spansOf({ labels }: Tagger, path: Path): Span[] {
  return tagsToSpans(tagsOf(labels, path));
}

/** A mask for each sentence, or none where anything goes. */
type Masks = readonly (LabelMask | undefined)[];

/** Each sentence's best path, within its mask if it has one. */
export function bestPaths(tagger: Tagger, sentences: readonly Tokens[], allowed?: Masks): Path[] {
  return [...decodeBatches(tagger, sentences, allowed, (paths) => paths)];
}

/** The entities on each sentence's best path, less any below the tagger's least confidence. */
export function tag(tagger: Tagger, sentences: readonly Tokens[], allowed?: Masks): Span[][] {
  return tagger.architecture.leastConfidence
    ? Array.from(tagWithLattices(tagger, sentences, allowed), ({ spans }) => spans)
    : bestPaths(tagger, sentences, allowed).map((path) => spansOf(tagger, path));
}

/** As `tag`, with each sentence's lattice for marginals and the like. One batch is held at a time. */
export function tagWithLattices(
  tagger: Tagger,
  sentences: readonly Tokens[],
  allowed?: Masks,
): Generator<{ spans: Span[]; path: Path; lattice: Lattice }> {
  const { labels, architecture: { leastConfidence } } = tagger;
  let sentence = 0;
  function read(lattice: Lattice, path: Path) {
    const spans = spansOf(tagger, path), mask = allowed?.[sentence++];
    if (!leastConfidence) return { spans, path, lattice };
    const confidences = spanProbabilities(lattice, path, spans, mask);
    return { spans: spans.filter((_, i) => confidences[i] >= leastConfidence), path, lattice };
  }
  return decodeBatches(
    tagger,
    sentences,
    allowed,
    (paths, logPotentials) =>
      toLattices(logPotentials, labels, paths.map(({ length }) => length))
        .map((lattice, s) => read(lattice, paths[s])),
  );
}
