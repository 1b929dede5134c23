/** From spans of characters to spans of tokens. */
import type { JsonRecord, Refuse } from "./jsonl_record.ts";
import { countCodePoints, unitsAt } from "./offsets.ts";
import { type Extent, joinTokens, type Passage } from "./passage.ts";
import type { Span } from "./sentence.ts";
import { quoted } from "./text.ts";

export interface Mention extends Extent {
  readonly type: string;
}

const UNITS = "offsets count code points from 0, and the end is one past the last";

/** In reading order, without repeats. In bare text, white space selected by accident is dropped. */
export function findMentions(
  { text = "", tokens, spans = [] }: JsonRecord,
  refuse: Refuse,
): Mention[] {
  const units = unitsAt(text);
  const show = ({ start, end, type }: Mention) => `${quoted(text.slice(start, end))} (${type})`;
  const mentions = spans.map((span) => {
    const start = units(span.start), end = units(span.end);
    const name = `the span from ${span.start} to ${span.end}`;
    if (start === undefined || end === undefined) {
      refuse(`${name} runs past the text's ${countCodePoints(text)} characters; ${UNITS}`);
    }
    const covered = text.slice(start, end), trimmed = tokens ? covered : covered.trim();
    if (trimmed === "") refuse(`${name} covers no text; ${UNITS}`);
    if (span.text !== undefined && span.text.trim() !== covered.trim()) {
      refuse(`${name} covers ${quoted(covered)}, but says ${quoted(span.text)}; ${UNITS}`);
    }
    const first = start + covered.indexOf(trimmed);
    return { start: first, end: first + trimmed.length, type: span.type };
  }).sort((a, b) => a.start - b.start);
  return mentions.filter((mention, i) => {
    const before = mentions[i - 1];
    if (!before || before.end <= mention.start) return true;
    if (JSON.stringify(before) === JSON.stringify(mention)) return false;
    return refuse(`${show(before)} overlaps ${show(mention)}; keep one, as a token has one tag`);
  });
}

/** Where each token lies, if the tokens spell the text but for white space. */
export function locateTokens(
  text: string,
  tokens: readonly string[],
): readonly Extent[] | undefined {
  if (text === tokens.join(" ")) return joinTokens(tokens).extents;
  const extents: Extent[] = [];
  let start = 0;
  for (const token of tokens) {
    while (!text.startsWith(token, start)) {
      if (!/[\s\p{Cc}\u200B]/u.test(text[start++] ?? "")) return;
    }
    extents.push({ start, end: start += token.length });
  }
  return extents;
}

/** Cuts any token in which a mention starts or ends, as `IL-2` does in `IL-2-dependent`. */
export function cutAtMentions(tokens: readonly Extent[], mentions: readonly Mention[]): Extent[] {
  const edges = mentions.flatMap(({ start, end }) => [start, end]), pieces: Extent[] = [];
  let next = 0;
  for (let { start, end } of tokens) {
    for (; edges[next] < end; next++) {
      if (edges[next] > start) pieces.push({ start, end: start = edges[next] });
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

/** The words that a passage's mentions cut between two letters: often a sign of wrong offsets. */
export function splitWords({ original, segmented }: Passage): string[] {
  if (!original || !segmented) return [];
  const pieces = original.extents.map(({ start, end }) => original.text.slice(start, end));
  return original.extents.flatMap(({ start }, t) =>
    original.extents[t - 1]?.end === start &&
      /^[\p{LC}\d]{2}$/u.test(original.text.slice(start - 1, start + 1))
      ? `${pieces[t - 1]}|${pieces[t]}`
      : []
  );
}
