/** From the rows of a table with a token in each, such as CoNLL or CSV, to sentences. */
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../../corpus/limits.ts";
import { tagsToSpans } from "../../corpus/schemes.ts";
import { lineError, quoted } from "../../base/text.ts";
import type { Passage } from "../../text/passage.ts";
import type { ReaderOptions } from "../options.ts";
import { requireLimits } from "../readers.ts";
import type { CellRow } from "./column_kinds.ts";
import { describeLayout, type Layout } from "./layout.ts";
import { METADATA } from "./header.ts";
import { isTag, NEARLY_TAG, suggestsTag, TagReader } from "./tags.ts";

const NO_TAG = "expected a token and a tag with a tab, space or comma between them";
const REMEDY =
  "put a blank line after each sentence, or name a column of ids with --columns sentence=N";
/** A file that is one sentence of more tokens has probably lost its breaks. */
const LONG_SENTENCE = 200;

/**
 * A table cannot show whether anybody has read a sentence. So one that holds only a model's guesses
 * has this comment above it, which its annotator deletes.
 */
export const UNCHECKED_LINE = "# UNCHECKED = delete this line when the sentence below is right";
/** A spreadsheet may have put the comment in quotes. */
export const isUncheckedLine = (cells: readonly string[]): boolean =>
  /^"?# ?UNCHECKED\b/.test(cells.join(" "));

/** Gathers tokens into sentences, and sentences into documents. */
export class SentenceBuilder {
  #tokens: string[] = [];
  #tags: string[] = [];
  #lines: number[] = [];
  #document?: string;
  #documents = 0;
  readonly ended = { sentences: 0, tokens: 0 };
  unread: Passage["unread"];
  /** Whether to leave out the sentence that is being gathered, or else the next. */
  leavesOut = false;

  constructor(readonly source: string) {}

  /** The number of tokens in the sentence so far. */
  get length(): number {
    return this.#tokens.length;
  }

  add(token: string, tag: string | undefined, line: number): void {
    this.#tokens.push(token);
    this.#lines.push(line);
    if (tag !== undefined) this.#tags.push(tag);
    if (token.length > MAX_TOKEN_LENGTH || this.length > MAX_SENTENCE_TOKENS) {
      requireLimits(this.source, { tokens: this.#tokens, spans: [], lines: this.#lines }, REMEDY);
    }
  }

  endSentence(passages: Passage[]): void {
    if (this.length === 0) return;
    this.ended.sentences++;
    this.ended.tokens += this.length;
    const tags = this.#tags.length > 0 ? this.#tags : undefined;
    const spans = tagsToSpans(this.#tags);
    const sentences = [{ tokens: this.#tokens, spans, tags, lines: this.#lines }];
    const passage = { sentences, document: this.#document, unread: this.unread };
    if (!this.leavesOut) passages.push(passage);
    this.leavesOut = false;
    this.#tokens = [];
    this.#tags = [];
    this.#lines = [];
  }

  /** A document with no id goes by its number. An id that is stated again starts nothing. */
  startDocument(passages: Passage[], id?: string): void {
    if (id && id === this.#document) return;
    this.endSentence(passages);
    this.#documents++;
    this.#document = id || `${this.#documents}`;
  }
}

const isMarker = (cell: string) => cell[0] === "-" && cell.startsWith("-DOCSTART-");
export const startsDocument = (cells: readonly string[]): boolean => cells.some(isMarker);

/** The id in `# newdoc id = ID` or HIPE's `# document_id = ID`. It is empty in a bare `# newdoc`. */
export function newDocumentId(comment: string): string | undefined {
  const match = /^# ?(?:newdoc|(?:\w+:)?document(?=_id *=))(?:[ _]id *= *(.*)|\b)/.exec(comment);
  return match ? match[1]?.trim() ?? "" : undefined;
}

const joined = (cells: readonly string[]) => cells.filter(Boolean).join("\t");

/**
 * Reads the rows of a table whose layout is known. It holds one sentence at a time, so it serves a
 * stream as well as a string.
 */
export class TableReader {
  readonly #sentences: SentenceBuilder;
  readonly #tagReader?: TagReader;
  readonly #header?: string;
  readonly #hasIds: boolean;
  /** Whether the last row had HIPE's flag `EndOfSentence`. */
  #flagged = false;
  #ids: { sentence?: string; document?: string; firstCount?: string } = {};

  constructor(
    readonly source: string,
    readonly layout: Layout,
    readonly options: ReaderOptions,
  ) {
    this.#sentences = new SentenceBuilder(source);
    if (options.tags !== false) this.#tagReader = new TagReader(source, options);
    this.#hasIds = (layout.sentence ?? layout.document ?? layout.counter) !== undefined;
    const read = new Set([
      layout.token,
      layout.tag,
      layout.sentence,
      layout.document,
      layout.counter,
    ]);
    read.delete(undefined);
    if (layout.width > read.size) this.#sentences.unread = { columns: layout.width - read.size };
    if (layout.header && layout.width > 1) this.#header = joined(layout.header);
    const choice = describeLayout(layout);
    if (choice) options.notes?.choose(source, choice);
  }

  push({ cells, line }: CellRow, passages: Passage[]): void {
    const sentences = this.#sentences;
    const { layout } = this;
    if (cells.length === 0) return layout.blanksPart ? sentences.endSentence(passages) : undefined;
    if (isMarker(cells[0]) || layout.token > 0 && isMarker(cells[layout.token] ?? "")) {
      return sentences.startDocument(passages);
    }
    if ('#"'.includes(cells[0][0]) && isUncheckedLine(cells)) {
      sentences.endSentence(passages);
      if (this.options.tags === false) return;
      sentences.leavesOut = true;
      const what = "sentences left out, as still marked UNCHECKED";
      return this.options.notes?.count(what, this.source, line);
    }
    if (line < layout.start) return;
    if (cells[0][0] === "#" && this.#isComment(cells)) {
      const id = newDocumentId(cells.join(" "));
      if (id !== undefined) sentences.startDocument(passages, id);
      return;
    }
    // The fence around a table that was copied from Markdown.
    if (cells.length === 1 && layout.width > 1 && /^```\w*$/.test(cells[0])) return;
    // Files that were joined keep their headers.
    if (this.#header && this.#header === joined(cells)) {
      this.#ids = {};
      return sentences.endSentence(passages);
    }
    if (this.#hasIds) this.#followIds(cells, passages);
    const has = (pattern: RegExp) =>
      cells.some((cell, c) => c !== layout.token && pattern.test(cell));
    // A program set those flags, and some fall inside an entity.
    if (this.#flagged && !has(/^I-/)) sentences.endSentence(passages);
    this.#flagged = cells.length > 2 && has(/(^|\|)EndOfSentence\b/i);
    sentences.add(cells[layout.token] ?? "", this.#tag(cells, line), line);
  }

  end(passages: Passage[]): void {
    this.#sentences.endSentence(passages);
    const { sentences, tokens } = this.#sentences.ended;
    if (sentences > 1 || tokens <= LONG_SENTENCE) return;
    this.options.notes?.warn(`${this.source} is one sentence of ${tokens} tokens; ${REMEDY}`);
  }

  /** `#` may also be a token, with a tag like any other. */
  #isComment(cells: readonly string[]): boolean {
    const { width, token, tag, marked, blanksPart } = this.layout;
    const text = cells.join(" ");
    if (this.#sentences.length > 0 && blanksPart && (width === 1 || cells.length > 1)) return false;
    if (METADATA.test(text)) return true;
    if (!/^#+ .|^#\w+=|^#(begin|end) /.test(text)) return false;
    if (tag !== undefined && NEARLY_TAG.test(cells[tag] ?? "")) return false;
    if (width === 1 || cells.length !== width) return true;
    return marked && !suggestsTag(cells[tag!]) && (token > 0 || cells.length > 2);
  }

  #followIds(cells: readonly string[], passages: Passage[]): void {
    const { layout } = this;
    const ids = this.#ids;
    const [document, sentence, count] = [layout.document, layout.sentence, layout.counter]
      .map((c) => c === undefined ? undefined : cells[c]);
    // An id may be given on its first row alone.
    if (document && document !== ids.document) {
      ids.document = document;
      this.#sentences.startDocument(passages, document);
    }
    const restarted = layout.sentence === undefined && count !== undefined &&
      count === (ids.firstCount ??= count);
    if (restarted || sentence && sentence !== ids.sentence) this.#sentences.endSentence(passages);
    ids.sentence = sentence || ids.sentence;
  }

  #tag(cells: readonly string[], line: number): string | undefined {
    const { width, widthLine, token, tag } = this.layout;
    const tagReader = this.#tagReader;
    if (tag !== undefined && cells.length === width) return tagReader?.tag(cells[tag] ?? "", line);
    const refusal = (cause: string) => lineError(this.source, line, cause);
    if (tag === undefined) {
      if (!tagReader) return;
      throw refusal(
        width === 1
          ? `${NO_TAG}, but found only ${quoted(cells.join(" "))}`
          : 'this is neither CoNLL with tags such as "O" and "B-gene", nor another format that we ' +
            `read: it starts with ${quoted(cells.join(" "))}; if it has tags, name their column ` +
            "with --columns tag=N",
      );
    }
    // Notes after the tag may come and go, but a second tag there means that columns have moved.
    const noted = tag > token && tag < cells.length &&
      (cells.findLastIndex(isTag) === tag || this.options.columns?.tag !== undefined);
    const untagged = cells.length === tag && tag === token + 1 &&
      (!tagReader || this.options.repair && !isTag(cells[token]));
    if (cells.length === 1 && !untagged) {
      throw refusal(`${NO_TAG}, but found only ${quoted(cells[0])}`);
    }
    if (!noted && !untagged && (tagReader || cells.length > width)) {
      throw refusal(`found ${cells.length} columns, but line ${widthLine} has ${width}`);
    }
    return tagReader?.tag(cells[tag] ?? "", line);
  }
}
