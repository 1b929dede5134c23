/** CoNLL: a token a line, with tabs or spaces between its columns. */
import { quoted } from "../../base/text.ts";
import { outsideIfUnannotated } from "../../corpus/schemes.ts";
import { byLine, type FileContext, type Reader } from "../file.ts";
import { cellsAtTabs, cellsOf } from "./cells.ts";
import { type CellRow, share } from "./column_kinds.ts";
import { isPlain, type Layout, SAMPLE_ROWS } from "./layout.ts";
import { openTable, type TableReader, withoutMarks } from "./table.ts";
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
function findSplitter(texts: readonly string[], file: FileContext): Splitter {
  const { columns } = file.options;
  const data = texts.filter((text) => !/^\s*$|^#|^-DOCSTART-/.test(text));
  const rows = data.map(cellsOf);
  const tabbed = data.filter((text) => text.trim().includes("\t"));
  if (2 * tabbed.length <= data.length) {
    const tagged = rows.some((cells) => cells.length > 1 && cells.some(suggestsTag));
    const even = rows.every(({ length }) => length > 1 && length === rows[0].length) &&
      !/\.tsv\b/i.test(file.name);
    return tagged || even || file.tagged || columns ? cellsOf : atTabsOnly;
  }
  // Tabs that only pad or align come in any number, but a spreadsheet's are the same on each row.
  const tabs = (text: string) => text.split("\t").length;
  const usual = tabs(tabbed.at(-1)!);
  const regular = tabbed.filter((text) => tabs(text) === usual).length >= 0.9 * tabbed.length;
  const gaps = tabbed.some((text) => cellsAtTabs(text).includes(""));
  if (!regular || !gaps) return atTabsOnly;
  const places = tabbed.map((text) => cellsAtTabs(text).map(Boolean).join());
  if (!columns && places.every((filled) => filled === places[0])) return atTabsOnly;
  return (text) => text.includes("\t") ? cellsAtTabs(text) : atTabsOnly(text);
}

/** The shape of CoNLL-U's rows for contractions (`3-4`) and elided words (`8.1`). */
const isRange = (cells: readonly string[]) => cells.length >= 10 && /^\d+[-.]\d+$/.test(cells[0]);

const isLoneTag = (text: string) => /^\t\S+$/.test(text) && suggestsTag(text.slice(1));

/** Splitting a line loses an empty cell, so this puts it back where a row has a tag and no token. */
function withEmptyToken(text: string, cells: string[], { width, token, tag }: Layout): string[] {
  if (cells.length !== width - 1 || !(token === 0 ? /^[ \t]/ : /\t *(\t|$)/).test(text)) {
    return cells;
  }
  const restored = cells.toSpliced(token, 0, "");
  return suggestsTag(outsideIfUnannotated(restored[tag!] ?? "")) ? restored : cells;
}

/**
 * Holds lines back until they settle the layout: the first sentence if it is plain, and otherwise
 * `SAMPLE_ROWS` rows. So a pipe is read just as a file is, however its lines arrive.
 */
export function conllReader(file: FileContext): Reader {
  let held: { text: string; line: number }[] = [];
  let filled = 0;
  let sawFirstSentence = false;
  let table: TableReader | undefined;
  let split: Splitter = cellsOf;
  let readOrdinary: ReturnType<TableReader["ordinaryRows"]>;
  /** Whether rows start with a number, so that one with a range there is no token. */
  let numbered = false;
  /** For a file whose cells are separated by spaces: whether any word follows an `O`. */
  let hasWordAfterO = false;
  /** And the first row on which a word follows another tag: a note, or the rest of a type. */
  let wordAfterTag: CellRow | undefined;

  const rowsHeld = () => held.map(({ text, line }) => ({ cells: split(text), line }));

  function settle(): void {
    const lines = held;
    split = findSplitter(lines.map(({ text }) => text), file);
    const data = lines.filter(({ text }) => /^[^#]/.test(text));
    numbered = share(data, ({ text }) => /^\d+\s/.test(text)) > 0.5;
    const rows = rowsHeld()
      .filter(({ cells }, r) => !(numbered && isRange(cells)) && !isLoneTag(lines[r].text));
    table = openTable(file, rows);
    held = [];
    filled = 0;
    if (!table) return;
    for (const { text, line } of lines) {
      file.line = line;
      readRow(text, table);
    }
    // Where spaces part the cells, any word after a tag must go through `readRow`.
    const { width, widthLine, tag = width - 1 } = table.layout;
    const tabbed = lines.some(({ text, line }) => line === widthLine && text.includes("\t"));
    const isSimple = tabbed || width === 1 || split === cellsOf && tag === width - 1;
    const hasRanges = numbered && width >= 10;
    if (isSimple && !hasRanges) readOrdinary = table.ordinaryRows(tabbed ? "\t" : " ");
  }

  function readRow(text: string, table: TableReader): void {
    const { token, tag = token } = table.layout;
    const cells = withEmptyToken(text, split(text), table.layout);
    if (numbered && isRange(cells)) return;
    table.push(cells);
    if (hasWordAfterO || tag <= token || cells.length < tag + 2 || /\t|^#/.test(text)) return;
    if (cells[tag] === "O") hasWordAfterO = true;
    else if (isTag(cells[tag]) && /^\p{L}+$/u.test(cells[tag + 1])) {
      wordAfterTag ??= { cells: cells.slice(tag), line: file.line };
    }
  }

  function read(text: string, line: number): void {
    // Joining files leaves byte-order marks in the middle too.
    if (text.startsWith("\uFEFF") && !/^.[ \t]+\S+$/.test(text)) text = text.slice(1);
    if (table) return readRow(text, table);
    const blank = /^[ \t]*$/.test(text);
    if (blank && !held.at(-1)?.text) return;
    held.push({ text: blank ? "" : text, line });
    if (!blank && ++filled > SAMPLE_ROWS) return settle();
    if (!blank || sawFirstSentence) return;
    const rows = withoutMarks(rowsHeld()).filter(({ cells }) => cells.length > 0);
    sawFirstSentence = rows.length > 0 || held.length > 20;
    const bare = !file.tagged && rows.length > 1 && rows.every(({ cells }) => cells.length === 1);
    if (bare || isPlain(rows)) settle();
  }

  function end(): void {
    if (!table) settle();
    table?.end();
    if (!wordAfterTag || hasWordAfterO || !file.tagged || file.options.columns?.tag) return;
    const { cells, line } = wordAfterTag;
    const cause = `${quoted(cells.join(" "))} may be a type with spaces, or have a note`;
    const flag = `--columns tag=${table!.layout.tag! + 1}`;
    file.refuse(
      `${cause}; put a tab before each tag, or ignore what follows it with ${flag}`,
      line,
    );
  }

  return byLine(file, read, end, (piece, start) => readOrdinary?.(piece, start) ?? start);
}
