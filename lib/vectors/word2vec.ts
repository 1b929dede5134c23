/**
 * Other programs' vector files. word2vec starts with a line "WORDS DIMENSIONS", and its rows are
 * text or binary; GloVe has text rows and no such header.
 */
import { type Buffer, isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import type { ByteStream } from "./byte_stream.ts";
import { Collector } from "./collector.ts";
import {
  countNumbers,
  parseNumbers,
  RowFault,
  splitLine,
  startsWithDecimal,
  trimmed,
  unpackNumbers,
} from "./rows.ts";
import type { WordVectors } from "./word_vectors.ts";

const MAX_DIMENSIONS = 16_384;
const MAX_ROW_BYTES = 2 ** 20;
/**
 * Real files hold a few words that are not UTF-8: stray bytes from the web, and words that word2vec
 * cut inside a character. More than this many, and this share, mean another encoding altogether.
 */
const UNREADABLE = { words: 20, share: 0.01 };

/** Walks the rows of a file, and knows where it is for the sake of messages. */
class RowReader {
  #line = 1;
  #binaryRows = 0;
  readonly unreadable = { count: 0, first: "" };

  constructor(readonly stream: ByteStream) {}

  get place(): string {
    return this.#binaryRows > 0 ? `binary row ${this.#binaryRows}` : `line ${this.#line}`;
  }

  /** The next line that is not blank, without moving past it. */
  async peekLine(): Promise<Buffer | undefined> {
    while (true) {
      const ahead = await this.stream.peek(MAX_ROW_BYTES);
      if (ahead.length === 0) return undefined;
      const line = ahead.subarray(0, ahead.indexOf(0x0a) + 1 || ahead.length);
      if (line.length === MAX_ROW_BYTES) {
        throw new RowFault(`it reaches the limit of ${MAX_ROW_BYTES} bytes a line`);
      }
      if (trimmed(line).length > 0) return line;
      this.skipLine(line);
    }
  }

  skipLine(line: Buffer): void {
    this.stream.skip(line.length);
    this.#line++;
  }

  /** No token could match a word that is not UTF-8, so its row is passed over. */
  #offer(collector: Collector, spelling: Buffer, numbers: () => ArrayLike<number>): void {
    const word = spelling.toString();
    if (isUtf8(spelling)) collector.offer(word, numbers);
    else if (this.unreadable.count++ === 0) {
      this.unreadable.first = `${quoted(word)} on ${this.place}`;
    }
  }

  /** Reads one text row, and says whether there was one. */
  async textRow(collector: Collector): Promise<boolean> {
    const line = await this.peekLine();
    if (!line) return false;
    const { spelling, numbers } = splitLine(line, collector.dimensions);
    this.#offer(collector, spelling, () => parseNumbers(numbers));
    this.skipLine(line);
    return true;
  }

  /** Likewise a binary row: a word, a space, float32s and, from most writers, a line feed. */
  async binaryRow(collector: Collector): Promise<boolean> {
    const ahead = await this.stream.peek(MAX_ROW_BYTES);
    const start = ahead.indexOf(0x20) + 1;
    const end = start + 4 * collector.dimensions;
    this.#binaryRows++;
    if (start === 0 || end > ahead.length) {
      if (ahead.length === MAX_ROW_BYTES) {
        throw new RowFault(`it passes the limit of ${MAX_ROW_BYTES} bytes a row`);
      }
      if (trimmed(ahead).length === 0) return false;
      throw new RowFault("the file is cut short, or its header gives the wrong dimensions");
    }
    const spelling = trimmed(ahead.subarray(0, start));
    this.#offer(collector, spelling, () => unpackNumbers(ahead.subarray(start, end)));
    this.stream.skip(end);
    return true;
  }
}

/** Names such as `.bin` and `.vec` are used for both kinds, so the first rows decide. */
function looksBinary(rows: Buffer, dimensions: number): boolean {
  const firstLine = rows.subarray(0, rows.indexOf(0x0a) + 1 || rows.length);
  if (countNumbers(trimmed(firstLine)) >= dimensions) return false;
  const sample = new TextDecoder().decode(rows.subarray(0, 1024), { stream: true });
  return /[^\t\n\r -\ufffc]/.test(sample);
}

async function readRows(reader: RowReader, wanted?: ReadonlySet<string>): Promise<WordVectors> {
  const { stream } = reader;
  const refusal = (cause: string) => new UserError(`Cannot read ${stream.path}: ${cause}`);
  const firstLine = await reader.peekLine();
  if (!firstLine) throw refusal("it is empty");
  const first = trimmed(firstLine);
  if (first.includes(0x0d) && !first.includes(0)) {
    throw new RowFault("lines end in a bare carriage return; save the file with line feeds");
  }
  const header = /^(\d+)[ \t]+(\d+)$/.exec(first.toString());
  const dimensions = header ? Number(header[2]) : countNumbers(first);
  if (dimensions === 0 || startsWithDecimal(first)) {
    throw new RowFault(
      'expected a word2vec header, as in "50000 200", or a word and numbers, as in "cell 0.5 -1"',
    );
  }
  if (dimensions > MAX_DIMENSIONS) {
    throw new RowFault(`${dimensions} dimensions are more than the limit of ${MAX_DIMENSIONS}`);
  }
  if (header) reader.skipLine(firstLine);
  const binary = header !== null && looksBinary(await stream.peek(MAX_ROW_BYTES), dimensions);

  const collector = new Collector(stream.path, dimensions, wanted);
  let rows = 0;
  while (await (binary ? reader.binaryRow(collector) : reader.textRow(collector))) rows++;
  if (header && rows !== Number(header[1])) {
    const hint = rows < Number(header[1]) ? "; it may be cut short" : "";
    throw refusal(`its header promises ${header[1]} words, but it holds ${rows}${hint}`);
  }
  if (rows === 0) throw refusal("it holds no words");
  const { count, first: example } = reader.unreadable;
  if (count === rows || count > Math.max(UNREADABLE.words, UNREADABLE.share * rows)) {
    throw refusal(
      `${count} of its ${rows} words are not UTF-8, such as ${example}; save the file as UTF-8`,
    );
  }
  return collector.finish();
}

export async function readWord2vecOrGlove(
  stream: ByteStream,
  wanted?: ReadonlySet<string>,
): Promise<WordVectors> {
  const reader = new RowReader(stream);
  try {
    return await readRows(reader, wanted);
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    throw new UserError(`Cannot read ${stream.path}, ${reader.place}: ${error.message}`);
  }
}
