/** A user's sentences with their entities: found afresh, or around those already marked. */
import { spansToTags } from "../corpus/schemes.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { OUTSIDE } from "../lattice/labels.ts";
import { type LabelMask, partialMask } from "../lattice/masks.ts";
import type { Tokens } from "./batch.ts";
import { spanProbabilities } from "./confidence.ts";
import { batchEnds, costOf, excessOf, TAGGING_BUDGET } from "./cost.ts";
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

/** A sentence that costs more than a whole batch, in pieces that do not. No marked span is cut. */
function* piecesOf(tagger: Tagger, { tokens, spans }: Sentence): Generator<Sentence> {
  if (!excessOf(costOf(tokens, tagger.labels.pairs.length), TAGGING_BUDGET)) {
    return yield { tokens, spans };
  }
  let first = 0;
  for (const full of batchEnds(tagger, tokens.map((token) => [token]), TAGGING_BUDGET)) {
    const end = spans.find((span) => span.start < full && full < span.end)?.end ?? full;
    if (end <= first) continue;
    const inside = spans.filter(({ start }) => first <= start && start < end);
    yield { tokens: tokens.slice(first, end), spans: inside.map((span) => shifted(span, -first)) };
    first = end;
  }
}

const shifted = <S extends Span>(span: S, by: number): S => ({
  ...span,
  start: span.start + by,
  end: span.end + by,
});

/** Gives `find` the sentences as the tagger can take them, and puts its answers together again. */
function findIn<S extends Span>(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
  find: (pieces: Sentence[], tokens: Tokens[], masks: (LabelMask | undefined)[]) => S[][],
): S[][] {
  const bySentence = sentences.map((sentence) => [...piecesOf(tagger, sentence)]),
    pieces = bySentence.flat();
  const spellings = new Map(tagger.convention?.spellings);
  const found = find(
    pieces,
    pieces.map(({ tokens }) =>
      spellings.size > 0 ? tokens.map((token) => spellings.get(token) ?? token) : tokens
    ),
    pieces.map((piece) => completionMask(tagger, piece, annotated)),
  ).values();
  return bySentence.map((pieces) => {
    let end = 0;
    return pieces.flatMap(({ tokens: { length } }) => {
      const start = (end += length) - length;
      return found.next().value!.map((span) => shifted(span, start));
    });
  });
}

/** Each sentence keeps its spans, and gains the tagger's entities of types outside `annotated`. */
export function predict(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
): Span[][] {
  return findIn(
    tagger,
    sentences,
    annotated,
    (pieces, tokens, masks) =>
      tag(tagger, tokens, masks).map((found, s) => merge(pieces[s].spans, found)),
  );
}

/** As `predict`. Confidences are conditional on what was marked. */
export function predictWithConfidence(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
): ScoredSpan[][] {
  return findIn(
    tagger,
    sentences,
    annotated,
    (pieces, tokens, masks) =>
      Array.from(tagWithLattices(tagger, tokens, masks), ({ spans, path, lattice }, s) => {
        const confidences = spanProbabilities(lattice, path, spans, masks[s]);
        return merge<ScoredSpan>(
          pieces[s].spans.map((span) => ({ ...span, confidence: 1, gold: true })),
          spans.map((span, i) => ({ ...span, confidence: confidences[i] })),
        );
      }),
  );
}
