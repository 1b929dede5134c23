/** Pretrained vectors for a model that will meet words that training never saw. */
import { readBytes } from "../base/files.ts";
import type { Sentence } from "../corpus/sentence.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { vocabularyOf } from "../tagger/vocabulary.ts";
import { type Enrichment, enrichVectors, type Subwords } from "../vectors/enrich.ts";
import { loadVectors, SHIPPED_SUBWORDS, type WordVectors } from "../vectors/load.ts";
import { vectorAt } from "../vectors/word_vectors.ts";

/** 80 MB at 200 dimensions. Vector files put frequent words first, so the rest add little. */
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

export interface Pretrained {
  readonly used: WordVectors;
  readonly spare: WordVectors;
  readonly subwords?: Subwords;
  /** The words that the file itself has. */
  readonly inFile: readonly string[];
}

/**
 * The vectors of `words`, which train, and of the file's first `spareWords` others. Training would
 * never change those, so they wait outside it and checkpoints stay small.
 */
export async function loadPretrained(
  path: string,
  words: ReadonlySet<string>,
  spareWords = SPARE_WORDS,
  enrichment?: Enrichment,
): Promise<Pretrained> {
  const loaded = await loadVectors(path, new OpenSet(words, spareWords));
  const enriched = enrichment &&
    enrichVectors(loaded, await readBytes(SHIPPED_SUBWORDS), enrichment, {
      trained: words,
      wanted: words,
    });
  const all = enriched ?? loaded, { dimensions } = all, subwords = enriched?.subwords;
  function subset(used: boolean): WordVectors {
    const rows = [...all.words.keys()].filter((row) => words.has(all.words[row]) === used);
    const values = new Float32Array(rows.length * dimensions);
    rows.forEach((row, i) => values.set(vectorAt(all, row), i * dimensions));
    return { words: rows.map((row) => all.words[row]), dimensions, values };
  }
  return { used: subset(true), spare: subset(false), subwords, inFile: loaded.words };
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

/** The share of tokens with a vector. Only those with a letter count: every file has "," and "1". */
export function coverage(
  sentences: readonly Sentence[],
  vectors: Pick<WordVectors, "words">,
): number {
  const known = new Set(vectors.words);
  let words = 0, covered = 0;
  for (const { tokens } of sentences) {
    for (const token of tokens) {
      if (!/\p{L}/u.test(token)) continue;
      words++;
      if (known.has(token.toLowerCase())) covered++;
    }
  }
  return words === 0 ? 1 : covered / words;
}
