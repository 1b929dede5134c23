/** From running text to sentences and tokens, in the manner of JNLPBA. */
import type { Extent } from "./passage.ts";

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
const WORDS = new Intl.Segmenter("en", { granularity: "word" });

/** These stay inside a word, as in `IL-2`, `NF-kappaB/Rel` and `CD4+`. */
const IN_WORD = String.raw`[\p{L}\p{N}\p{M}\p{Pc}\-‐‑−+/*′\u00AD\u200C\u200D]`;
/** A word, with the stops and apostrophes of `PU.1` and `5'-UTR`; `'s`; dots; or one symbol. */
const TOKEN = new RegExp(
  String.raw`(${IN_WORD}+(?:(?:\.|['’](?!s(?!${IN_WORD})))${IN_WORD}+)*)` +
    String
      .raw`|(?<=${IN_WORD})['’]s|\.{2,}|\p{RI}{2}|[^\s\p{Cc}\u200B](?:\p{M}|\p{EMod}|\u200D\S)*`,
  "gu",
);
/** Scripts that put no spaces between words, and so need the segmenter's dictionaries. */
const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"];
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS.map((s) => `\\p{scx=${s}}`).join("")}]+`, "gu");

const SHORT_FORMS = String
  .raw`e\.g|i\.e|vs|al|cf|ca|approx|[Ff]igs?|[Rr]efs?|Eq|Drs?|Mrs?|Ms|Prof|St`;
/** Words that keep a following stop, unless it ends the sentence. */
const KEEPS_STOP = new RegExp(String.raw`^(?:${SHORT_FORMS}|(?:\p{L}\.)*\p{Lu})$`, "u");
/** A short form, or an initial in a name. The `B.` of `NF-kappa B.` is neither. */
const GOES_ON = new RegExp(
  String.raw`(?:^|[\s(\[])(?:${SHORT_FORMS}|(?:^|\p{Lu}\p{Ll}+ |\p{Lu}\. )\p{Lu})\. *\n? *$`,
  "u",
);
const INITIAL = String.raw`(?<!${IN_WORD})\p{Lu}`;
const STOP = String.raw`\p{STerm}[\p{Pe}\p{Pf}"']*[ \t]*\n`;
/** A line break that only wraps: no stop or blank line is beside it, or it parts `E. coli`. */
const WRAP = new RegExp(
  String.raw`\n(?:(?<!${STOP}|\n[ \t]*\n)(?![ \t]*\n)|(?<=${INITIAL}\.\n)(?=\p{Ll}{2,}\b))`,
  "gu",
);
const CLOSED = new RegExp(String.raw`(?:\n[ \t]*\n|(?<!${INITIAL})${STOP})$`, "u");

/** Enough of a text's end for the patterns above. */
const tail = (text: string) => text.slice(-40);

/** Whether a sentence, with the white space after it, has ended, whatever comes next. */
export function isClosed(text: string): boolean {
  return CLOSED.test(tail(text)) && !GOES_ON.test(tail(text));
}

/** Where each sentence ends, by Unicode's rules less the breaks that they make after short forms. */
function sentenceEnds(text: string): number[] {
  const unwrapped = text.replaceAll("\r\n", " \n").replaceAll("\r", "\n").replace(WRAP, " ");
  const ends: number[] = [];
  for (const { segment, index } of SENTENCES.segment(unwrapped)) {
    const goesOn = segment.endsWith(".") || GOES_ON.test(tail(segment));
    if (!goesOn) ends.push(index + segment.length);
  }
  return [...ends, text.length];
}

/** Cuts `word`, which starts at `start`, around and within its runs of unspaced script. */
function* splitUnspaced(word: string, start: number): Generator<Extent> {
  let done = 0;
  const upTo = (end: number) => ({ start: start + done, end: start + (done = end) });
  for (const run of word.matchAll(UNSPACED)) {
    if (run.index > done) yield upTo(run.index);
    for (const { segment } of WORDS.segment(run[0])) yield upTo(done + segment.length);
  }
  if (done < word.length) yield upTo(word.length);
}

/** The tokens of one sentence, which lies between `from` and `to`. */
export function tokenise(text: string, from = 0, to: number = text.length): Extent[] {
  const sentence = text.slice(from, to).trimEnd(), tokens: Extent[] = [];
  const unspaced = /[^\0-\u0DFF]/.test(sentence) && sentence.search(UNSPACED) >= 0;
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(sentence));) {
    const start = from + match.index, word = match[1], after = TOKEN.lastIndex;
    if (word && sentence[after] === "." && after + 1 < sentence.length && KEEPS_STOP.test(word)) {
      tokens.push({ start, end: from + ++TOKEN.lastIndex });
    } else if (word && unspaced) {
      for (const piece of splitUnspaced(word, start)) tokens.push(piece);
    } else tokens.push({ start, end: from + after });
  }
  return tokens;
}

/** The tokens of each sentence of `text`. No sentence is empty. */
export function segment(text: string): Extent[][] {
  return sentenceEnds(text).map((end, s, ends) => tokenise(text, ends[s - 1] ?? 0, end))
    .filter((tokens) => tokens.length > 0);
}
