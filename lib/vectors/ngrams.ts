/** A word's subword vector is the mean of the vectors of its character n-grams, as in fastText. */
import { vectorAt, type WordVectors } from "./word_vectors.ts";

/** The word between "<" and ">", and each distinct run of three to five characters in that. */
export function ngramsOf(word: string): string[] {
  const marked = `<${word}>`;
  const ngrams = new Set([marked]);
  for (let n = 3; n <= 5; n++) {
    for (let i = 0; i + n <= marked.length; i++) ngrams.add(marked.slice(i, i + n));
  }
  return [...ngrams];
}

/** Gives a function from a word to the rows of those of its n-grams that are `known`. */
export function ngramFinder(known: readonly string[]): (word: string) => number[] {
  const rows = new Map(known.map((ngram, row) => [ngram, row]));
  return (word) => ngramsOf(word).flatMap((ngram) => rows.get(ngram) ?? []);
}

/**
 * Gives a function from a word to its subword vector, which is undefined if none of its n-grams is
 * known.
 */
export function subwordEmbedder(ngrams: WordVectors): (word: string) => Float32Array | undefined {
  const findRows = ngramFinder(ngrams.words);
  return (word) => {
    const rows = findRows(word);
    const mean = new Float32Array(ngrams.dimensions);
    for (const row of rows) {
      const vector = vectorAt(ngrams, row);
      for (let d = 0; d < mean.length; d++) mean[d] += vector[d] / rows.length;
    }
    return rows.length > 0 ? mean : undefined;
  };
}

/** The subword vectors of `words`. A word with no known n-gram is left out. */
export function embedSubwords(ngrams: WordVectors, words: readonly string[]): WordVectors {
  const { dimensions } = ngrams;
  const embed = subwordEmbedder(ngrams);
  const embedded = words.map((word) => [word, embed(word)] as const).filter(([, vector]) => vector);
  const values = new Float32Array(embedded.length * dimensions);
  embedded.forEach(([, vector], i) => values.set(vector!, i * dimensions));
  return { words: embedded.map(([word]) => word), dimensions, values };
}
