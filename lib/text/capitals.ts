/**
 * Text in capitals. A tagger takes `MEN` for an abbreviation, since its corpora write only names
 * that way. So a sentence that is set in capitals is given back the case that those corpora use.
 */

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const hasSmallLetter = (text: string) => /\p{Ll}/u.test(text);
const isInCapitals = (text: string) => /\p{Lu}/u.test(text) && !hasSmallLetter(text);

/** A corpus with more than this share of its text in all-capital sentences teaches them itself. */
const KNOWS_CAPITALS = 0.02;

/**
 * The commonest spelling of each word that is usually written with a capital, as `BRCA1` and `Paris`
 * are. As in a vocabulary, what occurs only once is not kept. Undefined if the corpus has enough
 * text in capitals, or no small letters.
 */
export function learnCapitals(sentences: readonly (readonly string[])[]): string[] | undefined {
  const counts = new Map<string, number>();
  let allTokens = 0;
  let inCapitals = 0;
  for (const tokens of sentences) {
    const text = tokens.join(" ");
    allTokens += tokens.length;
    if (!hasSmallLetter(text)) inCapitals += tokens.length;
    const words = text.match(WORD) ?? [];
    // The first word may owe its capital to its place.
    const telling = /^\p{Lu}\p{Ll}*$/u.test(words[0] ?? "") ? words.slice(1) : words;
    for (const word of telling) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  if (inCapitals > KNOWS_CAPITALS * allTokens) return undefined;
  const commonestFirst = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1])
    .map(([word]) => word);
  return [...Map.groupBy(commonestFirst, (word) => word.toLowerCase())]
    .flatMap(([small, [usual]]) => usual === small ? [] : usual).sort();
}

/** An unknown word of at most so many letters is more often an abbreviation than not. */
const ABBREVIATION = 4;

/**
 * Gives a function that respells a sentence in capitals, and returns any other as it is. `capitals`
 * come from `learnCapitals`, and `isKnown` tells whether the tagger has met a lower-case word.
 */
export function caseRestorer(
  capitals: readonly string[],
  isKnown: (word: string) => boolean,
): (tokens: readonly string[]) => readonly string[] {
  const usual = new Map(capitals.map((word) => [word.toLowerCase(), word]));
  function respell(word: string): string {
    if (!isInCapitals(word)) return word;
    const small = word.toLowerCase();
    const isName = /\p{N}/u.test(word) || word.length <= ABBREVIATION && !isKnown(small);
    return usual.get(small) ?? (isName ? word : small);
  }
  return (tokens) => {
    // A unit or a folded Greek letter may be small even so.
    let small = 0;
    for (const token of tokens) {
      if (hasSmallLetter(token) && ++small > tokens.length / 5) return tokens;
    }
    const respelt = tokens.map((token) => token.replace(WORD, respell));
    // A list of genes is in capitals too, but few of its words would change.
    const changed = respelt.filter((token, t) => token !== tokens[t]).length;
    if (changed < 2 || changed < tokens.filter(isInCapitals).length / 2) return tokens;
    return respelt.with(0, respelt[0].replace(/^\p{Ll}(?=\p{Ll}*$)/u, (c) => c.toUpperCase()));
  };
}
