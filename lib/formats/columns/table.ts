/** From the rows of a table with a token in each, such as CoNLL or CSV, to sentences. */
import { range } from "../../base/numbers.ts";
import { quoted } from "../../base/text.ts";
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../../corpus/limits.ts";
import { tagsToSpans } from "../../corpus/schemes.ts";
import type { Passage } from "../../text/passage.ts";
import type { FileContext } from "../file.ts";
import type { CellRow } from "./column_kinds.ts";
import { METADATA } from "./header.ts";
import { describeLayout, findLayout, type Layout } from "./layout.ts";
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

  constructor(readonly file: FileContext) {}

  /** The number of tokens in the sentence so far. */
  get length(): number {
    return this.#tokens.length;
  }

  add(token: string, tag: string | undefined): void {
    this.#tokens.push(token);
    this.#lines.push(this.file.line);
    if (tag !== undefined) this.#tags.push(tag);
    if (token.length > MAX_TOKEN_LENGTH || this.length > MAX_SENTENCE_TOKENS) {
      this.file.requireLimits({ tokens: this.#tokens, lines: this.#lines }, REMEDY);
    }
  }

  endSentence(): void {
    if (this.length === 0) return;
    this.ended.sentences++;
    this.ended.tokens += this.length;
    const tags = this.#tags.length > 0 ? this.#tags : undefined;
    const spans = tagsToSpans(this.#tags);
    const sentences = [{ tokens: this.#tokens, spans, tags, lines: this.#lines }];
    const passage = { sentences, document: this.#document, unread: this.unread };
    if (!this.leavesOut) this.file.add(passage);
    this.leavesOut = false;
    this.#tokens = [];
    this.#tags = [];
    this.#lines = [];
  }

  /** A document with no id goes by its number. An id that is stated again starts nothing. */
  startDocument(id?: string): void {
    if (id && id === this.#document) return;
    this.endSentence();
    this.#documents++;
    this.#document = id || `${this.#documents}`;
  }
}

const isMarker = (cell: string) => cell[0] === "-" && cell.startsWith("-DOCSTART-");

/** The rows of a sample, with each `-DOCSTART-` or `UNCHECKED` line made blank. */
export function withoutMarks(rows: readonly CellRow[]): CellRow[] {
  const isMark = ({ cells }: CellRow) => cells.some(isMarker) || isUncheckedLine(cells);
  return rows.map((row) => isMark(row) ? { ...row, cells: [] } : row);
}

/** The id in `# newdoc id = ID` or HIPE's `# document_id = ID`. It is empty in a bare `# newdoc`. */
export function newDocumentId(comment: string): string | undefined {
  const match = /^# ?(?:newdoc|(?:\w+:)?document(?=_id *=))(?:[ _]id *= *(.*)|\b)/.exec(comment);
  return match ? match[1]?.trim() ?? "" : undefined;
}

const joined = (cells: readonly string[]) => cells.filter(Boolean).join("\t");

/** Reads the rows of a table whose layout is known. It holds one sentence at a time. */
export class TableReader {
  readonly #sentences: SentenceBuilder;
  readonly #tagReader?: TagReader;
  readonly #header?: string;
  /** The columns that are read. */
  readonly #columns: ReadonlySet<number>;
  readonly #hasIds: boolean;
  /** Whether the last row had HIPE's flag `EndOfSentence`. */
  #flagged = false;
  #ids: { sentence?: string; document?: string; firstCount?: string } = {};

  constructor(readonly file: FileContext, readonly layout: Layout) {
    const { width, header, token, tag, sentence, document, counter } = layout;
    this.#sentences = new SentenceBuilder(file);
    if (file.tagged) this.#tagReader = new TagReader(file);
    this.#hasIds = (sentence ?? document ?? counter) !== undefined;
    const read = new Set([token, tag, sentence, document, counter].filter((c) => c !== undefined));
    this.#columns = read;
    if (width > read.size) this.#sentences.unread = { columns: width - read.size };
    if (header && width > 1) this.#header = joined(header);
    const choice = describeLayout(layout);
    if (choice) file.choose(choice);
  }

  /** Takes the cells of the file's current line. */
  push(cells: readonly string[]): void {
    const sentences = this.#sentences;
    const { file, layout } = this;
    if (cells.length === 0) return layout.blanksPart ? sentences.endSentence() : undefined;
    const token = cells[layout.token] ?? "";
    const [first] = cells;
    if (isMarker(first) || isMarker(token)) return sentences.startDocument();
    if ((first[0] === "#" || first[0] === '"') && isUncheckedLine(cells)) {
      sentences.endSentence();
      sentences.leavesOut = file.tagged;
      if (file.tagged) file.count("sentences left out, as still marked UNCHECKED");
      return;
    }
    if (file.line < layout.start) return;
    if (first[0] === "#" && this.#isComment(cells)) {
      const id = newDocumentId(cells.join(" "));
      return id === undefined ? undefined : sentences.startDocument(id);
    }
    // The fence around a table that was copied from Markdown.
    if (cells.length === 1 && layout.width > 1 && /^```\w*$/.test(first)) return;
    // Files that were joined keep their headers.
    if (this.#header && this.#header === joined(cells)) {
      this.#ids = {};
      return sentences.endSentence();
    }
    if (this.#hasIds) this.#followIds(cells);
    const has = (pattern: RegExp) =>
      cells.some((cell, c) => c !== layout.token && pattern.test(cell));
    // A program set HIPE's flags, and some fall inside an entity.
    if (this.#flagged && !has(/^I-/)) {
      sentences.endSentence();
    }
    this.#flagged = cells.length > 2 && has(/(^|\|)EndOfSentence\b/i);
    sentences.add(token, this.#tag(cells));
  }

  /**
   * Nearly every row of a large file is *ordinary*: it has the usual cells, with one `separator`
   * between each two, and nothing that `push` would look at twice. One pattern finds a run of those,
   * which are then read in place. The result reads such a run, and returns where it ends.
   */
  ordinaryRows(separator: string): ((text: string, start: number) => number) | undefined {
    const { file, layout: { width, token, tag } } = this;
    if (file.tagged && tag === undefined || Math.max(...this.#columns) >= width) return;
    const cell = '(?![#`\\uFEFF]|-DOCSTART-)[^\\t\\n "]+';
    const header = this.#header ? `(?!${this.#header.replace(/\W/g, "[^]")}\\n)` : "";
    const flag = width > 2 ? "(?![^\\n]*EndOfSentence)" : "";
    const row = `${header}${flag}${new Array(width).fill(cell).join(separator)}\\n`;
    const run = new RegExp(`(?:${row}){1,1000}`, "iy");
    const isRead = range(width).map((c) => this.#columns.has(c) && (c !== tag || file.tagged));
    const last = isRead.lastIndexOf(true);
    return (text, start) => {
      run.lastIndex = start;
      if (this.#flagged || !run.test(text)) return start;
      const cells = isRead.map(() => "");
      for (const stop = run.lastIndex; start < stop; file.line++) {
        const rowEnd = text.indexOf("\n", start);
        for (let c = 0; c <= last; c++) {
          const end = c === width - 1 ? rowEnd : text.indexOf(separator, start);
          if (isRead[c]) cells[c] = text.slice(start, end);
          start = end + 1;
        }
        if (this.#hasIds) this.#followIds(cells);
        this.#sentences.add(cells[token], this.#tagReader?.tag(cells[tag!]));
        start = rowEnd + 1;
      }
      return start;
    };
  }

  end(): void {
    this.#sentences.endSentence();
    const { sentences, tokens } = this.#sentences.ended;
    if (sentences > 1 || tokens <= LONG_SENTENCE) return;
    this.file.warn(`${this.file.name} is one sentence of ${tokens} tokens; ${REMEDY}`);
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

  #followIds(cells: readonly string[]): void {
    const { layout } = this;
    const ids = this.#ids;
    const at = (c?: number) => c === undefined ? undefined : cells[c];
    const document = at(layout.document);
    const sentence = at(layout.sentence);
    const count = at(layout.counter);
    // An id may be given on its first row alone.
    if (document && document !== ids.document) {
      ids.document = document;
      this.#sentences.startDocument(document);
    }
    const restarted = layout.sentence === undefined && count !== undefined &&
      count === (ids.firstCount ??= count);
    if (restarted || sentence && sentence !== ids.sentence) this.#sentences.endSentence();
    ids.sentence = sentence || ids.sentence;
  }

  #tag(cells: readonly string[]): string | undefined {
    const { file, layout: { width, widthLine, token, tag } } = this;
    if (tag === undefined) {
      if (!file.tagged) return;
      return file.refuse(
        width === 1
          ? `${NO_TAG}, but found only ${quoted(cells.join(" "))}`
          : 'this is neither CoNLL with tags such as "O" and "B-gene", nor another format that we ' +
            `read: it starts with ${quoted(cells.join(" "))}; if it has tags, name their column ` +
            "with --columns tag=N",
      );
    }
    if (cells.length !== width) {
      // Notes after the tag may come and go, but a second tag there means that columns have moved.
      const noted = tag > token && tag < cells.length &&
        (cells.findLastIndex(isTag) === tag || file.options.columns?.tag !== undefined);
      const untagged = cells.length === tag && tag === token + 1 &&
        (!file.tagged || file.options.repair && !isTag(cells[token]));
      if (cells.length === 1 && !untagged) {
        file.refuse(`${NO_TAG}, but found only ${quoted(cells[0])}`);
      }
      if (!noted && !untagged && (file.tagged || cells.length > width)) {
        file.refuse(`found ${cells.length} columns, but line ${widthLine} has ${width}`);
      }
    }
    return this.#tagReader?.tag(cells[tag] ?? "");
  }
}

/** Refuses a table whose "tokens" are mostly whole sentences. */
function refuseProse(rows: readonly CellRow[], token: number, file: FileContext): void {
  const filled = rows.filter(({ cells }) => cells[token] && cells[0][0] !== "#");
  const prose = filled.filter(({ cells }) => cells[token].split(" ", 4).length > 3);
  if (2 * prose.length <= filled.length) return;
  const cause = `${quoted(prose[0].cells[token])} is running text, where a token should be; ` +
    'read it with --from text, or give the table a header with a column called "text"';
  file.refuse(cause, prose[0].line);
}

/** The reader of the table that starts with `sample`. Undefined if those rows hold no data. */
export function openTable(file: FileContext, sample: readonly CellRow[], { isCsv = false } = {}) {
  const rows = withoutMarks(sample);
  const layout = findLayout(rows, file, { lone: isCsv });
  if (!layout) return;
  if (layout.tag === undefined && (isCsv || !file.tagged)) refuseProse(rows, layout.token, file);
  return new TableReader(file, layout);
}
