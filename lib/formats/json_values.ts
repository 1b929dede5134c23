/** The records of a JSON file, one at a time: on lines of their own, indented, or in one array. */
import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { UserError } from "../base/errors.ts";
import { MAX_LINE_LENGTH, MAX_WHOLE_LENGTH } from "../corpus/limits.ts";
import { lineError, quoted } from "../base/text.ts";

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

/** Calls `visit` with each record and its first line. The array around them is never held. */
export function jsonValues(source: string, visit: (value: unknown, line: number) => void) {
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
    visit(value, record!.line);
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
      throw lineError(source, line, `this is not valid JSON: ${cause}`);
    }
    if (part === "\n") line++;
    if (!record || record !== open) return;
    record.length += part.length;
    if (record.length > record.limit) {
      throw lineError(source, record.line, `the record has over ${record.limit} characters`);
    }
  }

  function push(piece: string): void {
    const text = held + piece;
    // One of the extras may have been cut in two.
    held = /[\\/`\w-]*$/.exec(text.slice(-9))![0];
    text.slice(0, text.length - held.length).split(EXTRAS).filter(Boolean).forEach(write);
  }

  function end(): void {
    push("\n");
    if (!record && !array) return;
    const cause = `this is not valid JSON: the ${record ? "record" : "array"} is never closed`;
    throw lineError(source, record?.line ?? line - 1, `${cause}; is the file cut short?`);
  }

  return { push, end };
}
