/** Where to cut a sentence that is too long to take whole: at a place that no entity is near. */
import { splitLike, startsOf } from "../base/numbers.ts";
import type { Span } from "../corpus/sentence.ts";
import { countLineBreaks } from "../base/text.ts";
import { tokenSpans } from "../formats/character_spans.ts";
import type { MarkedPassage } from "../formats/documents.ts";
import { countCodePoints } from "../text/offsets.ts";
import { type Extent, inCharacters, type Passage, type SentenceRows } from "../text/passage.ts";
import { areOneSentence } from "../text/segment.ts";

/** How many tokens beside a cut are tagged first, to find a better place for it. */
export const PROBE_TOKENS = 120;

/**
 * The best place to cut `length` tokens: the middle of the widest gap between `spans`, and away
 * from both ends, where the tagger lacked context. Entities that touch leave a gap of no width.
 * Undefined if one entity covers the whole middle.
 */
export function quietestPlace(length: number, spans: readonly Span[]): number | undefined {
  // Entities within this many tokens of an end may be parts of longer ones.
  const margin = Math.floor(length / 4);
  let best: number | undefined;
  let widest = -1;
  for (let gap = 0; gap <= spans.length; gap++) {
    const start = Math.max(spans[gap - 1]?.end ?? 0, margin, 1);
    const end = Math.min(spans[gap]?.start ?? length, length - margin);
    if (end - start > widest) [best, widest] = [Math.ceil((start + end) / 2), end - start];
  }
  return best;
}

/** The same span or extent, moved along by some tokens or characters. */
export function shifted<E extends Extent>(extent: E, by: number): E {
  return { ...extent, start: extent.start + by, end: extent.end + by };
}

/** The spans that lie between two tokens, counted from the first. One that crosses either is clipped. */
export function spansWithin<S extends Extent>(
  spans: readonly S[],
  first: number,
  last: number,
): S[] {
  return spans.filter(({ start, end }) => first < end && start < last).map((span) => (
    { ...span, start: Math.max(span.start, first) - first, end: Math.min(span.end, last) - first }
  ));
}

/** Gives the first `count` tokens of one sentence to the sentence before it. */
function moveTokens(before: SentenceRows, after: SentenceRows, count: number): SentenceRows[] {
  const { length } = before.tokens;
  const moved = spansWithin(after.spans, 0, count).map((span) => shifted(span, length));
  return [{
    ...before,
    tokens: [...before.tokens, ...after.tokens.slice(0, count)],
    spans: [...before.spans, ...moved],
    lines: [...before.lines, ...after.lines.slice(0, count)],
  }, {
    ...after,
    tokens: after.tokens.slice(count),
    spans: spansWithin(after.spans, count, after.tokens.length),
    lines: after.lines.slice(count),
  }];
}

/**
 * As `moveTokens`, for plain text, where each sentence is a passage with its own text and position.
 */
function moveText(before: Passage, after: Passage, count: number): Passage[] {
  const [first, second] = moveTokens(before.sentences[0], after.sentences[0], count);
  const { text, extents } = after.original!;
  const opening = before.original!.text + before.runsOn;
  const { end } = extents[count - 1];
  const { start } = extents[count];
  const passed = text.slice(0, start);
  const moved = extents.slice(0, count).map((extent) => shifted(extent, opening.length));
  const kept = extents.slice(count).map((extent) => shifted(extent, -start));
  const { line, offset } = after.fields as { line: number; offset: number };
  return [{
    ...before,
    sentences: [first],
    original: {
      text: opening + text.slice(0, end),
      extents: [...before.original!.extents, ...moved],
    },
  }, {
    ...after,
    sentences: [second],
    original: { text: text.slice(start), extents: kept },
    fields: { line: line + countLineBreaks(passed), offset: offset + countCodePoints(passed) },
  }];
}

/**
 * A reader cuts an overlong sentence of text without knowing where its entities are. This moves
 * each such cut a few tokens on, to a place where `mark` finds no entity.
 */
export async function* withQuietCuts(
  pieces: AsyncIterable<Passage[]>,
  mark: (passages: Passage[]) => Promise<MarkedPassage[]>,
): AsyncGenerator<Passage[]> {
  /**
   * How many tokens sentence `s` should give to the one before it. `firstToken` is the index of its
   * first token in the passage.
   */
  async function countToMove(passage: Passage, s: number, firstToken: number): Promise<number> {
    const rows = passage.sentences[s];
    const { text, extents } = passage.original!;
    const probe = {
      tokens: rows.tokens.slice(0, PROBE_TOKENS),
      spans: spansWithin(rows.spans, 0, PROBE_TOKENS),
      lines: rows.lines.slice(0, PROBE_TOKENS),
    };
    const usual = extents.slice(firstToken, firstToken + PROBE_TOKENS);
    const [{ passage: { original }, spans: [found] }] = await mark([
      { sentences: [probe], original: { text, extents: usual }, segmented: true },
    ]);
    // The model may have cut the probe into other tokens, so the entities go by their characters.
    const mentions = found.map((span) => inCharacters(span, original!.extents));
    return quietestPlace(PROBE_TOKENS, tokenSpans(usual, mentions)) ?? PROBE_TOKENS;
  }

  async function moveCutsWithin(passage: Passage): Promise<Passage> {
    const sentences = [...passage.sentences];
    const { text, extents } = passage.original!;
    const tokenLists = sentences.map(({ tokens }) => tokens);
    const starts = startsOf(tokenLists);
    const bySentence = splitLike(extents, tokenLists);
    for (let s = 1; s < sentences.length; s++) {
      if (!areOneSentence(text, bySentence[s - 1], bySentence[s])) continue;
      const count = await countToMove(passage, s, starts[s]);
      sentences.splice(s - 1, 2, ...moveTokens(sentences[s - 1], sentences[s], count));
    }
    return { ...passage, sentences };
  }

  let waiting: Passage | undefined;
  for await (const piece of pieces) {
    const ready: Passage[] = [];
    for (let passage of piece) {
      if (waiting) {
        [waiting, passage] = moveText(waiting, passage, await countToMove(passage, 0, 0));
        ready.push(waiting);
      }
      waiting = passage.runsOn === undefined ? undefined : passage;
      if (waiting) continue;
      const mayHaveCut = passage.segmented && passage.sentences.length > 1;
      ready.push(mayHaveCut ? await moveCutsWithin(passage) : passage);
    }
    yield ready;
  }
  if (waiting) yield [waiting];
}
