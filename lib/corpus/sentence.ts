/** An entity mention: tokens `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly type: string;
}

/** Spans are in reading order and never overlap. */
export interface Sentence {
  readonly tokens: readonly string[];
  readonly spans: readonly Span[];
  /** Shared by the sentences of one document, where a corpus has documents. */
  readonly document?: string;
}

/** The paper's 𝒯: the entity types that an annotator was asked to mark. */
export type TypeSet = readonly string[];

/** The paper's 𝒟ᵢ: every entity of `types` is marked, and no entity of any other type. */
export interface Corpus {
  readonly types: TypeSet;
  readonly sentences: readonly Sentence[];
}

/** The paper's 𝒯(y): the sentence as an annotator of `types` alone would leave it. */
export function keepTypes(sentence: Sentence, types: TypeSet): Sentence {
  return { ...sentence, spans: sentence.spans.filter((s) => types.includes(s.type)) };
}

/** The corpus that marks only `types` in these sentences. */
export function typedCorpus(sentences: readonly Sentence[], types: TypeSet): Corpus {
  return { types, sentences: sentences.map((sentence) => keepTypes(sentence, types)) };
}

/** The paper's 𝒯_all: every type that some corpus annotates, in order of first appearance. */
export function allTypes(corpora: readonly Corpus[]): TypeSet {
  return [...new Set(corpora.flatMap((corpus) => corpus.types))];
}

/** The number of tokens in all the sentences. */
export function countTokens(sentences: readonly Pick<Sentence, "tokens">[]): number {
  return sentences.reduce((sum, { tokens }) => sum + tokens.length, 0);
}

/** The entities of `types` that the corpora mark. */
export function countEntities(corpora: readonly Corpus[], types: TypeSet): number {
  let count = 0;
  for (const { sentences } of corpora) {
    for (const { spans } of sentences) for (const { type } of spans) count += +types.includes(type);
  }
  return count;
}
