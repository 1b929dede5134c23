/** From a tag as some corpus spells it to ours: `O`, `?`, or a prefix, a hyphen and a type. */
import { quoted } from "../../base/text.ts";
import { MAX_TYPES } from "../../corpus/limits.ts";
import { UNANNOTATED } from "../../corpus/sentence.ts";
import type { FileContext } from "../file.ts";
import { UNTYPED } from "../options.ts";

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
  /** By its spelling in the file: one shared copy of each tag, and the kind of repair it took. */
  readonly #known = new Map<string, [tag: string, repair?: string]>();
  /** Each type, by its name without case, width or punctuation at its ends. */
  readonly #alike = new Map<string, Set<string>>();
  readonly #types = new Set([UNANNOTATED]);
  #first?: { spelling: Spelling; tag: string; line: number };
  /** In brackets, the type of the entity that is open. */
  #open?: string;

  constructor(readonly file: FileContext) {}

  /** A tag in our own spelling. Tags must come in reading order. */
  tag(written: string): string {
    if (written === "O") return "O";
    let known = this.#known.get(written);
    if (!known) {
      const name = this.#nameOfNumber(written);
      if (BRACKETS.test(name)) return this.#bracket(name);
      known = this.#read(name);
      this.#known.set(written, known);
    }
    if (known[1]) this.file.count(known[1], { example: written });
    return known[0];
  }

  /** The type of a span. */
  type(written: string | number): string {
    const type = typeof written === "number" ? this.#nameOfNumber(`${written}`) : written.trim();
    if (isTag(`B-${type}`)) return this.#registerType(type);
    return this.file.refuse(`the type ${quoted(type)} must be visible text on one line`);
  }

  #nameOfNumber(written: string): string {
    const { file } = this;
    const { labels, repair } = file.options;
    if (!/^-?\d+(\.0)?$/.test(written)) return written;
    if (labels) {
      return labels[+written] ??
        file.refuse(`--labels names the numbers 0 to ${labels.length - 1}, but here is ${written}`);
    }
    // Among tags by name, 0 is a slip for O. By itself it could be the number of any tag.
    if (written === "0" && repair && this.#first) return written;
    return file.refuse(
      `the tag ${written} is a number; name the numbers in order with --labels O,B-X,I-X,…` +
        (written === "0" ? ', or did you mean "O"?' : ""),
    );
  }

  #read(name: string): [tag: string, repair?: string] {
    const { file } = this;
    if (name === "O" || name === UNANNOTATED) return [name];
    if (name === "-") {
      return [UNANNOTATED, 'tags "-" read as "?" (not looked at), as spaCy means them'];
    }
    if (JOINED.test(name) && marked(name)) {
      if (file.options.nested !== "longest") {
        file.refuse(
          `${quoted(name)} joins several tags; keep the first of each with --nested longest`,
        );
      }
      return [this.#read(name.replace(JOINED, ""))[0], "inner tags left out"];
    }
    const guess = respelt(name);
    const io = this.#first?.spelling === "io";
    const bare = BARE_TYPE.test(name) && (guess === undefined || io && name !== "o");
    const [spelling, tag] = marked(name) ?? (bare ? ["io" as const, `I-${name}`] : []);
    if (spelling && isTag(tag!)) {
      this.#requireSpelling(spelling, name);
      return [`${tag![0]}-${this.#registerType(tag!.slice(2))}`];
    }
    if (guess && file.options.repair) return [this.#read(guess)[0], "tags respelt"];
    if (/^[BIESLU]-$/.test(name)) file.refuse(`the tag ${quoted(name)} names no entity type`);
    const remedy = guess
      ? `did you mean ${quoted(guess)}? --repair reads it so`
      : 'expected "O" or a tag like "B-gene"';
    return file.refuse(`unknown tag ${quoted(name)}; ${remedy}`);
  }

  #bracket(name: string): string {
    this.#requireSpelling("brackets", name);
    const type = BRACKETS.exec(name)![1];
    if (type ? this.#open : name === "*)" && !this.#open) {
      this.file.refuse(`${quoted(name)} does not match the brackets before it`);
    }
    if (type) this.#open = this.#registerType(type);
    const tag = this.#open ? `${type ? "B" : "I"}-${this.#open}` : "O";
    if (name.endsWith(")")) this.#open = undefined;
    return tag;
  }

  #requireSpelling(spelling: Spelling, tag: string): void {
    const { file } = this;
    const here = { spelling, tag, line: file.line };
    const first = this.#first ??= here;
    if (first.spelling !== spelling) {
      // Of a bare type and any other spelling, the bare type is the likelier slip.
      const [odd, usual] = first.spelling === "io" ? [first, here] : [here, first];
      const expected = `"O" or a tag like ${quoted(usual.tag)}, as on line ${usual.line}`;
      file.refuse(`unknown tag ${quoted(odd.tag)}; expected ${expected}`, odd.line);
    }
    const { notes } = file.options;
    if (notes && (spelling === "io" || spelling === "untyped")) notes.spelling = spelling;
    if (spelling !== "prefix") file.choose(SPELLINGS[spelling]);
  }

  #registerType(written: string): string {
    const { file } = this;
    const type = written.normalize();
    if (this.#types.has(type)) return type;
    if (this.#types.size > MAX_TYPES) {
      file.refuse(`${quoted(type)} brings the file to over ${MAX_TYPES} entity types`);
    }
    this.#types.add(type);
    const key = type.normalize("NFKC").toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");
    const alike = (this.#alike.get(key) ?? new Set<string>()).add(type);
    this.#alike.set(key, alike);
    if (alike.size > 1) {
      file.warn(
        `${file.name} has the types ${[...alike].map(quoted).join(" and ")}, which count as ` +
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
