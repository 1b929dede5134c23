/** From spans of characters to spans of tokens, and from a text with mentions to sentences. */
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { tagsToSpans } from "../corpus/schemes.ts";
import { type Span, UNANNOTATED } from "../corpus/sentence.ts";
import {
  type Extent,
  extentKey,
  joinTokens,
  type Passage,
  type SentenceRows,
} from "../text/passage.ts";
import { segment, SHORTEST_PIECE, tokenise } from "../text/segment.ts";
import { TREEBANK_BRACKETS } from "../text/treebank.ts";
import type { FileContext } from "./file.ts";

/** An entity in a text. `id` is its concept in PubTator, or its name in brat. */
export interface Mention extends Extent {
  readonly type: string;
  readonly id?: string;
  readonly confidence?: number;
}

/** The entities alone, by which two statements of them are compared. */
export const entitiesOf = (mentions: readonly Mention[]): string =>
  JSON.stringify(mentions.map(({ start, end, type }) => [start, end, type]));

/** These two are what a passage keeps of its mentions, beside their spans. */
export const idsOf = (mentions: readonly Mention[]): Map<string, string> =>
  new Map(mentions.filter(({ id }) => id).map((mention) => [extentKey(mention), mention.id!]));

export function confidencesOf(mentions: readonly Mention[] = []): Passage["confidences"] {
  const rated = mentions.filter(({ confidence }) => confidence !== undefined);
  if (rated.length > 0) return new Map(rated.map((each) => [extentKey(each), each.confidence!]));
}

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
    for (; next < edges.length && edges[next] < end; next++) {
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

/** The stretch of a text from the first of some tokens to the last, and where they lie in that. */
export function excerpt(text: string, tokens: readonly Extent[]) {
  const from = tokens[0].start;
  const extents = tokens.map(({ start, end }) => ({ start: start - from, end: end - from }));
  return { text: text.slice(from, tokens.at(-1)!.end), extents };
}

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

/** Tokens of a text or record, and the entities among them. `starts` has each sentence's first. */
interface MarkedTokens extends Pick<SentenceRows, "tokens" | "spans" | "tags"> {
  readonly starts: readonly number[];
}

/**
 * Cuts a record's tokens into sentences, but never inside a span. Tags are cut as they stand, and
 * any entity that this breaks is reported later.
 */
export function cutIntoSentences(
  file: FileContext,
  { tokens, spans, tags, starts }: MarkedTokens,
): SentenceRows[] {
  function sentence(tokens: readonly string[], spans: readonly Span[], tags?: readonly string[]) {
    const lines = tokens.map(() => file.line);
    file.requireLimits({ tokens, lines }, "give each sentence its own record");
    return { tokens, spans: tags ? tagsToSpans(tags) : spans, tags, lines };
  }
  if (tokens.length > 0 && starts.every((t) => t === 0)) return [sentence(tokens, spans, tags)];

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
    // A run of `?` may reach into the sentences on either side.
    const clipped = [...new Set(owners.slice(first, stop))].filter((span) => span !== undefined)
      .map(({ start, end, type }) => (
        { start: Math.max(start, first) - first, end: Math.min(end, stop) - first, type }
      ));
    return sentence(tokens.slice(first, stop), clipped, tags?.slice(first, stop));
  });
}

/** A text, given the tokens of each sentence. A mention's edge cuts the token that it lies in. */
export function tokenisedPassage(
  file: FileContext,
  text: string,
  mentions: readonly Mention[],
  sentences: readonly (readonly Extent[])[],
): Passage {
  const extents = cutAtMentions(sentences.flat(), mentions);
  const spans = tokenSpans(extents, mentions);
  if (spans.some(({ start, end }) => start === end)) file.refuse("a span covers no visible text");
  const starts = tokensAt(extents, sentences.map(([{ start }]) => start));
  const tokens = extents.map(({ start, end }) => text.slice(start, end));
  return {
    sentences: cutIntoSentences(file, { tokens, spans, starts }),
    original: { text, extents },
  };
}

/** A text that we cut into sentences and tokens ourselves. */
export function textPassage(
  file: FileContext,
  text: string,
  mentions: readonly Mention[] = [],
  parts?: readonly TextPart[],
): Passage {
  if (text.length > MAX_LINE_LENGTH) file.refuse(`the text has over ${MAX_LINE_LENGTH} characters`);
  return { ...tokenisedPassage(file, text, mentions, segmentParts(text, parts)), segmented: true };
}
