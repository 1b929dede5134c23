/** One row of a word2vec or GloVe file: a word, then its numbers. */
import type { Buffer } from "node:buffer";
import { quoted } from "../base/text.ts";

/** What is wrong with a row. The reader adds the file and the place. */
export class RowFault extends Error {}

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^[-+]?(nan|inf|infinity)$/i;

const isNumeric = (field: string) => NUMBER.test(field) || NOT_FINITE.test(field);
const isDecimal = (field: string) => field.includes(".") && NUMBER.test(field);
const notANumber = (field: string) => `expected a number, but found ${quoted(field)}`;

/** Only spaces and tabs separate fields: U+00A0 and its kind are words in real files. */
const isGap = (byte: number) => byte === 0x20 || byte === 0x09;
const fieldsOf = (bytes: Buffer) => bytes.toString().match(/[^ \t]+/g) ?? [];

/** Drops gaps and line ends from both sides. */
export function trimmed(bytes: Buffer): Buffer {
  const isBlank = (byte: number) => isGap(byte) || byte === 0x0a || byte === 0x0d;
  let start = 0;
  let end = bytes.length;
  while (start < end && isBlank(bytes[start])) start++;
  while (start < end && isBlank(bytes[end - 1])) end--;
  return bytes.subarray(start, end);
}

/** How many numbers end a line. Its first field is a word, whatever it looks like. */
export function countNumbers(line: Buffer): number {
  const fields = fieldsOf(line).slice(1);
  return fields.length - 1 - fields.findLastIndex((field) => !isNumeric(field));
}

/** Whether a line starts as a bare vector would, with no word before it. */
export function startsWithDecimal(line: Buffer): boolean {
  return fieldsOf(line).slice(0, 1).some(isDecimal);
}

function explainRow(row: Buffer, dimensions: number): string {
  const fields = fieldsOf(row).slice(1);
  const numbers = fields.slice(Math.max(0, fields.findIndex(isNumeric)));
  const stray = numbers.find((field) => !isNumeric(field));
  return stray !== undefined
    ? notANumber(stray)
    : `expected a word and ${dimensions} numbers, as the first line sets, but found ${numbers.length}`;
}

/**
 * Parts a line into its word and its last `dimensions` fields. Words may hold spaces, so the fields
 * are counted from the right. A line that starts with a gap may have the empty word.
 */
export function splitLine(line: Buffer, dimensions: number): { spelling: Buffer; numbers: Buffer } {
  const row = trimmed(line);
  let wordEnd = row.length;
  let found = 0;
  for (; found < dimensions && wordEnd > 0; found++) {
    while (wordEnd > 0 && !isGap(row[wordEnd - 1])) wordEnd--;
    while (wordEnd > 0 && isGap(row[wordEnd - 1])) wordEnd--;
  }
  if (found < dimensions || (wordEnd === 0 && !isGap(line[0]))) {
    throw new RowFault(explainRow(row, dimensions));
  }
  const spelling = row.subarray(0, wordEnd);
  const word = spelling.toString();
  if (word.includes("\t")) {
    // No token holds a tab, so what follows it is a column that should have been a number.
    const stray = fieldsOf(row.subarray(row.indexOf(0x09))).find((field) => !isNumeric(field));
    throw new RowFault(stray === undefined ? explainRow(row, dimensions) : notANumber(stray));
  }
  // "IL 2 0.5 1" could be a phrase, or a word with a number too many. A tab can settle it.
  if (word.includes(" ") && row[wordEnd] !== 0x09) {
    if (countNumbers(spelling) > 0 || fieldsOf(spelling).slice(1).some(isDecimal)) {
      const hint = `if ${quoted(word)} is one word, put a tab after it`;
      throw new RowFault(`${explainRow(row, dimensions)}; ${hint}`);
    }
  }
  return { spelling, numbers: row.subarray(wordEnd) };
}

export function parseNumbers(bytes: Buffer): number[] {
  return fieldsOf(bytes).map((field) => {
    if (!isNumeric(field)) throw new RowFault(notANumber(field));
    const value = Math.fround(Number(field));
    if (!Number.isFinite(value)) throw new RowFault(`${quoted(field)} is not a finite float32`);
    return value;
  });
}

/** Little-endian float32s. */
export function unpackNumbers(bytes: Buffer): Float32Array {
  const values = new Float32Array(new Uint8Array(bytes).buffer);
  const bad = values.find((value) => !Number.isFinite(value));
  if (bad !== undefined) throw new RowFault(`${bad} is not a finite float32`);
  return values;
}
