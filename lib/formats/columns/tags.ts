/** From a tag as some corpus spells it to ours: `O`, `?`, or a prefix, a hyphen and a type. */
import { MAX_TYPES } from "../../corpus/limits.ts";
import { type ReaderOptions, UNTYPED } from "../options.ts";
import { UNANNOTATED } from "../../corpus/sentence.ts";
import { quoted, type Refuse, refuser } from "../../base/text.ts";

/** Whether a cell is a tag in our own spelling. */
export const isTag = (cell: string): boolean =>
  /^(O|[BIESLU]-[^\s\p{C}](\P{C}*[^\s\p{C}])?)$/u.test(cell);
export const NEARLY_TAG: RegExp = /^(O|[BIESLUMW][-_:.‐-―].+)$/i;

/** A type's name standing alone, as in the IO scheme. */
export const BARE_TYPE: RegExp = /^\p{L}[\p{L}\p{N}\p{M}_\-./:&+'| ]*$/u;
/** CoNLL-2012's `(GPE)`, or `(ORG*`, `*` and `*)`. */
const BRACKETS = /^(?:\(([\p{L}\p{N}_-]+)(?:\*|\*?\))|\*\)?)$/u;
/** `B-ORG|B-LOC`: the tags of nested entities, joined. */
const JOINED = /[|+,;#][BIESLU]-.+$/;

/** BMES has M for the middle, and BMEWO has W for a whole entity. */
const withPrefix = (prefix: string, type: string) =>
  `${{ M: "I", W: "S" }[prefix] ?? prefix}-${type}`;

type Spelling = "prefix" | "suffix" | "untyped" | "brackets" | "io";

/** A tag that says where its entity starts or ends, in any spelling but brackets. */
function marked(tag: string): [Spelling, string] | undefined {
  const [, prefix, type] = /^([BIESLUMW])-(.+)$/s.exec(tag) ?? [];
  if (prefix) return ["prefix", withPrefix(prefix, type)];
  if (/^[BIESLUM]$/.test(tag)) return ["untyped", withPrefix(tag, UNTYPED)];
  const [, stem, suffix] = /^(.+)-([BIESLUM])$/s.exec(tag) ?? [];
  if (suffix) return ["suffix", withPrefix(suffix, stem)];
}

/** The likely meaning of a misspelt tag. */
function respelt(tag: string): string | undefined {
  const guess = tag.replace(/\p{C}/gu, "").trim().replace(/^"(.*)"$/, "$1")
    .replace(/^[o0_]?$/, "O")
    .replace(/^(.+)[-_]([BIESLU])$/, (all, type, p) => NEARLY_TAG.test(all) ? all : `${p}-${type}`)
    .replace(/^([BIESLUM])(?:[-_:.‐-―]\s*| )/i, (_, p) => withPrefix(p.toUpperCase(), ""));
  return isTag(guess) ? guess : undefined;
}

/** Whether a cell is `O` or marks an entity's edge, or is meant to. A bare type does not. */
export function suggestsTag(cell: string): boolean {
  if (cell === "O") return true;
  // An id such as s-17.
  if (/^([a-z]-|.[_:.])\d+$/.test(cell)) return false;
  return /^[BIESLUM]-?$|^.+[-_][BIESLUM]$|^[BI] \p{Lu}\S*$/u.test(cell) || NEARLY_TAG.test(cell) ||
    BRACKETS.test(cell);
}

/** The tags and types of one file. All its tags must be spelt in one way. */
export class TagReader {
  /** One shared copy of each distinct tag, and whether it was repaired. */
  readonly #known = new Map<string, string>([["O", "O"], [UNANNOTATED, UNANNOTATED]]);
  readonly #repaired = new Map<string, [tag: string, what: string]>();
  /** Each type, by its name without case, width or punctuation at its ends. */
  readonly #types = new Map<string, Set<string>>();
  #typeCount = 0;
  #first?: { spelling: Spelling; tag: string; line: number };
  /** In brackets, the type of the entity that is open. */
  #open?: string;

  constructor(readonly source: string, readonly options: ReaderOptions = {}) {}

  /** A tag in our own spelling. Tags must come in reading order. */
  tag(written: string, line: number): string {
    const known = this.#known.get(written);
    if (known) return known;
    const refuse: Refuse = refuser(this.source, line);
    const name = this.#nameOfNumber(written, refuse);
    if (BRACKETS.test(name)) return this.#bracket(name, line);
    let repair = this.#repaired.get(written);
    if (!repair) {
      const [tag, what] = this.#read(name, line, refuse);
      if (!what) return this.#known.set(written, tag).get(written)!;
      repair = [tag, what];
      this.#repaired.set(written, repair);
    }
    this.options.notes?.count(repair[1], this.source, line, { example: written });
    return repair[0];
  }

  /** The type of a span. */
  type(written: string | number, line: number): string {
    const refuse: Refuse = refuser(this.source, line);
    const type = typeof written === "number"
      ? this.#nameOfNumber(`${written}`, refuse)
      : written.trim();
    if (!isTag(`B-${type}`)) refuse(`the type ${quoted(type)} must be visible text on one line`);
    return this.#registerType(type, refuse);
  }

  #nameOfNumber(written: string, refuse: Refuse): string {
    const { labels, repair } = this.options;
    if (!/^-?\d+(\.0)?$/.test(written)) return written;
    if (labels) {
      return labels[+written] ??
        refuse(`--labels names the numbers 0 to ${labels.length - 1}, but here is ${written}`);
    }
    // Among tags by name, 0 is a slip for O. By itself it could be the number of any tag.
    if (written === "0" && repair && this.#first) return written;
    return refuse(
      `the tag ${written} is a number; name the numbers in order with --labels O,B-X,I-X,…` +
        (written === "0" ? ', or did you mean "O"?' : ""),
    );
  }

  /** The tag, and the kind of repair if it took one. */
  #read(name: string, line: number, refuse: Refuse): [string, string?] {
    if (name === "O" || name === UNANNOTATED) return [name];
    if (name === "-") {
      return [UNANNOTATED, 'tags "-" read as "?" (not looked at), as spaCy means them'];
    }
    if (JOINED.test(name) && marked(name)) {
      if (this.options.nested !== "longest") {
        refuse(`${quoted(name)} joins several tags; keep the first of each with --nested longest`);
      }
      return [this.#read(name.replace(JOINED, ""), line, refuse)[0], "inner tags left out"];
    }
    const guess = respelt(name);
    const io = this.#first?.spelling === "io";
    const bare = BARE_TYPE.test(name) && (guess === undefined || io && name !== "o");
    const [spelling, tag] = marked(name) ?? (bare ? ["io" as const, `I-${name}`] : []);
    if (spelling && isTag(tag!)) {
      this.#requireSpelling(spelling, name, line);
      return [`${tag![0]}-${this.#registerType(tag!.slice(2), refuse)}`];
    }
    if (guess && this.options.repair) return [this.#read(guess, line, refuse)[0], "tags respelt"];
    if (/^[BIESLU]-$/.test(name)) refuse(`the tag ${quoted(name)} names no entity type`);
    return refuse(
      `unknown tag ${quoted(name)}; ` +
        (guess
          ? `did you mean ${quoted(guess)}? --repair reads it so`
          : 'expected "O" or a tag like "B-gene"'),
    );
  }

  #bracket(name: string, line: number): string {
    this.#requireSpelling("brackets", name, line);
    const refuse: Refuse = refuser(this.source, line);
    const type = BRACKETS.exec(name)![1];
    if (type ? this.#open : name === "*)" && !this.#open) {
      refuse(`${quoted(name)} does not match the brackets before it`);
    }
    if (type) this.#open = this.#registerType(type, refuse);
    const tag = this.#open ? `${type ? "B" : "I"}-${this.#open}` : "O";
    if (name.endsWith(")")) this.#open = undefined;
    return tag;
  }

  #requireSpelling(spelling: Spelling, tag: string, line: number): void {
    const first = this.#first ??= { spelling, tag, line };
    const { notes } = this.options;
    if (first.spelling !== spelling) {
      // Of a bare type and any other spelling, the bare type is the likelier slip.
      const here = { tag, line };
      const [odd, usual] = first.spelling === "io" ? [first, here] : [here, first];
      refuser(this.source, odd.line)(
        `unknown tag ${quoted(odd.tag)}; expected "O" or a tag like ${quoted(usual.tag)}, ` +
          `as on line ${usual.line}`,
      );
    }
    if (!notes || spelling === "prefix") return;
    if (spelling === "io" || spelling === "untyped") notes.spelling = spelling;
    notes.choose(this.source, SPELLINGS[spelling]);
  }

  #registerType(written: string, refuse: Refuse): string {
    const type = written.normalize();
    if (type === UNANNOTATED) return type;
    const key = type.normalize("NFKC").toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");
    const alike = this.#types.get(key) ?? new Set<string>();
    if (alike.has(type)) return type;
    if (++this.#typeCount > MAX_TYPES) {
      refuse(`${quoted(type)} brings the file to over ${MAX_TYPES} entity types`);
    }
    this.#types.set(key, alike.add(type));
    if (alike.size > 1) {
      this.options.notes?.warn(
        `${this.source} has the types ${[...alike].map(quoted).join(" and ")}, which count as ` +
          "different; if they are one, join them with --rename",
      );
    }
    return type;
  }
}

const SPELLINGS = {
  suffix: "has tags with the type first, as in X-B",
  untyped: `has tags with no type; it is called "${UNTYPED}" unless you name it`,
  brackets: "has tags in brackets, as in CoNLL-2012",
  io: "has types with no prefix (IO), so neighbours of one type are one entity",
};
