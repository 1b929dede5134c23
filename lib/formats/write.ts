/** Passages as CoNLL or JSON Lines, such that the readers give them back. */
import { excerpt } from "./character_spans.ts";
import { cellsOf } from "./columns/cells.ts";
import { locate, type MarkedPassage } from "./documents.ts";
import { METADATA } from "./columns/header.ts";
import { isUncheckedLine } from "./columns/table.ts";
import { offsetCursor } from "../text/offsets.ts";
import { extentsBySentence, type Passage, type SentenceRows } from "../text/passage.ts";
import { type Scheme, spansToTags } from "../corpus/schemes.ts";
import { markedSpans, type Sentence, type Span } from "../corpus/sentence.ts";
import { lineError, quoted } from "../base/text.ts";

/** The entities of each of a passage's sentences. JSON Lines keeps any further keys of a span. */
export type PassageSpans = readonly (readonly Span[])[];

function readsBack(cell: string, token: string): boolean {
  const cells = cellsOf(`${cell}\tO`);
  return cells.length === 2 && cells[0] === token && !/^\uFEFF./.test(cell) &&
    !METADATA.test(cells.join(" ")) && !isUncheckedLine(cells);
}

/** The cell that reads back as `token`. Only JSON Lines can hold a token that has none. */
function cellOf(token: string): string | undefined {
  if (/[\t\n\r\0]|^-DOCSTART-/.test(token)) return;
  if (!/[ "#\uFEFF]/.test(token)) return token;
  return [token, `"${token.replaceAll('"', '""')}"`]
    .find((cell) => readsBack(cell, token));
}

/** Each token as a CoNLL cell. `source` names the file that the sentence came from. */
export function conllCells(rows: SentenceRows, source: string): readonly string[] {
  const { tokens, lines } = rows;
  if (!/[\t\n\r\0 "#\uFEFF]|-DOCSTART-/.test(tokens.join(""))) return tokens;
  return tokens.map((token, t) => {
    const cell = cellOf(token);
    if (cell !== undefined) return cell;
    const cause = `CoNLL cannot hold the token ${quoted(token)}`;
    throw lineError(rows.source ?? source, lines[t], `${cause}; change it, or write JSON Lines`);
  });
}

/** `token<TAB>tag`, with a blank line after each sentence. */
export function formatConll(passage: Passage, spans: PassageSpans, scheme: Scheme, source: string) {
  let text = "";
  passage.sentences.forEach((rows, s) => {
    const tags = spansToTags(spans[s], rows.tokens.length, scheme);
    conllCells(rows, source).forEach((cell, t) => text += `${cell}\t${tags[t]}\n`);
    text += "\n";
  });
  return text;
}

/** What stands before each document of a CoNLL file. */
export const DOCUMENT_MARK = "-DOCSTART-\tO\n\n";

/**
 * Says of one passage after another whether a document starts with it. A record that names no
 * document is one by itself if it is a text with an id, or has several sentences, or follows another.
 */
export function documentStarts(): (passage: Passage) => boolean {
  let last: string | undefined;
  let started = false;
  return ({ document, id, segmented, sentences }) => {
    if (sentences.length === 0) return false;
    const starts = document === undefined
      ? started || sentences.length > 1 || id !== undefined && segmented === true
      : document !== last;
    last = document;
    started ||= starts;
    return starts;
  };
}

/** A text whose sentences are its lines, as a passage for each, with an id such as `notes-12`. */
export function eachLine({ passage, spans }: MarkedPassage): MarkedPassage[] {
  const { sentences, original } = passage;
  const { text } = original!;
  let reached = 0;
  let line = 1;
  return extentsBySentence(sentences, original!).map((extents, s) => {
    line += text.slice(reached, extents[0].start).match(/\r\n?|\n/g)?.length ?? 0;
    reached = extents[0].start;
    const own = { sentences: [sentences[s]], original: excerpt(text, extents) };
    return {
      passage: { ...own, id: `${passage.id}-${line}`, fields: { line } },
      spans: [spans[s]],
    };
  });
}

/** Sentences that came from no file, as IOB2. */
export function sentencesAsConll(sentences: readonly Sentence[]): string {
  const rows = sentences.map(({ tokens }) => ({ tokens, spans: [], lines: [] }));
  return formatConll({ sentences: rows }, sentences.map(markedSpans), "iob2", "sentences");
}

/**
 * One line with both shapes: tokens with IOB2 tags, and text with spans of code points. A record
 * whose tokens do not spell its text keeps that text, and so has no spans.
 */
export function formatJsonLine(passage: Passage, spans: PassageSpans): string {
  const { sentences, original, fields, document } = passage;
  const { text, starts, entities } = locate(passage, spans);
  const offsetAt = offsetCursor(text);
  const placed = original !== undefined || fields?.text === undefined;
  return JSON.stringify({
    ...fields ?? { document },
    text: placed ? text : fields.text,
    tokens: sentences.flatMap((rows) => rows.tokens),
    tags: sentences.flatMap((rows, s) => spansToTags(spans[s], rows.tokens.length, "iob2")),
    sentence_starts: starts.length > 1 ? starts : undefined,
    spans: !placed ? undefined : entities.map(({ start, end, type, ...more }) => (
      { start: offsetAt(start), end: offsetAt(end), type, text: text.slice(start, end), ...more }
    )),
  }) + "\n";
}
