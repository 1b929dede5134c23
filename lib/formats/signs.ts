/** The signs by which a line or two show a file's format. */
import type { CellRow } from "./columns/column_kinds.ts";
import type { Format } from "./options.ts";

/** How files of a format start. None of these is a row of a table. */
const SIGNATURES: [Format, RegExp][] = [
  [
    "jsonl",
    /^(\[\s*)*\{\s*(\}|"(?:[^"\\\n]|\\.)*"\s*:)|^(\[\s*)+"(?:[^"\\\n]|\\.)*"\s*,\s*\{|^\[\s*\]\s*$/,
  ],
  ["bioc", /^<(\?xml |!DOCTYPE collection|collection[\s>])/],
  ["pubtator", /^[^|\t\n]+\|t\|/],
  ["brat", /^T\d+\t\S+ \d+ \d+/],
  ["webanno", /^"?#FORMAT=WebAnno TSV 3/],
  // Ten columns also start with a number where that is a token, and its tag follows.
  [
    "conllu",
    /^(1(-\d)?|\d+(-\d+)?(?!\t(O|[BI]-[^\t\n]+)\t))(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}/,
  ],
];

/** Comments and Markdown's fences, which may stand above any format. */
export const COMMENT_LINE = /^\s*(#[^\t]*$|#\S*[ \t].*[ \t]|\/\/|```)/;

export const splitRows = (lines: readonly string[], split: (line: string) => string[]): CellRow[] =>
  lines.map((text, i) => ({ cells: text.trim() ? split(text) : [], line: i + 1 }));

export const isProse = (line: string) =>
  !line.includes("\t") && /\p{L} /u.test(line.trim()) &&
  /\p{STerm}["'”’)]?$/u.test(line.trimEnd()) &&
  !COMMENT_LINE.test(line) && !/^\S+ \?$/.test(line);

export const formatBySignature = (text: string) =>
  SIGNATURES.find(([, signature]) => signature.test(text.trimStart()))?.[0];
