/**
 * Folding: spelling text in a way that a model has seen. A model of plain abstracts has never met
 * `α` or `<i>`, but reads `TNF-alpha` well. Each model's own vocabulary decides what is folded, so a
 * character that it knows is left alone.
 */
import { decodeHTMLStrict } from "entities/decode";
import type { Extent } from "../text/passage.ts";
import type { Tokens } from "./batch.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The names of α to ω, in Unicode's order, which has two sigmas. */
const GREEK_NAMES = ("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi " +
  "omicron pi rho sigma sigma tau upsilon phi chi psi omega").split(" ");

/** Hyphens and short dashes, single quotes, and double quotes. Any of a kind can stand for another. */
const ALIKE = ["-‐‑‒–−⁃", "'’‘′ʼ´‚", '"”“″„'];

/** What plain text has for signs that Unicode does not decompose. A long dash joins no words. */
const SIGNS = new Map([
  ["—", " - "],
  ["―", " - "],
  ["±", "+/-"],
  ["×", "x"],
  ["∆", "Delta"],
  ["≤", "<="],
  ["≥", ">="],
]);

/** A character with its accents. */
const CHARACTER = /\P{M}\p{M}*/gu;
/** Characters that do not show, such as a soft hyphen or a zero-width space. */
const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;
/** So many Greek letters together are a Greek word, and not symbols as in `γδ T cells`. */
const GREEK_WORD = /\p{sc=Greek}{4}/u;

function greekName(letter: string): string | undefined {
  const small = letter.toLowerCase();
  const name = small.length === 1
    ? GREEK_NAMES[small.charCodeAt(0) - "α".charCodeAt(0)]
    : undefined;
  return name && small !== letter ? name[0].toUpperCase() + name.slice(1) : name;
}

/** Other ways to write a character, the closest first. */
function spellingsOf(character: string, spellGreek: boolean): (string | undefined)[] {
  if (INVISIBLE.test(character)) return [""];
  // Its compatibility form, TM, would join the name before it.
  if (character === "™") return [];
  const plain = character.normalize("NFKC");
  return [
    character.normalize("NFC"),
    character.normalize("NFD"),
    plain,
    ...ALIKE.find((alike) => alike.includes(character) || alike.includes(plain)) ?? "",
    SIGNS.get(plain),
    spellGreek ? greekName(plain) : undefined,
    plain.normalize("NFD").replace(/\p{M}/gu, "") || undefined,
  ];
}

/** A text, and the stretch of the original that each of its UTF-16 units came from. */
export interface Folded {
  readonly text: string;
  readonly origins: readonly Extent[];
}

/** Puts `text` in the place of a stretch. */
interface Edit extends Extent {
  readonly text: string;
}

/** Edits are in reading order, and do not overlap. */
function applyEdits(from: Folded, edits: readonly Edit[]): Folded {
  if (edits.length === 0) return from;
  const origins: Extent[] = [];
  let text = "";
  let done = 0;
  function keepUpTo(end: number): void {
    text += from.text.slice(done, end);
    for (; done < end; done++) origins.push(from.origins[done]);
  }
  for (const edit of edits) {
    keepUpTo(edit.start);
    const origin = { start: from.origins[edit.start].start, end: from.origins[edit.end - 1].end };
    text += edit.text;
    for (let i = 0; i < edit.text.length; i++) origins.push(origin);
    done = edit.end;
  }
  keepUpTo(from.text.length);
  return { text, origins };
}

/** An edit for each match that `replace` changes. */
function editsOf(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => string,
): Edit[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const { index: start, 0: written } = match;
    const replaced = replace(match);
    return replaced === written ? [] : { start, end: start + written.length, text: replaced };
  });
}

/** Elements of HTML and of JATS, the XML of journals: those within a word, and those that part words. */
const INLINE = "a|b|i|u|em|strong|sub|sup|inf|span|small|mark|code|font|italic|bold|sc|underline";
const BLOCK = "p|br|div|h[1-6]|li|ul|ol|td|th|tr|title|sec|abstract|AbstractText|ArticleTitle";
/** Attributes must have values, so that `x<a and y>b` is no element. */
const ELEMENT = new RegExp(
  String
    .raw`</?(?:\w+:)?(?:(${INLINE})|${BLOCK})(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w#-]+))*\s*/?>`,
  "gi",
);
const REFERENCE = /&#?\w{1,32};/g;
/** Markdown's emphasis and code. A star inside a word, as in `CYP2D6*4`, opens none. */
const EMPHASIS =
  /(?<![\p{L}\p{N}*_`])(\*{1,3}|_{1,3}|`)(?!\s|\1)(.{1,200}?)(?<!\s)\1(?![\p{L}\p{N}*_`])/gsu;
/** A Markdown link. Its target has a scheme or a path, which `[Ca2+](i)` does not. */
const LINK = /(\[)([^[\]]{1,200})\]\((?:https?:|[./#])[^\s()]{0,2000}\)/g;

/** Removes what stands around each match's second group. The first is what opens it. */
function unwrap(text: string, pattern: RegExp): Edit[] {
  return [...text.matchAll(pattern)].flatMap(({ index, 0: whole, 1: opening, 2: inner }) => [
    { start: index, end: index + opening.length, text: "" },
    { start: index + opening.length + inner.length, end: index + whole.length, text: "" },
  ]);
}

/** A hyphen at a line's end, with the letters or digits on each side. `pre-` / `and post-` is none. */
const BROKEN_WORD =
  /[-‐\u00AD](?<=([\p{L}\p{N}]{1,50}).)[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*(?!(?:and|or)\s)(?=([\p{L}\p{N}]{1,50}))/gu;

/** Whether a hyphen between two parts was there before the line was broken, as in `dose-dependent`. */
function keepsHyphen(words: Vocabulary["words"], before: string, after: string): boolean {
  const inOneWord = /^\p{L}?\p{Ll}+$/u.test(before) && /^\p{Ll}+$/u.test(after);
  const [first, second] = [before.toLowerCase(), after.toLowerCase()];
  if (words.has(first + second) && !/\p{N}/u.test(first + second)) return false;
  return !inOneWord || words.has(`${first}-${second}`) || words.has(first) && words.has(second);
}

/** Text with none of these has no markup and no broken word. */
const MAY_BE_MARKED = /[<&*_`]|\]\(|[-‐\u00AD][^\S\r\n]*[\r\n]/;

export interface Folding {
  /** A sentence of a file, where each token stays one token. Only characters are folded. */
  tokens(tokens: Tokens): Tokens;
  /** Running text, less its markup and with broken words joined. Undefined if nothing changes. */
  text(text: string): Folded | undefined;
}

function createFolding({ words, characters }: Vocabulary): Folding {
  const escaped = [...characters.keys()].map((c) => `\\u{${c.codePointAt(0)!.toString(16)}}`);
  const unknown = new RegExp(`[^ \\t\\r\\n${escaped.join("")}]`, "u");
  // A model of Greek may lack a rare letter, which is still no symbol to it.
  // Science has no use for accented vowels, so they tell the language from the symbols.
  const readsGreek = [..."άέήίό"].some((letter) => characters.has(letter));

  function characterEdits(text: string): Edit[] {
    if (!unknown.test(text)) return [];
    return [...text.matchAll(/[\p{L}\p{M}]+|\P{M}\p{M}*/gu)].flatMap(({ 0: word, index }) => {
      // A word that has a vector of its own would lose it.
      if (!unknown.test(word) || word.length > 2 && words.has(word.toLowerCase())) return [];
      const spellGreek = !readsGreek && !GREEK_WORD.test(word);
      const fold = ({ 0: character }: RegExpExecArray) =>
        [character, ...spellingsOf(character, spellGreek)]
          .find((spelling) => spelling !== undefined && !unknown.test(spelling)) ?? character;
      return editsOf(word, CHARACTER, fold)
        .map((edit) => ({ ...edit, start: index + edit.start, end: index + edit.end }));
    });
  }

  /** In order. References come first, since a page may hold its elements as `&lt;i&gt;`. */
  const steps: ((text: string) => Edit[])[] = [
    (text) => editsOf(text, REFERENCE, ([reference]) => decodeHTMLStrict(reference)),
    (text) => editsOf(text, ELEMENT, ([, inline]) => inline ? "" : " "),
    (text) => unwrap(text, LINK),
    (text) => unwrap(text, EMPHASIS),
    // Emphasis may hold emphasis of another kind.
    (text) => unwrap(text, EMPHASIS),
    (text) =>
      editsOf(
        text,
        BROKEN_WORD,
        ([[hyphen], before, after]) =>
          hyphen !== "\u00AD" && keepsHyphen(words, before, after) ? hyphen : "",
      ),
    characterEdits,
  ];

  const unfolded = (text: string): Folded => (
    { text, origins: Array.from({ length: text.length }, (_, i) => ({ start: i, end: i + 1 })) }
  );
  function foldToken(token: string): string {
    const edits = characterEdits(token);
    if (edits.length === 0) return token;
    return applyEdits(unfolded(token), edits).text.trim() || token;
  }
  return {
    tokens: (tokens) => unknown.test(tokens.join(" ")) ? tokens.map(foldToken) : tokens,
    text(text) {
      if (!MAY_BE_MARKED.test(text) && !unknown.test(text)) return;
      const folded = steps.reduce(
        (from, step) => applyEdits(from, step(from.text)),
        unfolded(text),
      );
      return folded.text === text ? undefined : folded;
    },
  };
}

const FOLDINGS = new WeakMap<Vocabulary, Folding>();

/** The folding for a model with this vocabulary. */
export function foldingOf(vocabulary: Vocabulary): Folding {
  if (!FOLDINGS.has(vocabulary)) FOLDINGS.set(vocabulary, createFolding(vocabulary));
  return FOLDINGS.get(vocabulary)!;
}
