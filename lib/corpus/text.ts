/** What the readers of text files share. */
import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.ts";

/** Lines may end in LF, CRLF or CR. They come one at a time, so most are never kept. */
export function* linesOf(text: string): Generator<string> {
  text = text.replace(/\r\n?/g, "\n");
  let start = 0;
  for (let end; (end = text.indexOf("\n", start)) >= 0; start = end + 1) {
    yield text.slice(start, end);
  }
  yield text.slice(start);
}

export function lineError(source: string, line: number, cause: string): UserError {
  return new UserError(`Cannot read ${source}, line ${line}: ${cause}`);
}

/** A value from a file as a message shows it: quoted, short, and with nothing invisible. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
    .replace(/(?! )[\p{Z}\p{C}]/gu, (c) => `\\u{${c.codePointAt(0)!.toString(16)}}`);
}

export function decodeText(bytes: Uint8Array, source: string): string {
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes)) return text;
  const line = [...linesOf(text.slice(0, text.indexOf("\uFFFD")))].length;
  throw lineError(source, line, "this is not UTF-8 text; save the file as UTF-8");
}
