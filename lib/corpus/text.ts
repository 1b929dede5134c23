/** What the readers of text files share. */
import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.ts";

export const LINE_BREAK = /\r\n|\n|\r/;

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
  const line = text.slice(0, text.indexOf("\uFFFD")).split(LINE_BREAK).length;
  throw lineError(source, line, "this is not UTF-8 text; save the file as UTF-8");
}
