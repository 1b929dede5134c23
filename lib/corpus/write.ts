/** Passages as CoNLL or JSON Lines, such that the readers give them back. */
import { codePointCursor } from "./offsets.ts";
import { joinTokens, type Passage } from "./passage.ts";
import { RowReader, type SentenceRows } from "./rows.ts";
import { type Scheme, spansToTags } from "./schemes.ts";
import type { Sentence, Span } from "./sentence.ts";
import { lineError, quoted } from "./text.ts";

/** The entities of each of a passage's sentences. JSON Lines keeps any further keys of a span. */
export type PassageSpans = readonly (readonly Span[])[];

function readsBack(cell: string, token: string): boolean {
  const reader = new RowReader("", { tags: false });
  reader.push(`${cell}\tO`);
  return reader.end()?.tokens[0] === token;
}

/** The cell that reads back as `token`. Only JSON Lines can hold a token that has none. */
function cellOf(token: string): string | undefined {
  if (/[\t\n\r\0]|^-DOCSTART-/.test(token)) return;
  if (!/[ "\uFEFF]/.test(token)) return token;
  return [token, `"${token.replaceAll('"', '""')}"`]
    .find((cell) => readsBack(cell, token));
}

/** Each token as a CoNLL cell. `source` names the file that the sentence came from. */
export function conllCells({ tokens, lines }: SentenceRows, source: string): string[] {
  return tokens.map((token, t) => {
    const cell = cellOf(token);
    if (cell !== undefined) return cell;
    const cause = `CoNLL cannot hold the token ${quoted(token)}`;
    throw lineError(source, lines[t], `${cause}; change it, or write JSON Lines`);
  });
}

/** `token<TAB>tag`, with a blank line after each sentence. */
export function formatConll(passage: Passage, spans: PassageSpans, scheme: Scheme, source: string) {
  return passage.sentences.map((rows, s) => {
    const tags = spansToTags(spans[s], rows.tokens.length, scheme);
    return conllCells(rows, source).map((cell, t) => `${cell}\t${tags[t]}\n`).join("") + "\n";
  }).join("");
}

/** Sentences that came from no file, as IOB2. */
export function sentencesAsConll(sentences: readonly Sentence[]): string {
  const rows = sentences.map(({ tokens }) => ({ tokens, tags: [], lines: [] }));
  return formatConll({ sentences: rows }, sentences.map(({ spans }) => spans), "iob2", "sentences");
}

/** One line with both shapes: tokens with IOB2 tags, and text with spans of code points. */
export function formatJsonLine({ sentences, original, fields }: Passage, spans: PassageSpans) {
  const tokens = sentences.flatMap((rows) => rows.tokens);
  const { text, extents } = original ?? joinTokens(tokens), codePoints = codePointCursor(text);
  let passed = 0;
  const starts = sentences.map((rows) => (passed += rows.tokens.length) - rows.tokens.length);
  const characterSpans = spans.flatMap((own, s) =>
    own.map(({ start, end, type, ...more }) => {
      const from = extents[starts[s] + start].start, to = extents[starts[s] + end - 1].end;
      const offsets = { start: codePoints(from), end: codePoints(to) };
      return { ...offsets, type, text: text.slice(from, to), ...more };
    })
  );
  return JSON.stringify({
    ...fields,
    text,
    tokens,
    tags: sentences.flatMap((rows, s) => spansToTags(spans[s], rows.tokens.length, "iob2")),
    sentence_starts: starts.length > 1 ? starts : undefined,
    spans: characterSpans,
  }) + "\n";
}
