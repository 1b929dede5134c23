/** Pretrained vectors for a model that will meet words that training never saw. */
import { readBytes } from "../base/files.ts";
import { allSentences, type Sentence } from "../corpus/sentence.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { vocabularyOf, wordsOf } from "../tagger/vocabulary.ts";
import { enrichVectors, type RichVectors } from "../vectors/enrich.ts";
import { loadVectors, SHIPPED_SUBWORDS, type WordVectors } from "../vectors/load.ts";
import { vectorAt } from "../vectors/word_vectors.ts";
import type { FitOptions } from "./fit_options.ts";
import type { Recipe } from "./recipes.ts";
import type { NamedCorpus } from "./sources.ts";

/** 120 MB at 296 dimensions. Vector files put frequent words first, so the rest add little. */
export const SPARE_WORDS = 100_000;

/** A set that admits the first `room` strangers it is asked about, so one pass reads a file. */
class OpenSet extends Set<string> {
  constructor(members: Iterable<string>, private room: number) {
    super(members);
  }

  override has(word: string): boolean {
    if (!super.has(word) && this.room-- > 0) this.add(word);
    return super.has(word);
  }
}

/** The sentences of a run. The words of `others` get vectors too, and change nothing in training. */
export type RunText = Record<"train" | "others", readonly Pick<Sentence, "tokens">[]>;

export function textOf(
  { corpora, devel, unlabelled = [] }: Pick<FitOptions, "corpora" | "devel" | "unlabelled">,
): RunText {
  const raw = unlabelled.map((tokens) => ({ tokens }));
  return { train: allSentences(corpora), others: [...allSentences(devel), ...raw] };
}

/** The vectors as the recipe reads them: with the shipped subword vectors, if it has those. */
export async function withSubwords(
  vectors: RichVectors,
  { enrichment }: Recipe,
  { train, others }: RunText,
): Promise<RichVectors> {
  if (!enrichment || vectors.subwords) return vectors;
  const words = { trained: wordsOf(train), wanted: wordsOf([...train, ...others]) };
  return enrichVectors(vectors, await readBytes(SHIPPED_SUBWORDS), enrichment, words);
}

/**
 * The vectors of the words in `text`, and of the file's first `spareWords` others. Training would
 * never change those, so they wait outside it and checkpoints stay small. `inFile` are the words
 * that the file itself has.
 */
export async function loadRunVectors(
  path: string,
  recipe: Recipe,
  text: RunText,
  spareWords = SPARE_WORDS,
) {
  const words = wordsOf([...text.train, ...text.others]);
  const loaded = await loadVectors(path, new OpenSet(words, spareWords));
  const all = await withSubwords(loaded, recipe, text);
  const { dimensions, subwords } = all;
  function subset(used: boolean): WordVectors {
    const rows = [...all.words.keys()].filter((row) => words.has(all.words[row]) === used);
    const values = new Float32Array(rows.length * dimensions);
    rows.forEach((row, i) => values.set(vectorAt(all, row), i * dimensions));
    return { words: rows.map((row) => all.words[row]), dimensions, values };
  }
  return { used: { ...subset(true), subwords }, spare: subset(false), inFile: loaded.words };
}

/** The same network, knowing also these words, none of which it knows yet. */
export function withWords(tagger: Tagger, { words, values }: WordVectors): Tagger {
  const known = tagger.vocabulary;
  const wordTable = new Float32Array(tagger.wordTable.length + values.length);
  wordTable.set(tagger.wordTable);
  wordTable.set(values, tagger.wordTable.length);
  const vocabulary = vocabularyOf([...known.words.keys(), ...words], known.characters.keys());
  return { ...tagger, vocabulary, wordTable };
}

/**
 * Vectors of another language cover less of a corpus than this; those of another domain cover more.
 */
const LEAST_COVERAGE = 0.5;

/** Only tokens with a letter count, since every file has vectors for "," and "1". */
export function coverageWarnings(
  corpora: readonly NamedCorpus[],
  inFile: readonly string[],
): string[] {
  const known = new Set(inFile);
  return corpora.flatMap(({ name, sentences }) => {
    const words = sentences.flatMap(({ tokens }) => tokens.filter((token) => /\p{L}/u.test(token)));
    const covered = words.filter((word) => known.has(word.toLowerCase())).length;
    if (covered >= LEAST_COVERAGE * words.length) return [];
    return `Only ${
      Math.floor(100 * covered / words.length)
    }% of the words in ${name} have a pretrained vector. ` +
      "Give --vectors a file for its language, or use --vectors none for a smaller model.";
  });
}
