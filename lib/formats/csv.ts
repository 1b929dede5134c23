/** CSV with commas, semicolons or bars: a token in each row, or a whole text or sentence. */
import Papa from "papaparse";
import { countLineBreaks, quoted, withLineFeeds } from "../base/text.ts";
import { MAX_WHOLE_LENGTH } from "../corpus/limits.ts";
import { withoutEmptyEnd } from "./columns/cells.ts";
import { type CellRow, share } from "./columns/column_kinds.ts";
import { SAMPLE_ROWS } from "./columns/layout.ts";
import { openTable } from "./columns/table.ts";
import { type FileContext, type Reader, whole } from "./file.ts";
import { findDelimiter } from "./guess.ts";
import { recordReader } from "./json.ts";

/** A quoted cell is literal, line breaks and all. A run of blank lines is one row with no cells. */
function parseCsv(text: string, file: FileContext): CellRow[] {
  const opening = withLineFeeds(text.slice(0, 2 ** 16)).trimStart().split("\n");
  const delimiter = findDelimiter(opening) ?? ",";
  const rows: CellRow[] = [];
  let line = 1;
  Papa.parse(text, {
    // The space after a comma matters only before a quote, and may be missing from some rows.
    delimiter: text.includes(`${delimiter}"`) ? delimiter : delimiter[0],
    newline: /^[^\r\n]*\r(?!\r{0,2}\n)/.test(text) ? "\r" : "\n",
    step({ data: cells, errors: [error] }: { data: string[]; errors: { code: string }[] }) {
      if (error) {
        const cause = error.code === "MissingQuotes" ? "is never closed" : "closes in mid-cell";
        file.refuse(`this is not sound CSV: a quote ${cause}; write one as """"`, line);
      }
      cells.push(cells.pop()!.replace(/\r{1,3}$/, "")); // Of the line's CRLF.
      if (cells.some(withoutPadding)) rows.push({ cells, line });
      else if (rows.at(-1)?.cells.length) rows.push({ cells: [], line });
      line += 1 + cells.reduce((sum, cell) => sum + countLineBreaks(withLineFeeds(cell)), 0);
    },
  });
  return rows;
}

/** A spreadsheet's cell without its padding, or the byte-order mark of a file that was joined on. */
const withoutPadding = (cell: string) => cell.replace(/^\uFEFF(?=.)|^ +|(?<! ) +$/g, "");

const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

/** A list in a cell, as JSON or as Python and NumPy print one. Undefined if it is no list. */
function parseList(cell: string): unknown {
  if (!/^\[.*\]$/s.test(cell)) return;
  const strings: string[] = [];
  const skeleton = cell.replace(PYTHON_STRING, (all, single) => {
    const inner = single?.replace(/\\.|"/g, (s: string) => ({ "\\'": "'", '"': '\\"' })[s] ?? s);
    strings.push(single === undefined ? all : `"${inner.replace(/\\x(?=[\da-f]{2})/g, "\\u00")}"`);
    return "$";
  }).replaceAll("(", "[").replaceAll(")", "]").replace(/(?<=[$\d\]])\s+(?=[$\d[])/g, ",");
  let next = 0;
  try {
    return JSON.parse(skeleton.replace(/\$/g, () => strings[next++]));
  } catch { /* Text that happens to be in brackets. */ }
}

/** The header, if each row below it is a record: a text, or a list of tokens. */
function headerOfRecords(
  rows: readonly CellRow[],
  file: FileContext,
): CellRow | undefined {
  const isText = (name: string) =>
    name === file.options.columns?.token ||
    /^(text|data|content|sentence|tokens|words)$/i.test(name.trim());
  const h = rows.slice(0, 20).findIndex(({ cells }) => cells.some(isText));
  if (h < 0) return;
  const { cells: names } = rows[h];
  const sample = rows.slice(h + 1, h + 100);
  const mostly = (c: number, test: (cell: string) => boolean) =>
    share(sample, ({ cells }) => test(cells[c] ?? "")) > 0.5;
  const lists = names.some((_, c) => mostly(c, (cell) => Array.isArray(parseList(cell))));
  const ofTokens = names.some((name) => /^(token|word|form)s?$/i.test(name.trim()));
  const texts = names.some((name, c) => isText(name) && mostly(c, (cell) => /\S\s+\S/.test(cell)));
  if (lists || texts && !ofTokens) return rows[h];
}

function readRecords(rows: readonly CellRow[], header: CellRow, file: FileContext): void {
  const reader = recordReader(file);
  const names = header.cells.map((name) => name.trim());
  file.choose("has a whole text or sentence in each row");
  for (const { cells, line } of rows.filter(({ line }) => line > header.line)) {
    file.line = line;
    if (withoutEmptyEnd(cells).length > names.length) {
      const cause = `found ${cells.length} columns, but the header has ${names.length}`;
      file.refuse(`${cause}; put quotes around ${quoted(cells.join(","))}`);
    }
    const entries = names.map((name, c) => {
      const cell = cells[c] ?? "";
      return [name, /^text$/i.test(name) ? cell : parseList(cell) ?? (cell || null)];
    });
    reader.push(Object.fromEntries(entries));
  }
  reader.end();
}

export function csvReader(file: FileContext): Reader {
  return whole(file, MAX_WHOLE_LENGTH, (text) => {
    const written = parseCsv(text, file);
    const filled = written.filter(({ cells }) => cells.length > 0);
    const header = headerOfRecords(filled, file);
    if (header) return readRecords(filled, header, file);

    const rows = written
      .map(({ cells, line }) => ({ cells: withoutEmptyEnd(cells.map(withoutPadding)), line }));
    const last = filled[SAMPLE_ROWS]?.line ?? Infinity;
    const table = openTable(file, rows.filter(({ line }) => line < last), { isCsv: true });
    if (!table) return;
    for (const { cells, line } of rows) {
      file.line = line;
      const token = cells[table.layout.token];
      if (line >= table.layout.start && /[\r\n]/.test(token)) {
        file.refuse(`the token ${quoted(token)} holds a line break; is a quote unclosed?`);
      }
      table.push(cells);
    }
    table.end();
  });
}
