/** A user's sentences with their entities: found afresh, or around those already marked. */
import { spansToTags } from "../corpus/schemes.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { OUTSIDE } from "../lattice/labels.ts";
import { type LabelMask, partialMask } from "../lattice/masks.ts";
import { spanProbabilities } from "./confidence.ts";
import type { Tagger } from "./tagger.ts";
import { tag, tagWithLattices } from "./tagging.ts";

export interface ScoredSpan extends Span {
  /** From 0 to 1: the model's probability of exactly this extent and type. */
  readonly confidence: number;
  /** Present on an entity that was already marked. Its confidence is 1. */
  readonly gold?: true;
}

/**
 * Partial's mask, with every marked entity held in place. One of a type that the tagger lacks is
 * held at `O`, so that nothing found can overlap it.
 */
function completionMask({ labels }: Tagger, { tokens, spans }: Sentence, annotated: TypeSet) {
  if (spans.length === 0 && annotated.length === 0) return;
  const L = labels.names.length;
  const mask: LabelMask = partialMask(labels, tokens.map(() => OUTSIDE), annotated);
  spansToTags(spans, tokens.length, "iobes").forEach((name, t) => {
    if (name === "O") return;
    mask.fill(0, t * L, (t + 1) * L);
    mask[t * L + Math.max(OUTSIDE, labels.names.indexOf(name))] = 1;
  });
  return mask;
}

/** The marked spans, and those found elsewhere, in reading order. */
function merge<S extends Span>(marked: readonly S[], found: S[]): S[] {
  const starts = new Set(marked.map(({ start }) => start));
  return [...marked, ...found.filter(({ start }) => !starts.has(start))]
    .sort((a, b) => a.start - b.start);
}

/** Each sentence keeps its spans, and gains the tagger's entities of types outside `annotated`. */
export function predict(tagger: Tagger, sentences: readonly Sentence[], annotated: TypeSet) {
  const masks = sentences.map((sentence) => completionMask(tagger, sentence, annotated));
  return tag(tagger, sentences.map(({ tokens }) => tokens), masks)
    .map((found, s): Span[] => merge(sentences[s].spans, found));
}

/** As `predict`. Confidences are conditional on what was marked. */
export function predictWithConfidence(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
): ScoredSpan[][] {
  const masks = sentences.map((sentence) => completionMask(tagger, sentence, annotated));
  const results = tagWithLattices(tagger, sentences.map(({ tokens }) => tokens), masks);
  return Array.from(results, ({ spans, path, lattice }, s) => {
    const confidences = spanProbabilities(lattice, path, spans, masks[s]);
    return merge<ScoredSpan>(
      sentences[s].spans.map((span) => ({ ...span, confidence: 1, gold: true })),
      spans.map((span, i) => ({ ...span, confidence: confidences[i] })),
    );
  });
}
