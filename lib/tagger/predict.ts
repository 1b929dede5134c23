/** A user's sentences with their entities: found afresh, or around those already marked. */
import { startsOf } from "../base/numbers.ts";
import { spansToTags } from "../corpus/schemes.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { fineTypes } from "../corpus/subtypes.ts";
import { OUTSIDE } from "../crf/labels.ts";
import { partialMask } from "../crf/masks.ts";
import { openUnannotated } from "../crf/methods/examples.ts";
import type { BatchMasks } from "../ops/ops.ts";
import type { Tokens } from "./batch.ts";
import { batchEnds, costOf, excessOf, TAGGING_BUDGET } from "./cost.ts";
import { PROBE_TOKENS, quietestPlace, shifted, spansWithin } from "./cuts.ts";
import { spellerOf } from "./spelling.ts";
import type { Tagger } from "./tagger.ts";
import { bestSpans, type ScoredSpan, tagWithConfidences, tagWithLattices } from "./tagging.ts";

/**
 * Partial's mask, with every marked entity held in place. One of a type that the tagger lacks is
 * held at `O`, so that nothing found can overlap it.
 */
function completionMask({ labels, subtypes = {} }: Tagger, sentence: Sentence, annotated: TypeSet) {
  const { tokens, spans } = sentence;
  const L = labels.names.length;
  if (spans.length === 0 && annotated.length === 0) return;
  const mask = partialMask(labels, tokens.map(() => OUTSIDE), fineTypes(subtypes, annotated));
  spansToTags(spans, tokens.length, "iobes").forEach((tag, t) => {
    if (tag === "O") return;
    const known = fineTypes(subtypes, [tag.slice(2)])
      .map((type) => labels.names.indexOf(`${tag[0]}-${type}`)).filter((label) => label >= 0);
    mask.fill(0, t * L, (t + 1) * L);
    for (const label of known.length > 0 ? known : [OUTSIDE]) mask[t * L + label] = 1;
  });
  return openUnannotated(labels, mask, sentence);
}

/** The marked spans, and those found elsewhere, in reading order. A level may rename marked ones. */
function merge<S extends Span>({ level }: Tagger, marked: readonly S[], found: S[]): S[] {
  const byStart = new Map(found.map((span) => [span.start, span]));
  for (const span of marked) {
    if (!level || (byStart.get(span.start)?.type ?? span.type) === span.type) {
      byStart.set(span.start, span);
    }
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

function partOf({ tokens, spans, unannotated }: Sentence, first: number, last: number): Sentence {
  return {
    tokens: tokens.slice(first, last),
    spans: spansWithin(spans, first, last),
    unannotated: unannotated && spansWithin(unannotated, first, last),
  };
}

/**
 * A sentence that costs more than a whole batch, in pieces that do not. Each ends at a place where
 * the tagger finds no entity and none is marked.
 */
function* piecesOf(tagger: Tagger, sentence: Sentence, annotated: TypeSet): Generator<Sentence> {
  const { tokens, spans } = sentence;
  if (!excessOf(costOf(tokens, tagger.labels.pairs.length), TAGGING_BUDGET)) {
    return yield sentence;
  }
  let first = 0;
  while (first < tokens.length) {
    const ahead = tokens.slice(first, first + TAGGING_BUDGET.tokens).map((token) => [token]);
    const [fitting] = batchEnds(tagger, ahead, TAGGING_BUDGET);
    const full = first + fitting;
    let end = full;
    if (full < tokens.length && fitting > 1) {
      const from = full - Math.min(PROBE_TOKENS, Math.ceil(fitting / 2));
      const [found] = predict(tagger, [partOf(sentence, from, full)], annotated);
      const place = from + (quietestPlace(full - from, found) ?? full - from);
      end = spans.find((span) => span.start < place && place < span.end)?.end ?? place;
    }
    yield partOf(sentence, first, end);
    first = end;
  }
}

/**
 * Gives `find` the sentences as the tagger can take them, and puts its answers together again with
 * the entities that were marked. `asFound` gives one of those the shape of an answer.
 */
function findIn<S extends Span>(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
  find: (tagger: Tagger, sentences: readonly Tokens[], allowed: BatchMasks) => S[][],
  asFound: (marked: Span) => S,
): S[][] {
  const bySentence = sentences.map((sentence) => [...piecesOf(tagger, sentence, annotated)]);
  const pieces = bySentence.flat();
  const spell = spellerOf(tagger);
  const masks = pieces.map((piece) => completionMask(tagger, piece, annotated));
  const found = find(tagger, pieces.map(({ tokens }) => spell(tokens)), masks).values();
  return bySentence.map((own) => {
    const starts = startsOf(own.map(({ tokens }) => tokens));
    return own.flatMap(({ spans }, p) =>
      merge(tagger, spans.map(asFound), found.next().value!).map((span) => shifted(span, starts[p]))
    );
  });
}

/** Each sentence keeps its spans, and gains the tagger's entities of types outside `annotated`. */
export function predict(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
): Span[][] {
  return findIn(tagger, sentences, annotated, bestSpans, (span) => span);
}

/** As `predict`. Confidences are conditional on what was marked. */
export function predictWithConfidence(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet,
): ScoredSpan[][] {
  const asGold = (span: Span): ScoredSpan => ({ ...span, confidence: 1, gold: true });
  return findIn(tagger, sentences, annotated, tagWithConfidences, asGold);
}

/** A sentence in which every entity of the types `annotated` is marked. */
export interface PartlyAnnotated {
  readonly sentence: Sentence;
  readonly annotated: TypeSet;
}

/**
 * For each sentence: its lattice, the mask of its annotation, and the best allowed path with its
 * spans. Each sentence must fit in a batch. One batch is held at a time.
 */
export function* latticesGiven(tagger: Tagger, sentences: readonly PartlyAnnotated[]) {
  const spell = spellerOf(tagger);
  const masks = sentences.map(({ sentence, annotated }) =>
    completionMask(tagger, sentence, annotated)
  );
  const tokens = sentences.map(({ sentence }) => spell(sentence.tokens));
  let s = 0;
  for (const tagged of tagWithLattices(tagger, tokens, masks)) {
    yield { ...tagged, allowed: masks[s++] };
  }
}
