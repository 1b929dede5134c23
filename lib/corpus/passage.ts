/** What the readers of every format return, and the writers take. */
import { MAX_LINE_LENGTH, MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "./limits.ts";
import type { SentenceRows } from "./rows.ts";
import { lineError, quoted } from "./text.ts";

/** A stretch of a string, as `slice` takes it: in UTF-16 units. Files count code points instead. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** A text, and where each of its tokens lies. */
export interface TokenisedText {
  readonly text: string;
  readonly extents: readonly Extent[];
}

/** A sentence of CoNLL or plain text, or a line of JSON Lines, which may hold any number. */
export interface Passage {
  readonly sentences: readonly SentenceRows[];
  /** Absent if the file gives only tokens. */
  readonly original?: TokenisedText;
  /** Whether the tokens are our choice and not the file's. */
  readonly segmented?: boolean;
  /** What JSON Lines output passes on: a record's own keys, or a sentence's place in its file. */
  readonly fields?: Readonly<Record<string, unknown>>;
}

/** Takes a file's text in pieces, cut anywhere, and returns the passages that each completes. */
export interface PassageReader {
  push(piece: string): Passage[];
  end(): Passage[];
}

/** A reader of pieces, from one that takes whole lines. */
export function byLine(
  source: string,
  reader: { push(line: string): Passage | undefined; end(): Passage | undefined },
): PassageReader {
  let unfinished = "", finished = 0;
  function push(piece: string): Passage[] {
    const lines = piece.split("\n");
    lines[0] = unfinished + lines[0];
    const long = lines.findIndex(({ length }) => length > MAX_LINE_LENGTH);
    if (long >= 0) {
      throw lineError(source, finished + long + 1, `it has over ${MAX_LINE_LENGTH} characters`);
    }
    unfinished = lines.pop()!;
    finished += lines.length;
    return lines.map((line) => reader.push(line)).filter((passage) => passage !== undefined);
  }
  return { push, end: () => [...push("\n"), reader.end() ?? []].flat() };
}

/** Refuses a sentence past the limits. `remedy` says how to shorten one. */
export function requireLimits(source: string, { tokens, lines }: SentenceRows, remedy: string) {
  const long = tokens.findIndex(({ length }) => length > MAX_TOKEN_LENGTH);
  if (long >= 0) {
    const cause = `the token ${quoted(tokens[long])} has over ${MAX_TOKEN_LENGTH} characters`;
    throw lineError(source, lines[long], cause);
  }
  if (tokens.length > MAX_SENTENCE_TOKENS) {
    const cause = `the sentence that starts here has over ${MAX_SENTENCE_TOKENS} tokens`;
    throw lineError(source, lines[0], `${cause}; ${remedy}`);
  }
}

/** The text that stands in where a file gives only tokens. */
export function joinTokens(tokens: readonly string[]): TokenisedText {
  let end = -1;
  const extents = tokens.map(({ length }) => ({ start: ++end, end: end += length }));
  return { text: tokens.join(" "), extents };
}
