/** Where a span, as a file states it, lies in its text, and whether it fits there. */
import { quoted } from "../base/text.ts";
import {
  countCodePoints,
  type Indexer,
  indexer,
  isAscii,
  type OffsetUnit,
} from "../text/offsets.ts";
import type { Extent } from "../text/passage.ts";

/** An entity as its file states it. Offsets are in the file's unit, and ends are one past the last. */
export interface StatedSpan {
  /** More than one if the entity is broken up. */
  readonly fragments: readonly Extent[];
  readonly type: string | number;
  /** What the file says that the span covers. */
  readonly text?: string;
  readonly id?: string;
  /** From 0 to 1, if a tagger predicted it. */
  readonly confidence?: number;
  /** Whether white space at its ends is meant, as where the file's own tokens may hold some. */
  readonly exact?: boolean;
  /** Default: that of its record. */
  readonly line?: number;
}

const WORD_SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

function cutsWord(text: string, at: number): boolean {
  const pair = text.slice(Math.max(0, at - 1), at + 1);
  if (/^[\p{LC}\d][\p{LC}\p{M}\d]$/u.test(pair)) return true;
  if (!/^[\p{L}\p{M}]{2}$/u.test(pair)) return false;
  // Only a dictionary knows the words of a script with no spaces.
  const from = Math.max(0, at - 20);
  return WORD_SEGMENTER.segment(text.slice(from, at + 20)).containing(at - from)!.index !==
    at - from;
}

/** Corpora blank out quotation marks and line breaks in the text that they repeat. */
const withoutSpacing = (text: string) => text.replace(/\\n|[\s"]/g, "").normalize();

const GREEK = /alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega|micro|mu/i;

/** Whether `said` spells a text in ASCII, as PubTator has `TNF-a` or `TNF-alpha` for `TNF-α`. */
function transliterates(said: string, text: string): boolean {
  let rest = said;
  for (const character of text.normalize("NFKC")) {
    const name = /\p{sc=Greek}/u.test(character) ? GREEK.exec(rest.slice(0, 7)) : null;
    if (!rest || rest[0] !== character && isAscii(character)) return false;
    rest = rest.slice(name?.index === 0 ? name[0].length : 1);
  }
  // Any word would pass for one of another script with as many letters.
  return rest === "" && isAscii(said) && (text.length === 1 || /[!-~]/.test(text));
}

/**
 * How a span fits its text. An `odd` one starts or ends inside a word or on white space, as most do
 * if their unit is mistaken.
 */
export type Placed =
  | { fit: "clean" | "odd"; fragments: Extent[]; covered: string; respelt?: boolean }
  | { fit: "wrong"; cause: string; covered?: undefined };

/** Finds a span in its text, and compares what it covers with what the file says that it covers. */
export function placeSpan(text: string, span: StatedSpan, at: Indexer): Placed {
  const fragments: Extent[] = [];
  for (const stated of span.fragments) {
    const start = at(stated.start);
    const end = at(stated.end);
    if (start === undefined || end === undefined) {
      const cause = `runs past the text's ${countCodePoints(text)} characters`;
      return { fit: "wrong", cause: isAscii(text) ? cause : `${cause}, or into one` };
    }
    fragments.push({ start, end });
  }
  const pieces = fragments.map(({ start, end }) => text.slice(start, end));
  const covered = pieces.join(" ");
  if (pieces.length === 0 || pieces.includes("") || !span.exact && covered.trim() === "") {
    return { fit: "wrong", cause: "covers no text" };
  }
  if (span.text === undefined) {
    const odd = covered !== covered.trim() ||
      fragments.some(({ start, end }) => cutsWord(text, start) || cutsWord(text, end));
    return { fit: odd ? "odd" : "clean", fragments, covered };
  }
  // Of an entity that is broken up, some corpora repeat the gaps too, or mark them.
  const said = withoutSpacing(span.text);
  const agrees = pieces.length > 1
    ? pieces.every((piece) => said.includes(withoutSpacing(piece)))
    : said === withoutSpacing(covered);
  if (agrees) return { fit: "clean", fragments, covered };
  if (transliterates(span.text, covered)) {
    return { fit: "clean", fragments, covered, respelt: true };
  }
  return { fit: "wrong", cause: `covers ${quoted(covered)}, but says ${quoted(span.text)}` };
}

/** Whether every span lies cleanly in the text. */
export function fits(
  text: string,
  spans: readonly StatedSpan[],
  unit: OffsetUnit = "codepoints",
  uncounted?: RegExp,
): boolean {
  const at = indexer(text, unit, uncounted);
  return spans.every((span) => placeSpan(text, span, at).fit === "clean");
}
