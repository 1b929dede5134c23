/** Whether a sample of lines is CSV, CoNLL or neither, where its first lines do not settle that. */
import Papa from "papaparse";
import { UserError } from "../base/errors.ts";
import { cellsOf } from "./columns/cells.ts";
import { findLayout } from "./columns/layout.ts";
import { FileContext } from "./file.ts";
import type { Format } from "./options.ts";
import { COMMENT_LINE, formatBySignature, isProse, splitRows } from "./signs.ts";

/** The cells of each row of a sample of CSV, whose faults are left for its reader to name. */
const cellsAt = (delimiter: string, text: string): string[][] =>
  Papa.parse(text, { delimiter, newline: "\n" }).data;

/** The delimiter that parts most lines into the same number of cells, with any space that follows it. */
export function findDelimiter(lines: readonly string[]): string | undefined {
  const data = lines.filter((line) => line.trim() && !COMMENT_LINE.test(line));
  const declared = /^sep=(.)\s*$/.exec(data[0] ?? "")?.[1];
  // In `Ana|B-PER waits|O`, bars part the cells of a word and not of a line.
  const bars = data.some((line) => /\|(O|[BI]-[^\s|]+) [^\s|]+\|/.test(line)) ? [] : ["| ", "|"];
  const scored = ["\t", ", ", ",", "; ", ";", ...bars].map((delimiter) => {
    const rows = cellsAt(delimiter, data.join("\n"));
    const widths = Map.groupBy(rows, ({ length }) => length);
    widths.delete(1);
    const even = Math.max(0, ...widths.values().map(({ length }) => length));
    return { delimiter, even: 2 * even >= rows.length ? even : 0 };
  }).reduce((best, next) => next.even > best.even ? next : best);
  return declared ?? (scored.even > 0 ? scored.delimiter : undefined);
}

/** Whether lines are a table with a column of tags, or with a header that names its tokens. */
export function isTable(lines: readonly string[], split: (line: string) => string[]): boolean {
  const rows = splitRows(lines, split);
  let layout;
  try {
    layout = findLayout(rows, new FileContext("", { tags: false }));
  } catch (error) {
    // It is a table with a fault, which its reader will name.
    if (error instanceof UserError) return true;
    throw error;
  }
  if (!layout || layout.tag === undefined && !layout.header) return false;
  const { start, width, header, tag } = layout;
  const data = rows.filter(({ cells, line }) =>
    line >= start && cells.length > 0 && !COMMENT_LINE.test(lines[line - 1])
  );
  // "Resting B-cells" proves nothing, nor does a list that starts with "Vitamin B".
  const enough = header !== undefined || lines.some((line) => line.includes("\t")) ||
    data.length > 1 && data.some(({ cells }) => /^[O*]$|^.-.|.-.$/.test(cells[tag!]));
  return enough && data.filter(({ cells }) => cells.length === width).length >= 0.75 * data.length;
}

/** What the first lines look like. Undefined if they could be text or tokens without tags. */
export function formatOfLines(lines: readonly string[], tagged: boolean): Format | undefined {
  if (/^# global\.columns = /.test(lines[0])) return "conllu";
  if (lines.some((line) => formatBySignature(line) === "webanno")) return "webanno";
  const body = lines.slice(
    Math.max(0, lines.findIndex((line) => line.trim() && !COMMENT_LINE.test(line))),
  );
  const bySignature = formatBySignature(body.join("\n"));
  const filled = body.filter((line) => line.trim());
  if (bySignature || filled.length === 0) return bySignature;
  if (body[0].startsWith("-DOCSTART-") && !/[,;|]/.test(body[0])) return "conll";
  const delimiter = findDelimiter(lines);
  // CSV's reader also knows tables with a whole text in each row.
  const names = delimiter ? body[0].split(delimiter) : [];
  const ofRecords = names.length > 1 && names.some((name) => /^"?(text|tokens)"?$/i.test(name)) &&
    body.slice(1).some((line) => /\[.*\]|\S \S+ \S/.test(line.slice(0, 1000)));
  if (ofRecords) return "csv";
  // Beside a tag such as B-gene, a closing `?` is a tag too.
  const marks = filled.some((line) => / [BS]-\S+$/.test(line));
  const prose = filled.filter((line) => isProse(line) && !(marks && line.endsWith(" ?")));
  if (2 * prose.length > filled.length) return;
  const atDelimiter = (line: string) => cellsAt(delimiter!, line)[0].map((cell) => cell.trim());
  if (delimiter && delimiter !== "\t" && isTable(lines, atDelimiter)) return "csv";
  if (isTable(lines, cellsOf)) return "conll";
  // The file should have tags, so it goes to the reader that can best say what is wrong with it.
  if (tagged && delimiter && !lines.some((line) => /\sO$/.test(line.trimEnd()) || isProse(line))) {
    return delimiter === "\t" ? "conll" : "csv";
  }
}
