/**
 * Where the sentences of running text end. A full stop is judged by the kind of word on each side,
 * and never by more than the two words after it, so a stream can be cut as a whole text is.
 */

const pattern = (...parts: string[]) => new RegExp(parts.join(""), "u");
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;
const { raw } = String;

/** Abbreviations that lead into something, so that even a capital after them starts no sentence. */
export const LEADS_ON = anyOf(
  raw`e\.g i\.e vs cf ca approx [Ff]igs? [Rr]efs? Eq Drs? Mrs? Ms Prof St`,
);
const ALWAYS_LEADS_ON = pattern(
  "^",
  `(?:${LEADS_ON}|`,
  anyOf(raw`E\.g I\.e Cf FIGS? v viz Mt Messrs Mme Rev Sen Gov Lt Col Capt Sgt`),
  ")$",
);

/** Abbreviations that no shape gives away: of Latin, ranks of taxa, firms, addresses and journals. */
const LISTED_ABBREVIATION = anyOf(`
  al etc incl excl resp conc temp vol ed eds suppl subsp ser var gen nov biovar aff
  Inc Ltd Co Corp Bros Jr Sr Dept Univ Inst Ave Blvd Rd Suppl Gen Rep
  Proc Natl Acad Sci Biol Chem Biochem Mol Med Immunol Exp Res Clin Genet Dev Am Nat Ann
`);
/** Also letters between stops (i.v.), and a small word with no vowel, as shortening leaves it. */
const ABBREVIATION = pattern(
  raw`^(?:${LISTED_ABBREVIATION}|(?:\p{L}{1,2}\.)+\p{L}{1,2}|[b-df-hj-np-tv-xz]{2,4})$`,
);

/** Words that open sentences, and are not names: English function words, and sentence adverbs. */
const OPENER = pattern(
  raw`^[\p{Ps}\p{Pi}"']*(?:`,
  anyOf(`
    A An The This That These Those Each Every All Both Some Most Many Several No None Other Another Such One Two Three
    I We You He She It They Our My Your His Her Its Their There Here What Which Who Why How Whether
    In On At By For From To Of With Without Within After Before During Among Between Under Upon Despite Unlike As
    And But Or So Yet If When While Where Whereas Although Though Because Since Once Then Next Thus Hence
    However Therefore Moreover Furthermore Further Nevertheless Also Only Not Together Taken Overall Using Based
    Is Are Was Were Do Does Did Can Please
  `),
  raw`|\p{Lu}\p{Ll}{3,}(?:(?<!l)|al)ly)(?:[\s,]|$)|^\p{Lu}{4,}(?: \p{Lu}+)?:`,
);
/** A capitalised word that is no surname: by its digits or capitals, its ending, or the verb after it. */
const NO_SURNAME = pattern(
  raw`^\p{Lu}(?:\S*\d|\p{Lu}|\p{Ll}{2,}(?:tion|sion|ment|ent|sis|ity|ive|ical|ies|ated|ence|ance|ase|ogy)s?\b`,
  raw`|\p{Ll}+s\s+(?:were|are|have|of)\b)`,
);
/** A noun that takes a letter as its label: a substance, a disease or a part of a whole. */
const LABELLED = pattern(
  raw`(?:\p{L}{6}ins?|ases?|itis|[ei][ml]ia|\b`,
  anyOf(
    "Vitamin Protein Cyclin Factor Group Type Class Phase Stage Grade Figure Table Panel Appendix Plan",
  ),
  raw`)\s+\p{Lu}$`,
);
/** What may stand before an initial in a name: nothing, a bracket, a comma, a name or a preposition. */
const BEFORE_INITIAL = pattern(
  raw`(?:^|[(\[]|(?:[,;]|(?<!\S)(?:\p{Lu}\p{Ll}+\.?|\p{Lu}\.|by|from|thanks?))\s+)\p{Lu}$`,
);
/** A name that keeps its small letter at the start of a sentence: p53, mRNA, c-myc, β-actin. */
const SMALL_NAME =
  /^(?:\p{Ll}+[\p{Lu}\d]|(?:\p{Ll}{1,2}|alpha|beta|gamma|delta|cis|trans)-|\p{sc=Greek}[-\d])/u;

/** Enough of a sentence's end, and of the next one's start, for the patterns above. */
const REACH = 80;

/** The word before a stop, without any bracket, quote or operator in front of it. */
const lastWord = (before: string) => before.match(/$(?<=([^\s([{"“‘=<>]*))/)![1];

/** A number before it makes a short word a unit, whose stop is the sentence's. */
const isAbbreviation = (before: string) =>
  ABBREVIATION.test(lastWord(before)) && !/(?:\d|\bper)\s+\p{Ll}+$/u.test(before);

/** A stop that may belong to its word, so that only the next word can tell. */
const isDoubtful = (before: string) =>
  isAbbreviation(before) || ALWAYS_LEADS_ON.test(lastWord(before)) ||
  /^\p{Lu}$|^No$/u.test(lastWord(before));

/** Whether a full stop ends the sentence `before` it. `after` starts at the next word. */
function stopEnds(before: string, after: string): boolean {
  const word = lastWord(before);
  const small = /^[\p{Ps}"']*\p{Ll}/u.test(after);
  if (ALWAYS_LEADS_ON.test(word)) return false;
  if (OPENER.test(after)) return true;
  // An aside in brackets is seldom more than one sentence.
  if (/\S\s*[([][^()[\]]*$/.test(before)) return false;
  if (/^\p{Lu}$/u.test(word)) {
    if (small || /^\p{Lu}\./u.test(after)) return SMALL_NAME.test(after);
    return !BEFORE_INITIAL.test(before) || NO_SURNAME.test(after) || LABELLED.test(before);
  }
  if (/^\p{Ll}$/u.test(word) && /^\p{L}\./u.test(after)) return false;
  if (isAbbreviation(before)) {
    return /^\p{Lu}\p{Ll}/u.test(after) && NO_SURNAME.test(after) && !/^\S*\d/.test(after);
  }
  // A short word that numbers something: Vol. 3, Jan. 5, no. AF3020.
  if (/^\p{Lu}\p{Ll}{1,3}$|^\p{Ll}{1,3}$/u.test(word) && /^#?\d+(?![-\p{L}\d])/u.test(after)) {
    return false;
  }
  if (/^(?:nos?|cat|acc)$/i.test(word) && /^(?:\S*\d|no\b)/i.test(after)) return false;
  if (!small) return !(/^\d+$/.test(word) && /^\d/.test(after));
  // Before any other small word, a short one may be an abbreviation that we do not know.
  return SMALL_NAME.test(after) || /^\([ivx]+\)/.test(after) || /^\p{L}{7,}$|\p{L}\d+$/u.test(word);
}

const NUMBERS = raw`\d{1,3}(?:[,–−-] ?\d{1,3}){0,20}`;
/** A reference to the literature: [4], [2,5-7], ⁴, or (4) or 4 hard against a word's stop. */
const CITATION = raw`(?: ?\[${NUMBERS}\]){1,20}|[¹²³⁰⁴-⁹][¹²³⁰⁴-⁹,⁻–-]{0,40}|\(${NUMBERS}\)` +
  raw`|(?<=(?:\p{Ll}{4}|[)\]])\.)${NUMBERS}(?=\s+\p{Lu})`;
/** A paragraph's end; or stops, then what still belongs to their sentence, then white space. */
const CANDIDATE = new RegExp(
  raw`\n[ \t]*\n|[\u0085\u2028\u2029]|(?<stops>\p{STerm}+)(?<closers>[\p{Pe}\p{Pf}"']*)(?<citation>${CITATION})?(?<space>[^\S\n]*\n?)`,
  "gu",
);

/** Whether stops end their line and their sentence, whatever the next line holds. */
function endsWithLine({ stops, closers, space }: Record<string, string>, before: string): boolean {
  return space.endsWith("\n") && (stops + closers !== "." || !isDoubtful(before));
}

/** Whether a candidate with a stop in it ends the sentence `before`. `rest` is the text after it. */
function candidateEnds(parts: Record<string, string>, before: string, rest: string): boolean {
  const { stops, closers, citation, space } = parts;
  const after = rest.trimStart();
  // Other scripts' stops, such as 。, have no second use, and need no space after them.
  if (/[^.?!]/.test(stops) || endsWithLine(parts, before)) return true;
  if (!space) return false;
  if (space.endsWith("\n") && /^[ \t]*\n/.test(rest)) return true;
  if (stops + closers === "." && (!citation || isDoubtful(before))) return stopEnds(before, after);
  if (/^[\p{Pe},;:]/u.test(after)) return false;
  if (/[?!]/.test(stops) && !closers) return true;
  return !(isDoubtful(before) ? /^[\p{Ll}\d]/u : /^\p{Ll}/u).test(after) || SMALL_NAME.test(after);
}

/** Where each sentence ends, with some of the white space after it. The last is the text's end. */
export function sentenceEnds(text: string): number[] {
  // Every line break becomes one \n, at the same offset.
  text = text.replace(/\r(?=\r{0,2}\n)/g, " ").replaceAll("\r", "\n");
  const ends: number[] = [];
  for (const { 0: { length }, index, groups } of text.matchAll(CANDIDATE)) {
    const end = index + length;
    const before = text.slice(Math.max(ends.at(-1) ?? 0, index - REACH), index).trimStart();
    if (!groups!.stops || candidateEnds(groups!, before, text.slice(end, end + REACH))) {
      ends.push(end);
    }
  }
  return [...ends, text.length];
}

/** Whether a sentence, with the white space after it, has ended, whatever comes next. */
export function isClosed(text: string): boolean {
  const tail = text.slice(-4 * REACH);
  if (/\n[ \t]*\n$/.test(tail)) return true;
  const last = [...tail.matchAll(CANDIDATE)].at(-1);
  if (!last?.groups?.stops || last.index + last[0].length < tail.length) return false;
  return endsWithLine(last.groups!, tail.slice(0, last.index).slice(-REACH).trimStart());
}
