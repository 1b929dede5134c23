/** The records of a JSON file, one at a time: on lines of their own, indented, or in one array. */
import { MAX_LINE_LENGTH, MAX_WHOLE_LENGTH } from "../limits.ts";
import { lineError, quoted } from "../text.ts";

/** Objects that hold a whole corpus, and so may be far longer than a record. */
const COLLECTION = /"(documents|PubTator3|classes)"\s*:/;

/** Identifiers of 16 digits or more would be rounded, so they are passed on as written. */
function parseExactly(json: string): unknown {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };
  return JSON.parse(
    json,
    (_, value, context?: { source: string }) =>
      Number.isInteger(value) && !Number.isSafeInteger(value) ? rawJSON(context!.source) : value,
  );
}

/** Drops the comma that an edit leaves after a last item, and reads Python's `NaN` as null. */
function tidied(json: string): string {
  return json.replace(
    /"(?:[^"\\]|\\.)*"|,(?=\s*[}\]])|NaN/g,
    (match) => match === "," ? "" : match === "NaN" ? "null" : match,
  );
}

/** Finds only where each record starts and ends. `JSON.parse` reads it. */
export class JsonValues {
  #line = 1;
  /** Between records: whether in the array that holds them, and whether it has had any yet. */
  #array?: "opened" | "filled";
  /** The rest of a line that is no JSON, such as a comment. */
  #stray?: string;
  /** The record in hand. */
  #text = "";
  #start = 0;
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(readonly source: string, readonly visit: (value: unknown, line: number) => void) {}

  push(piece: string): void {
    let from = 0;
    for (let at = 0; at < piece.length; at++) {
      const character = piece[at];
      if (character === "\n") this.#line++;
      if (this.#depth === 0) {
        if (!this.#opens(character)) continue;
        from = at;
      }
      if (this.#inString) {
        if (character === "\n") this.#refuse(this.#text + piece.slice(from, at));
        this.#inString = this.#escaped || character !== '"';
        this.#escaped = !this.#escaped && character === "\\";
      } else if (character === '"') this.#inString = true;
      else if (character === "{" || character === "[") this.#depth++;
      else if ((character === "}" || character === "]") && --this.#depth === 0) {
        this.#finish(this.#text + piece.slice(from, at + 1));
      }
    }
    if (this.#depth > 0) this.#requireShort(this.#text += piece.slice(from));
  }

  end(): void {
    if (this.#depth > 0) this.#refuse(this.#text);
    this.#opens("\n");
    if (!this.#array) return;
    throw lineError(this.source, this.#line, "the array is never closed; is the file cut short?");
  }

  /** Takes a character between records. True if it belongs to a new one. */
  #opens(character: string): boolean {
    if (this.#stray !== undefined && character !== "\n") {
      if (this.#stray.length < 80) this.#stray += character;
      return false;
    }
    if (this.#stray !== undefined && !/^(\/\/|#|```)/.test(this.#stray)) this.#refuse(this.#stray);
    this.#stray = undefined;
    if (/[\s,]/.test(character)) return false;
    this.#start = this.#line;
    if (character === "[" && !this.#array) this.#array = "opened";
    else if (character === "]" && this.#array) this.#array = undefined;
    else if (character === "{" || character === "[") {
      this.#array &&= "filled";
      return true;
    } else if (character === '"' && this.#array === "opened") {
      // `["A text", {"entities": …}]` is itself a record.
      this.#array = undefined, this.#text = "[", this.#depth = 1;
      return true;
    } else this.#stray = character;
    return false;
  }

  #finish(json: string): void {
    this.#requireShort(json);
    this.#text = "";
    let value;
    try {
      value = parseExactly(json);
    } catch {
      try {
        value = parseExactly(tidied(json));
      } catch (error) {
        this.#refuse(json, ` (${(error as Error).message.replace(/\s+/g, " ").slice(0, 120)})`);
      }
    }
    this.visit(value, this.#start);
  }

  #collection?: boolean;

  #requireShort(json: string): void {
    if (json.length <= MAX_LINE_LENGTH) return void (this.#collection = undefined);
    this.#collection ??= COLLECTION.test(json.slice(0, 2 ** 16));
    const most = this.#collection ? MAX_WHOLE_LENGTH : MAX_LINE_LENGTH;
    if (json.length > most) {
      throw lineError(this.source, this.#start, `the record has over ${most} characters`);
    }
  }

  #refuse(json: string, detail = ""): never {
    throw lineError(this.source, this.#start, `${quoted(json)} is not valid JSON${detail}`);
  }
}
