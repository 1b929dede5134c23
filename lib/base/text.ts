/**
 * Decoding a text file, cutting it into lines, and errors that name a line. Every reader uses
 * these.
 */
import { UserError } from "./errors.ts";

/** Lines may end in LF, CRLF or CR, or in the CR CR LF of a file that was converted twice. */
export const withLineFeeds = (text: string): string =>
  text.includes("\r") ? text.replace(/\r{1,3}\n|\r/g, "\n") : text;

/** A text's lines, one at a time, so that a large file is never held twice. */
export function* linesOf(text: string): Generator<string> {
  text = withLineFeeds(text);
  let start = 0;
  for (let end; (end = text.indexOf("\n", start)) >= 0; start = end + 1) {
    yield text.slice(start, end);
  }
  yield text.slice(start);
}

export function lineError(source: string, line: number, cause: string): UserError {
  return new UserError(`Cannot read ${source}, line ${line}: ${cause}`);
}

/** Throws a `UserError` with this cause, and with the file and line that `refuser` was given. */
export type Refuse = (cause: string) => never;

export function refuser(source: string, line: number): Refuse {
  return (cause) => {
    throw lineError(source, line, cause);
  };
}

/** A value from a file as a message shows it: quoted, short, and with nothing invisible. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
    .replace(/(?! )[\p{Z}\p{C}]/gu, (c) => `\\u{${c.codePointAt(0)!.toString(16)}}`);
}

/** Several values as a message shows them, as in `"DNA", "RNA"`. */
export const listed = (values: readonly string[]): string => values.map(quoted).join(", ");

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = -1; (at = text.indexOf("\n", at + 1)) >= 0;) count++;
  return count;
}

/** How files that are not UTF-8 start, and what to do with each. */
const BINARY = [
  ["PK\x03\x04", "unpack a zip file, and save a workbook as CSV in UTF-8"],
  [
    "\xff\xfe",
    "it is UTF-16, which PowerShell's > writes: save it as UTF-8, or write it with --out",
  ],
  ["PAR1", "it is Parquet: save it as JSON Lines"],
  ["x\x9c", "if it is spaCy's DocBin, save each Doc's to_json() as a line of JSON"],
];

/** The error for `bytes` that are not UTF-8, and that follow `lead` on line `firstLine`. */
export function encodingError(
  bytes: Uint8Array,
  source: string,
  firstLine = 1,
  lead = "",
): UserError {
  // A piece of a stream may start with the tail of a sound character.
  const text = new TextDecoder().decode(bytes);
  const before = text.slice(0, Math.max(0, text.search(/(?<!^\uFFFD{0,2})\uFFFD|\0/)));
  const line = firstLine + [...linesOf(lead + before)].length - 1;
  const signature = String.fromCharCode(...bytes.subarray(0, 4));
  const remedy = BINARY.find(([start]) => signature.startsWith(start))?.[1] ??
    "save the file as UTF-8";
  return lineError(source, line, `this is not UTF-8 text; ${remedy}`);
}

/** UTF-8 bytes as text. Any other bytes are refused, with the line of the first fault. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw encodingError(bytes, source);
  }
}
