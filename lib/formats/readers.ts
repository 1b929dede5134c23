/** The two interfaces that a format's reader may have, and the limits that all readers keep to. */
import { UserError } from "../base/errors.ts";
import { MAX_LINE_LENGTH, MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../corpus/limits.ts";
import { lineError, quoted } from "../base/text.ts";
import type { Passage, SentenceRows } from "../text/passage.ts";

/** Takes a file's text in pieces, cut anywhere, and returns the passages that each completes. */
export interface PassageReader {
  push(piece: string): Passage[];
  end(): Passage[];
}

/** Takes lines without their breaks, and adds the passages that each completes to `passages`. */
export interface LineReader {
  push(text: string, line: number, passages: Passage[]): void;
  end(passages: Passage[]): void;
}

/** Adapts a reader of whole lines to take pieces. Line breaks must already be line feeds. */
export function byLine(
  source: string,
  reader: LineReader,
): PassageReader {
  let unfinished = "";
  let finished = 0;
  function push(piece: string): Passage[] {
    const lines = piece.split("\n");
    lines[0] = unfinished + lines[0];
    const long = lines.findIndex(({ length }) => length > MAX_LINE_LENGTH);
    if (long >= 0) {
      throw lineError(source, finished + long + 1, `it has over ${MAX_LINE_LENGTH} characters`);
    }
    unfinished = lines.pop()!;
    const passages: Passage[] = [];
    for (const text of lines) reader.push(text, ++finished, passages);
    return passages;
  }
  function end(): Passage[] {
    const passages = push("\n");
    reader.end(passages);
    return passages;
  }
  return { push, end };
}

/**
 * Adapts a function of the whole text to take pieces. It refuses a text of over `most` characters.
 */
export function whole(source: string, most: number, read: (text: string) => Passage[]) {
  let text = "";
  return {
    push(piece: string): Passage[] {
      text += piece;
      if (text.length <= most) return [];
      throw new UserError(`Cannot read ${source}: it has over ${most} characters; split it up`);
    },
    end: () => read(text),
  };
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
