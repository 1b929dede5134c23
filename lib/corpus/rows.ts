/** From the lines of a CoNLL file to its sentences' tokens and tags, one line at a time. */
import { cellsOf } from "./cells.ts";
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "./limits.ts";
import { isTag, NEARLY_TAG, suggestsTag, tagChecker } from "./tags.ts";
import { lineError, linesOf, quoted } from "./text.ts";

/** A sentence as its file spells it. Each tag is sound, but their sequence may not be. */
export interface SentenceRows {
  readonly tokens: readonly string[];
  /** Empty if the reader was told to ignore tags. */
  readonly tags: readonly string[];
  /** The line of each token, counted from 1. */
  readonly lines: readonly number[];
}

/** Where a file keeps its tokens and tags, as its first sentence shows. */
interface Layout {
  line: number;
  width: number;
  tokenColumn: number;
  tagColumn: number;
}

const NUMBER = /^\d+$/;

/** Holds one sentence at a time, so it serves a stream as well as a string. */
export class RowReader {
  readonly #source: string;
  readonly #readTags: boolean;
  readonly #checkTag: ReturnType<typeof tagChecker>;
  #layout?: Layout;
  #line = 0;
  #rows: string[][] = [];
  #lines: number[] = [];

  /** `source` names the file in messages. With `tags: false`, tokens alone will do. */
  constructor(source: string, { tags = true } = {}) {
    this.#source = source;
    this.#readTags = tags;
    this.#checkTag = tagChecker(source);
  }

  /** Takes the next line, without its line break. Returns the sentence that it ends, if any. */
  push(line: string): SentenceRows | undefined {
    this.#line++;
    // Joining files leaves byte-order marks in the middle too.
    if (line[0] === "\uFEFF" && !/^.[ \t]+\S+$/.test(line)) line = line.slice(1);
    const cells = cellsOf(line);
    if (cells.length === 0 || cells[0].startsWith("-DOCSTART-")) return this.end();
    if (this.#rows.length === 0 && this.#isRemark(line, cells)) return;
    // CoNLL-U's rows for contractions (`3-4`) and elided words (`8.1`) are not tokens.
    if (cells.length >= 10 && /^\d+[-.]\d+$/.test(cells[0])) return;
    if (this.#rows.length === MAX_SENTENCE_TOKENS) {
      this.#refuseForeign();
      const cause = `the sentence that starts here has over ${MAX_SENTENCE_TOKENS} tokens`;
      this.#refuse(this.#lines[0], `${cause}; put a blank line after each sentence`);
    }
    this.#rows.push(cells);
    this.#lines.push(this.#line);
  }

  /** Ends the sentence in hand, if any. Call it after the last line. */
  end(): SentenceRows | undefined {
    const rows = this.#rows, lines = this.#lines;
    if (rows.length === 0) return;
    this.#refuseForeign();
    this.#rows = [], this.#lines = [];
    const layout = this.#layout ??= findLayout(rows, lines[0]);
    const tokens: string[] = [], tags: string[] = [];
    rows.forEach((cells, i) => {
      tokens.push(this.#token(cells, lines[i], layout));
      if (this.#readTags) tags.push(this.#tag(cells, lines[i], layout));
    });
    return { tokens, tags, lines };
  }

  /** A first sentence with columns but nothing like a tag belongs to some other kind of file. */
  #refuseForeign(): void {
    if (this.#layout || !this.#readTags || this.#rows[0].length === 1) return;
    const rowsWith = (test: (cell: string) => boolean) =>
      this.#rows.filter((cells) => cells.slice(1).some(test)).length;
    if (rowsWith(isTag) > 0 || 2 * rowsWith(suggestsTag) >= this.#rows.length) return;
    const cause = this.#rows.every(([first]) => isTag(first))
      ? "the tags come before the tokens; swap the columns"
      : 'this is neither CoNLL with tags such as "O" and "B-gene", nor JSON Lines: ' +
        `it starts with ${quoted(this.#rows[0].join(" "))}`;
    this.#refuse(this.#lines[0], cause);
  }

  /** A comment before a sentence, or the file's column names. `#` alone is an ordinary token. */
  #isRemark(line: string, cells: string[]): boolean {
    if (line[0] !== "#" && this.#layout) return false;
    if (/^# ?[\w.]+( id)? = /.test(line)) return true;
    const comment = line.startsWith("# ") && line.split(" ").length > 2 &&
      cells.length !== this.#layout?.width;
    const header = !this.#layout && cells.some((cell) => /^(token|word|text)s?$/i.test(cell)) &&
      cells.some((cell) => /^(ner_?)?(tag|label|ner)s?$/i.test(cell));
    return (comment || header) && !cells.some((cell) => NEARLY_TAG.test(cell));
  }

  #token(cells: string[], line: number, { tokenColumn, line: firstLine }: Layout): string {
    if (tokenColumn === 1 && !(NUMBER.test(cells[0]) && cells.length > 1)) {
      this.#refuse(line, `expected a number and then a token, as on line ${firstLine}`);
    }
    const token = cells[tokenColumn];
    if (token.length > MAX_TOKEN_LENGTH) {
      this.#refuse(line, `the token ${quoted(token)} has over ${MAX_TOKEN_LENGTH} characters`);
    }
    return token;
  }

  #tag(cells: string[], line: number, { width, tagColumn, line: firstLine }: Layout): string {
    if (cells.length === 1) {
      const cause = `expected a token and a tag with a tab or space between them`;
      this.#refuse(line, `${cause}, but found only ${quoted(cells[0])}`);
    }
    // Notes after the tag may come and go, but a second tag there means that columns have moved.
    if (cells.length !== width && cells.findLastIndex(isTag) !== tagColumn) {
      this.#refuse(line, `found ${cells.length} columns, but line ${firstLine} has ${width}`);
    }
    return this.#checkTag(cells[tagColumn], line);
  }

  #refuse(line: number, cause: string): never {
    throw lineError(this.#source, line, cause);
  }
}

/** Tokens come first, unless that column counts the rows. Tags are the last column to hold any. */
function findLayout(rows: string[][], line: number): Layout {
  const width = rows[0].length, firstNumber = +rows[0][0];
  const numbered = width > 2 && firstNumber <= 1 &&
    rows.every(([cell], i) => cell === String(firstNumber + i));
  const tokenColumn = numbered ? 1 : 0;
  const last = rows[0].findLastIndex((_, c) => rows.some((row) => NEARLY_TAG.test(row[c] ?? "")));
  return { line, width, tokenColumn, tagColumn: last > tokenColumn ? last : width - 1 };
}

/** Every sentence of a whole text. */
export function parseRows(text: string, source: string): SentenceRows[] {
  const reader = new RowReader(source);
  const sentences: SentenceRows[] = [];
  for (const line of linesOf(text)) {
    const sentence = reader.push(line);
    if (sentence) sentences.push(sentence);
  }
  const last = reader.end();
  return last ? [...sentences, last] : sentences;
}
