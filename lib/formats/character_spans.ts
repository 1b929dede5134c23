/** From spans of characters to spans of tokens, and from a text with mentions to sentences. */
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { tagsToSpans } from "../corpus/schemes.ts";
import { type Span, UNANNOTATED } from "../corpus/sentence.ts";
import { lineError } from "../base/text.ts";
import { type Extent, joinTokens, type Passage, type SentenceRows } from "../text/passage.ts";
import { segment, SHORTEST_PIECE, tokenise } from "../text/segment.ts";
import { TREEBANK_BRACKETS } from "../text/treebank.ts";
import type { Mention } from "./mentions.ts";
import { requireLimits } from "./readers.ts";

/** What tokenisers in the Penn Treebank's manner write, and what the text may have had. */
const ESCAPES = new Map(Object.entries({
  ...TREEBANK_BRACKETS,
  "``": '"“„«',
  "''": '"”“»',
  "`": "'‘",
  "--": "–—",
  "&AMP;": "&",
  "&LT;": "<",
  "&GT;": ">",
  "&QUOT;": '"',
}));

/** How much of `text`, from `start`, spells `token` but for escapes, case and forms of a character. */
function lengthOf(token: string, text: string, start: number): number | undefined {
  if (text.startsWith(token, start)) return token.length;
  if (ESCAPES.get(token.toUpperCase())?.includes(text[start] ?? " ")) return 1;
  const folded = (word: string) =>
    word.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const wanted = folded(token.replace(/\\([/*])|^##(?=.)/g, "$1"));
  for (let length = 1; length <= 2 * token.length && /\S/.test(text[start] ?? ""); length++) {
    if (folded(text.slice(start, start + length)) === wanted) return length;
  }
}

/** Where each token lies, if the tokens spell the text but for white space. */
export function locateTokens(
  text: string,
  tokens: readonly string[],
): readonly Extent[] | undefined {
  if (text === tokens.join(" ")) return joinTokens(tokens).extents;
  const extents: Extent[] = [];
  let start = 0;
  let length;
  for (const token of tokens) {
    while ((length = lengthOf(token, text, start)) === undefined) {
      if (!/[\s\p{Cc}\u200B]/u.test(text[start++] ?? "")) return;
    }
    extents.push({ start, end: start + length });
    start += length;
  }
  return extents;
}

/** Cuts any token in which a mention starts or ends, as `IL-2` does in `IL-2-dependent`. */
export function cutAtMentions(tokens: readonly Extent[], mentions: readonly Extent[]): Extent[] {
  const edges = mentions.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
  const pieces: Extent[] = [];
  let next = 0;
  for (let { start, end } of tokens) {
    for (; edges[next] < end; next++) {
      if (edges[next] <= start) continue;
      pieces.push({ start, end: edges[next] });
      start = edges[next];
    }
    pieces.push({ start, end });
  }
  return pieces;
}

/** The tokens that each mention touches. */
export function tokenSpans(tokens: readonly Extent[], mentions: readonly Mention[]): Span[] {
  let t = 0;
  return mentions.map(({ start, end, type }) => {
    while (tokens[t]?.end <= start) t++;
    const first = t;
    while (tokens[t]?.start < end) t++;
    return { start: first, end: t, type };
  });
}

/** The first token at or after each of some rising places in the text. */
export function tokensAt(tokens: readonly Extent[], places: readonly number[]): number[] {
  let t = 0;
  return places.map((place) => {
    while (tokens[t]?.start < place) t++;
    return t;
  });
}

/** A stretch of a text that no sentence crosses. */
export interface TextPart extends Extent {
  /** Whether the file says that it is exactly one sentence. */
  readonly isSentence?: boolean;
}

/** The stretches between the matches of `gap`. */
export function partsBetween(text: string, gap: RegExp): Extent[] {
  const parts = [];
  let start = 0;
  for (const { index, 0: { length } } of text.matchAll(gap)) {
    parts.push({ start, end: index });
    start = index + length;
  }
  return [...parts, { start, end: text.length }];
}

export const linesAsSentences = (text: string): TextPart[] =>
  partsBetween(text, /[\n\r]\s*/g).map((line) => ({ ...line, isSentence: true }));

/** The tokens of each sentence. Every reader of running text cuts it here. */
export function segmentParts(text: string, parts?: readonly TextPart[]): Extent[][] {
  if (!parts) return segment(text);
  return parts.flatMap(({ start, end, isSentence }) =>
    isSentence
      ? [tokenise(text, start, end)]
      : segment(text.slice(start, end)).map((tokens) =>
        tokens.map((token) => ({ start: start + token.start, end: start + token.end }))
      )
  ).filter((tokens) => tokens.length > 0);
}

/** Where a record or document stands in its file. */
export interface FilePosition {
  readonly source: string;
  readonly line: number;
}

/** Tokens of a text or record, and the entities among them. `starts` has each sentence's first. */
export interface MarkedTokens extends Pick<SentenceRows, "tokens" | "spans" | "tags"> {
  readonly starts: readonly number[];
}

/**
 * Cuts a record's tokens into sentences, but never inside a span. Tags are cut as they stand, and
 * any entity that this breaks is reported later.
 */
export function cutIntoSentences(
  { tokens, spans, tags, starts }: MarkedTokens,
  { source, line }: FilePosition,
): SentenceRows[] {
  // By token: the span that covers it.
  const owners = new Array<Span | undefined>(tokens.length);
  for (const span of tags ? [] : spans) owners.fill(span, span.start, span.end);
  const isInside = (t: number) =>
    owners[t] && owners[t].start < t && owners[t].type !== UNANNOTATED;
  // The pieces of an overlong sentence cannot be joined again, so their cut moves past the span.
  const moved = starts.map((t, s) =>
    isInside(t) && t - (starts[s - 1] ?? 0) >= SHORTEST_PIECE ? owners[t]!.end : t
  );
  const firsts = [...new Set([0, ...moved])].filter((t) => t < tokens.length && !isInside(t));
  return firsts.map((first, s) => {
    const stop = firsts[s + 1] ?? tokens.length;
    const ownTags = tags?.slice(first, stop);
    // A run of `?` may reach into the sentences on either side.
    const clipped = [...new Set(owners.slice(first, stop))].filter((span) => span !== undefined)
      .map((span) => ({
        ...span,
        start: Math.max(span.start, first) - first,
        end: Math.min(span.end, stop) - first,
      }));
    const rows = {
      tokens: tokens.slice(first, stop),
      spans: ownTags ? tagsToSpans(ownTags) : clipped,
      tags: ownTags,
      lines: new Array(stop - first).fill(line),
    };
    requireLimits(source, rows, "give each sentence its own record");
    return rows;
  });
}

/** A text, given the tokens of each sentence. A mention's edge cuts the token that it lies in. */
export function tokenisedPassage(
  text: string,
  sentences: readonly (readonly Extent[])[],
  mentions: readonly Mention[],
  place: FilePosition,
): Passage {
  const extents = cutAtMentions(sentences.flat(), mentions);
  const spans = tokenSpans(extents, mentions);
  if (spans.some(({ start, end }) => start === end)) {
    throw lineError(place.source, place.line, "a span covers no visible text");
  }
  const starts = tokensAt(extents, sentences.map(([{ start }]) => start));
  const tokens = extents.map(({ start, end }) => text.slice(start, end));
  return {
    sentences: cutIntoSentences({ tokens, spans, starts }, place),
    original: { text, extents },
  };
}

/** A text that we cut into sentences and tokens ourselves. */
export function textPassage(
  text: string,
  mentions: readonly Mention[] | undefined,
  place: FilePosition,
  parts?: readonly TextPart[],
): Passage {
  if (text.length > MAX_LINE_LENGTH) {
    throw lineError(place.source, place.line, `the text has over ${MAX_LINE_LENGTH} characters`);
  }
  const sentences = segmentParts(text, parts);
  return { ...tokenisedPassage(text, sentences, mentions ?? [], place), segmented: true };
}
