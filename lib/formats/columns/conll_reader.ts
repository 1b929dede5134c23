/** CoNLL: a token a line, with tabs or spaces between its columns. */
import { outsideIfUnannotated } from "../../corpus/schemes.ts";
import { lineError, quoted } from "../../base/text.ts";
import type { Passage } from "../../text/passage.ts";
import type { ReaderOptions } from "../options.ts";
import type { LineReader } from "../readers.ts";
import { cellsAtTabs, cellsOf } from "./cells.ts";
import { type CellRow, share } from "./column_kinds.ts";
import { findLayout, isPlain, type Layout, SAMPLE_ROWS } from "./layout.ts";
import { isUncheckedLine, startsDocument, TableReader } from "./table.ts";
import { isTag, suggestsTag } from "./tags.ts";

type Splitter = (text: string) => string[];

/** A line with no tab is one cell, unless it ends in a tag: its token may be `New York`. */
function atTabsOnly(text: string): string[] {
  const cells = cellsOf(text);
  if (cells.length < 2 || text[cells[0].length] === "\t" || text.trim().includes("\t")) {
    return cells;
  }
  return suggestsTag(outsideIfUnannotated(cells.at(-1)!)) ? cells : [cells.join(" ")];
}

/** How a file parts its cells, as its first lines show. */
function findSplitter(texts: readonly string[], source: string, options: ReaderOptions): Splitter {
  const data = texts.filter((text) => !/^\s*$|^#|^-DOCSTART-/.test(text));
  const rows = data.map(cellsOf);
  const tabbed = data.filter((text) => text.trim().includes("\t"));
  if (2 * tabbed.length <= data.length) {
    const tagged = rows.some((cells) => cells.length > 1 && cells.some(suggestsTag));
    const even = rows.every(({ length }) => length > 1 && length === rows[0].length) &&
      !/\.tsv\b/i.test(source);
    return tagged || even || options.tags !== false || options.columns ? cellsOf : atTabsOnly;
  }
  // Tabs that only pad or align come in any number, but a spreadsheet's are the same on each row.
  const tabs = (text: string) => text.split("\t").length;
  const usual = tabs(tabbed.at(-1)!);
  const regular = tabbed.filter((text) => tabs(text) === usual).length >= 0.9 * tabbed.length;
  const gaps = tabbed.some((text) => cellsAtTabs(text).includes(""));
  if (!regular || !gaps) return atTabsOnly;
  const places = tabbed.map((text) => cellsAtTabs(text).map(Boolean).join());
  if (!options.columns && places.every((filled) => filled === places[0])) return atTabsOnly;
  return (text) => text.includes("\t") ? cellsAtTabs(text) : atTabsOnly(text);
}

/** The shape of CoNLL-U's rows for contractions (`3-4`) and elided words (`8.1`). */
const isRange = ({ cells }: CellRow) => cells.length >= 10 && /^\d+[-.]\d+$/.test(cells[0]);

const isLoneTag = (text: string) => /^\t\S+$/.test(text) && suggestsTag(text.slice(1));

/** Splitting a line loses an empty cell, so this puts it back where a row has a tag and no token. */
function withEmptyToken(text: string, cells: string[], { width, token, tag }: Layout): string[] {
  if (cells.length !== width - 1 || !(token === 0 ? /^[ \t]/ : /\t *(\t|$)/).test(text)) {
    return cells;
  }
  const restored = cells.toSpliced(token, 0, "");
  return suggestsTag(outsideIfUnannotated(restored[tag!] ?? "")) ? restored : cells;
}

/** The rows of a sample, with each `-DOCSTART-` or `UNCHECKED` line made blank. */
export function withoutDocumentMarks(rows: readonly CellRow[]): CellRow[] {
  const isMark = ({ cells }: CellRow) => startsDocument(cells) || isUncheckedLine(cells);
  return rows.map((row) => isMark(row) ? { ...row, cells: [] } : row);
}

/** Refuses a table whose "tokens" are mostly whole sentences. */
export function refuseProse(rows: readonly CellRow[], token: number, source: string): void {
  const filled = rows.filter(({ cells }) => cells[token] && cells[0][0] !== "#");
  const prose = filled.filter(({ cells }) => cells[token].split(" ", 4).length > 3);
  if (2 * prose.length <= filled.length) return;
  const cause = `${quoted(prose[0].cells[token])} is running text, where a token should be; ` +
    'read it with --from text, or give the table a header with a column called "text"';
  throw lineError(source, prose[0].line, cause);
}

/**
 * Holds lines back until they settle the layout: the first sentence if it is plain, and otherwise
 * `SAMPLE_ROWS` rows. So a pipe is read just as a file is, however its lines arrive.
 */
export function conllReader(source: string, options: ReaderOptions = {}): LineReader {
  let held: { text: string; line: number }[] = [];
  let filled = 0;
  let sawFirstSentence = false;
  let table: TableReader | undefined;
  let split: Splitter = cellsOf;
  /** Whether rows start with a number, so that one with a range there is no token. */
  let numbered = false;
  /** For a file whose cells are separated by spaces: whether any word follows an `O`. */
  let hasWordAfterO = false;
  /** And the first row on which a word follows another tag: a note, or the rest of a type. */
  let wordAfterTag: CellRow | undefined;

  const rowsHeld = () => held.map(({ text, line }) => ({ cells: split(text), line }));

  function settle(passages: Passage[]): void {
    split = findSplitter(held.map(({ text }) => text), source, options);
    const lines = held;
    const data = lines.filter(({ text }) => /^[^#]/.test(text));
    numbered = share(data, ({ text }) => /^\d+\s/.test(text)) > 0.5;
    const rows = withoutDocumentMarks(rowsHeld())
      .filter((row, r) => !(numbered && isRange(row)) && !isLoneTag(lines[r].text));
    const layout = findLayout(rows, source, options);
    held = [];
    filled = 0;
    if (!layout) return;
    if (layout.tag === undefined && options.tags === false) refuseProse(rows, layout.token, source);
    table = new TableReader(source, layout, options);
    for (const { text, line } of lines) readRow(text, line, passages);
  }

  function readRow(text: string, line: number, passages: Passage[]): void {
    const { layout } = table!;
    const row = { cells: withEmptyToken(text, split(text), layout), line };
    if (numbered && isRange(row)) return;
    table!.push(row, passages);
    const rest = layout.tag! > layout.token ? row.cells.slice(layout.tag) : [];
    if (rest.length < 2 || /\t|^#/.test(text)) return;
    if (rest[0] === "O") hasWordAfterO = true;
    else if (isTag(rest[0]) && /^\p{L}+$/u.test(rest[1])) wordAfterTag ??= { cells: rest, line };
  }

  function push(text: string, line: number, passages: Passage[]): void {
    // Joining files leaves byte-order marks in the middle too.
    if (text[0] === "\uFEFF" && !/^.[ \t]+\S+$/.test(text)) text = text.slice(1);
    if (table) return readRow(text, line, passages);
    const blank = /^[ \t]*$/.test(text);
    if (blank && !held.at(-1)?.text) return;
    held.push({ text: blank ? "" : text, line });
    if (!blank && ++filled > SAMPLE_ROWS) return settle(passages);
    if (!blank || sawFirstSentence) return;
    const rows = withoutDocumentMarks(rowsHeld()).filter(({ cells }) => cells.length > 0);
    sawFirstSentence = rows.length > 0 || held.length > 20;
    const bare = options.tags === false && rows.length > 1 &&
      rows.every(({ cells }) => cells.length === 1);
    if (bare || isPlain(rows)) settle(passages);
  }

  function end(passages: Passage[]): void {
    if (!table) settle(passages);
    table?.end(passages);
    if (!wordAfterTag || hasWordAfterO || options.tags === false || options.columns?.tag) return;
    const cause = `${
      quoted(wordAfterTag.cells.join(" "))
    } may be a type with spaces, or have a note`;
    const flag = `--columns tag=${table!.layout.tag! + 1}`;
    const remedy = `put a tab before each tag, or ignore what follows it with ${flag}`;
    throw lineError(source, wordAfterTag.line, `${cause}; ${remedy}`);
  }

  return { push, end };
}
