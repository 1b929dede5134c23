/** What the readers of all formats share: the file that is being read, and how its text arrives. */
import { UserError } from "../base/errors.ts";
import { sum } from "../base/numbers.ts";
import { lineError, quoted } from "../base/text.ts";
import { MAX_LINE_LENGTH, MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../corpus/limits.ts";
import type { Passage, SentenceRows } from "../text/passage.ts";
import { refuseFaults, SchemeChecker, type Tagging } from "./faults.ts";
import type { Notes } from "./notes.ts";
import type { ReaderOptions } from "./options.ts";
import { renamer } from "./renaming.ts";

/** The sentence less its empty tokens. An entity keeps the tokens that it has left, if any. */
function withoutEmptyTokens(rows: SentenceRows): SentenceRows {
  const { tokens, tags, lines } = rows;
  // By token: how many are kept before it.
  const before = [0];
  for (const token of tokens) before.push(before.at(-1)! + (token ? 1 : 0));
  const kept = <T>(items: readonly T[]) => items.filter((_, t) => tokens[t]);
  const spans = rows.spans
    .map((span) => ({ ...span, start: before[span.start], end: before[span.end] }))
    .filter(({ start, end }) => start < end);
  return { ...rows, tokens: kept(tokens), spans, tags: tags && kept(tags), lines: kept(lines) };
}

/** One file. Its reader gives it each passage, and refuses or remarks on the file through it. */
export class FileContext {
  /** The line that messages name. A reader sets it back to return to something that it held. */
  line = 1;
  /** Whether the annotation is wanted, and not just the text. */
  readonly tagged: boolean;
  /** Those that have been read, and that the caller has not yet taken away. */
  readonly passages: Passage[] = [];
  readonly #checker: SchemeChecker;
  readonly #rename?: (type: string) => string;

  constructor(readonly name: string, readonly options: ReaderOptions = {}) {
    this.tagged = options.tags !== false;
    this.#checker = new SchemeChecker(name, options.keepFaults);
    if (Object.keys(options.rename ?? {}).length > 0) this.#rename = renamer(options.rename);
  }

  refuse(cause: string, line: number = this.line): never {
    throw lineError(this.name, line, cause);
  }

  /** Counts something that was left out or repaired. */
  count(what: string, { line = this.line, example = "", times = 1 } = {}): void {
    this.options.notes?.count(what, this.name, line, { example, times });
  }

  /** `choice` follows the file's name, as in "is read as PubTator". */
  choose(choice: string): void {
    this.options.notes?.choose(this.name, choice);
  }

  warn(message: string): void {
    this.options.notes?.warn(message);
  }

  /** Refuses a sentence past the limits. `remedy` says how to shorten one. */
  requireLimits({ tokens, lines }: Omit<SentenceRows, "spans">, remedy: string): void {
    const long = tokens.findIndex(({ length }) => length > MAX_TOKEN_LENGTH);
    if (long >= 0) {
      const cause = `the token ${quoted(tokens[long])} has over ${MAX_TOKEN_LENGTH} characters`;
      this.refuse(cause, lines[long]);
    }
    if (tokens.length > MAX_SENTENCE_TOKENS) {
      const cause = `the sentence that starts here has over ${MAX_SENTENCE_TOKENS} tokens`;
      this.refuse(`${cause}; ${remedy}`, lines[0]);
    }
  }

  /** Takes the next passage. Empty tokens are dropped, and types are renamed. */
  add(passage: Passage): void {
    const { sentences, original } = passage;
    for (const rows of sentences) this.#checker.add(rows);
    if (!this.#rename && !sentences.some(({ tokens }) => tokens.includes(""))) {
      return void this.passages.push(passage);
    }
    this.passages.push({
      ...passage,
      sentences: sentences.map((rows) => this.#cleaned(rows)).filter(({ tokens }) => tokens[0]),
      original: original &&
        { ...original, extents: original.extents.filter(({ start, end }) => start < end) },
    });
  }

  #cleaned(rows: SentenceRows): SentenceRows {
    const empty = rows.lines.filter((_, t) => !rows.tokens[t]);
    this.count("empty tokens left out", { line: empty[0], times: empty.length });
    const spans = rows.spans
      .map((span) => ({ ...span, type: this.#rename?.(span.type) ?? span.type }));
    return withoutEmptyTokens({ ...rows, spans });
  }

  /** After the last passage: the scheme of the file's tags. Tags that break it are refused. */
  finish(): Tagging {
    const tagging = this.#checker.end();
    const { dialect, faults, counts } = tagging;
    const { repair, keepFaults } = this.options;
    if (dialect) this.choose(`is in the scheme ${dialect.toUpperCase()}`);
    if (!repair && !keepFaults) refuseFaults(tagging);
    if (!repair || faults.length === 0) return tagging;
    this.count("faults repaired", { line: faults[0].line, times: sum(Object.values(counts)) });
    return { ...tagging, faults: [], counts: {} };
  }
}

/** `notes` tell a file that is empty from one whose sentences were all left out. */
export function requireSentences(name: string, count: number, notes?: Notes): void {
  const why = notes?.hasWarnings ? " but those that were left out, as the warning says" : "";
  if (count === 0) throw new UserError(`Cannot read ${name}: it holds no sentences${why}`);
}

/**
 * Takes a file's text in pieces that are cut anywhere, and adds each passage to the file as soon as
 * it is complete. Nothing in it waits, so one reader serves a string, a file and a pipe.
 */
export interface Reader {
  push(piece: string): void;
  end(): void;
}

/**
 * A reader of whole lines, whose breaks must already be line feeds. After each line, `readMany` may
 * take those that follow it in the same piece. It moves `file.line` on, and returns where it stopped.
 */
export function byLine(
  file: FileContext,
  read: (text: string, line: number) => void,
  end: () => void,
  readMany = (_piece: string, start: number) => start,
): Reader {
  let unfinished = "";
  let line = 1;

  function requireShort({ length }: string): void {
    if (length > MAX_LINE_LENGTH) file.refuse(`it has over ${MAX_LINE_LENGTH} characters`, line);
  }

  function push(piece: string): void {
    let start = 0;
    for (let stop; (stop = piece.indexOf("\n", start)) >= 0;) {
      const text = unfinished + piece.slice(start, stop);
      unfinished = "";
      requireShort(text);
      file.line = line;
      read(text, line);
      file.line = line + 1;
      start = readMany(piece, stop + 1);
      line = file.line;
    }
    unfinished += piece.slice(start);
    requireShort(unfinished);
  }

  return {
    push,
    end() {
      push("\n");
      end();
    },
  };
}

/** A reader of a whole text, which may have at most `most` characters. */
export function whole({ name }: FileContext, most: number, read: (text: string) => void): Reader {
  let text = "";
  function push(piece: string): void {
    text += piece;
    if (text.length <= most) return;
    throw new UserError(`Cannot read ${name}: it has over ${most} characters; split it up`);
  }
  return { push, end: () => read(text) };
}
