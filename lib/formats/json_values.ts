/** The records of a JSON file, one at a time: on lines of their own, indented, or in one array. */
import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { UserError } from "../base/errors.ts";
import { MAX_LINE_LENGTH, MAX_WHOLE_LENGTH } from "../corpus/limits.ts";
import { quoted } from "../base/text.ts";
import type { FileContext, Reader } from "./file.ts";

const { COMMA, LEFT_BRACKET, RIGHT_BRACE, RIGHT_BRACKET, STRING } = TokenType;
/** The keys of objects that hold a whole corpus, and so may be far longer than a record. */
const COLLECTION_KEYS: unknown[] = ["documents", "PubTator3", "classes"];
/** Line breaks, and what JSON lacks: comments, Markdown's fences, Python's numbers, and odd spaces. */
const EXTRAS = /(\n|(?<!\\)\/\/|#|```|NaN|-?Infinity|[\u00A0\uFEFF])/;

class ExactTokenizer extends Tokenizer {
  constructor() {
    super({ emitPartialTokens: true });
    // Its own decoder drops a byte-order mark from a string, which would shift every span after it.
    this["bufferedString"].decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  }

  /** An id of 16 digits or more would be rounded, so it is passed on as written. */
  protected override parseNumber(written: string): number {
    const { rawJSON } = JSON as unknown as { rawJSON(written: string): number };
    return Number.isInteger(+written) && !Number.isSafeInteger(+written)
      ? rawJSON(written)
      : +written;
  }
}

/**
 * The record that fills a line, at a fraction of the tokenizer's cost. Undefined if there is none,
 * or if `JSON.parse` might differ from the tokenizer: on a long number, or half of a character.
 */
function parseLine(text: string): unknown {
  if (text[0] !== "{" || !text.endsWith("}") || /\d{16}|\\u[dD]/.test(text)) return;
  try {
    return JSON.parse(text);
  } catch { /* The tokenizer will read it, or name the fault. */ }
}

/** Calls `visit` with each record, at its first line. The array around them is never held. */
export function jsonValues(file: FileContext, visit: (value: unknown) => void): Reader {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths: ["$"], separator: "" });
  let record: { line: number; length: number; limit: number } | undefined;
  let array: "opened" | "filled" | undefined;
  let line = 1;
  let held = "";
  let inString = false;
  let inComment = false;
  let afterComma = false;

  parser.onValue = ({ value }) => {
    file.line = record!.line;
    visit(value);
    record = undefined;
  };
  tokenizer.onToken = (found) => {
    const { token, value, partial = false } = found;
    inString = partial && token === STRING;
    if (partial) return;
    if (!record) {
      if (token === COMMA) return;
      // The brackets of the array around the records belong to none of them.
      if (token === (array ? RIGHT_BRACKET : LEFT_BRACKET)) {
        array = array ? undefined : "opened";
        return;
      }
      record = { line, length: 0, limit: MAX_LINE_LENGTH };
      // `["A text", {"entities": …}]` is itself a record.
      const isPair = token === STRING && array === "opened";
      if (isPair) parser.write({ token: LEFT_BRACKET, value: "[" });
      array = isPair ? undefined : array && "filled";
    }
    if (COLLECTION_KEYS.includes(value)) record.limit = MAX_WHOLE_LENGTH;
    // A comma waits for the next token, since an edit may have left one after the last item.
    const closes = token === RIGHT_BRACE || token === RIGHT_BRACKET;
    if (afterComma && !closes) parser.write({ token: COMMA, value: "," });
    afterComma = token === COMMA;
    if (!afterComma) parser.write(found);
  };

  function write(part: string): void {
    inComment = part !== "\n" && (inComment || !inString && ["//", "#", "```"].includes(part));
    const open = record;
    try {
      if (!inComment) {
        tokenizer.write(
          inString ? part : part.replace(/^(NaN|-?Infinity)$/, "null").replace(/^\s$/, " "),
        );
      }
    } catch (error) {
      if (error instanceof UserError) throw error;
      const fault = (error as Error).message.replace(/ (at chunk|in state) .*/s, "");
      const cause = part === "\n" ? "a string is never closed" : `${fault} in ${quoted(part)}`;
      file.refuse(`this is not valid JSON: ${cause}`, line);
    }
    if (part === "\n") line++;
    if (!record || record !== open) return;
    record.length += part.length;
    if (record.length > record.limit) {
      file.refuse(`the record has over ${record.limit} characters`, record.line);
    }
  }

  function tokenize(piece: string): void {
    const text = held + piece;
    // One of the extras may have been cut in two.
    held = /[\\/`\w-]*$/.exec(text.slice(-9))![0];
    text.slice(0, text.length - held.length).split(EXTRAS).filter(Boolean).forEach(write);
  }

  function push(piece: string): void {
    const lines = piece.split("\n");
    const unfinished = lines.pop()!;
    for (const text of lines) {
      const value = record || array || held || inString || inComment ? undefined : parseLine(text);
      if (value === undefined) tokenize(`${text}\n`);
      else {
        file.line = line++;
        visit(value);
      }
    }
    tokenize(unfinished);
  }

  function end(): void {
    push("\n");
    if (!record && !array) return;
    const cause = `this is not valid JSON: the ${record ? "record" : "array"} is never closed`;
    file.refuse(`${cause}; is the file cut short?`, record?.line ?? line - 1);
  }

  return { push, end };
}
