/** From what a user names (`FILE[=TYPE,…]`, `OLD=NEW`) to corpora with their type sets. */
import { UserError } from "../base/errors.ts";
import { host } from "../base/host.ts";
import {
  type Corpus,
  countEntities,
  countTokens,
  hasSoundSpans,
  type Recalls,
  type Sentence,
  typedCorpus,
  type TypeSet,
} from "../corpus/sentence.ts";
import { recallOfEach } from "../crf/methods/recall.ts";
import { type ReadOptions, UNTYPED } from "../formats/options.ts";
import { type AnnotatedFile, readAnnotated, sentencesIn } from "../formats/read.ts";
import { renamer, type Renaming } from "../formats/renaming.ts";

/**
 * A corpus to learn from or to judge by: `"FILE"`, `"FILE=TYPE,TYPE"`, or an object with a path or
 * with sentences. Without `types` it annotates the types that it marks; stating fewer hides the rest.
 * Corpora that state the same `guideline` share it.
 */
export type CorpusSource =
  | string
  | StatedAnnotation & { readonly path: string }
  | StatedAnnotation & { readonly sentences: readonly Sentence[]; readonly name?: string };

export interface StatedAnnotation extends Partial<Pick<Corpus, "types" | "guideline">> {
  /** The share of true mentions that it marks: by type, or one for all the types that it annotates. */
  readonly recall?: number | Recalls;
}

/** How to read the files. Renaming is given separately, since it applies to stated types too. */
export type Reading = Omit<ReadOptions, "rename"> & {
  /** Whether these options may be meant for other files, so that a plain file is read as it is. */
  readonly shared?: boolean;
};

export interface NamedCorpus extends Corpus {
  /** For messages: a file's path as it was given. */
  readonly name: string;
  readonly path?: string;
  /** Every file that was read for it. */
  readonly files?: readonly string[];
  /** Whether it is text, whose tokens are our choice and not the file's. */
  readonly segmented?: boolean;
  /** Whether its entities are the matches of term lists, on which no score means anything. */
  readonly fromTerms?: boolean;
  /** The types that it marks but is not to supervise. Their entities are gone from `sentences`. */
  readonly hidden: TypeSet;
  /** The types of the file that were renamed, by their old names. */
  readonly renamed: TypeSet;
}

/** One corpus's part in a run. */
export interface Supervision
  extends Pick<NamedCorpus, "name" | "hidden" | "guideline" | "recall" | "fromTerms"> {
  readonly sentences: number;
  readonly tokens: number;
  /** Every type that it annotates, with its number of entities. */
  readonly entities: readonly { readonly type: string; readonly count: number }[];
}

export function supervisionOf(corpus: NamedCorpus): Supervision {
  const { name, types, sentences, hidden, guideline, recall, fromTerms } = corpus;
  const entities = types.map((type) => ({ type, count: countEntities([corpus], [type]) }));
  const size = { sentences: sentences.length, tokens: countTokens(sentences) };
  return { name, ...size, entities, hidden, guideline, recall, fromTerms };
}

/**
 * File names and types may both hold `=`, so the file is the longest beginning of `spec` that
 * exists. Commas part only the types.
 */
export function parseCorpusSpec(
  spec: string,
  exists: (path: string) => boolean = host.exists,
): { path: string; types?: TypeSet } {
  const cuts = [...spec.matchAll(/(?<=.)=/gs)].map(({ index }) => index);
  if (cuts.length === 0 || exists(spec)) return { path: spec };
  const cut = cuts.findLast((index) => exists(spec.slice(0, index))) ?? cuts.at(-1)!;
  const types = spec.slice(cut + 1).split(",").map((type) => type.trim()).filter(Boolean);
  return { path: spec.slice(0, cut), types };
}

function typesMarked(sentences: readonly Sentence[]): TypeSet {
  const types = new Set<string>();
  for (const { spans } of sentences) for (const { type } of spans) types.add(type);
  return [...types].sort();
}

/** Readers check files; this checks sentences that a program made. */
function checkedSentences(sentences: readonly Sentence[], name: string): readonly Sentence[] {
  if (sentences.length === 0) throw new UserError(`Cannot use ${name}: it holds no sentences`);
  sentences.forEach((sentence, s) => {
    if (sentence.tokens.length > 0 && hasSoundSpans(sentence)) return;
    throw new UserError(
      `Cannot use ${name}, sentence ${s + 1}: expected at least one token, and spans that lie ` +
        "within the tokens, in reading order, without overlap",
    );
  });
  return sentences;
}

function retyped(sentences: readonly Sentence[], rename: (type: string) => string): Sentence[] {
  return sentences.map((sentence) => (
    { ...sentence, spans: sentence.spans.map((span) => ({ ...span, type: rename(span.type) })) }
  ));
}

/** Renames first, then hides the types that were not stated. */
function corpusOf(
  name: string,
  read: readonly Sentence[],
  stated: StatedAnnotation,
  rename: (type: string) => string,
): NamedCorpus {
  const marked = typesMarked(read);
  const renamed = marked.filter((type) => rename(type) !== type);
  const finalNames = (types: TypeSet) => [...new Set(types.map(rename))];
  if (stated.types?.length === 0) throw typesWanted(name, "no type is stated");
  const types = finalNames(stated.types ?? marked);
  const hidden = finalNames(marked).filter((type) => !types.includes(type));
  const sentences = renamed.length === 0 ? read : retyped(read, rename);
  const corpus = hidden.length === 0 ? { types, sentences } : typedCorpus(sentences, types);
  const { guideline, recall: shares } = stated;
  const recall = typeof shares === "number" ? recallOfEach(types, shares) : shares &&
    Object.fromEntries(Object.entries(shares).map(([type, share]) => [rename(type), share]));
  return { ...corpus, name, hidden, renamed, guideline, ...recall && { recall } };
}

function typesWanted(name: string, cause: string): UserError {
  return new UserError(
    `Cannot use ${name}: ${cause}. State the types that it was annotated for, as in ${name}=TYPE`,
  );
}

/** What a corpus keeps of the file that it was read from. */
export function factsOf(path: string, { source, passages }: AnnotatedFile) {
  return { path, files: source.files, segmented: passages.every(({ segmented }) => segmented) };
}

/** A file with its corpus, which may annotate nothing. Tags with no type take the one stated. */
export async function readCorpusFile(
  source: StatedAnnotation & { readonly path: string },
  renaming: Renaming = {},
  reading: Reading & { keepFaults?: boolean } = {},
): Promise<{ file: AnnotatedFile; corpus: NamedCorpus }> {
  const { path, types } = source;
  const rename = renamer(renaming);
  const wanted = types && ((type: string) => types.map(rename).includes(rename(type)));
  const file = await readAnnotated(path, { ...reading, wanted });
  const takesType = file.untyped && rename(UNTYPED) === UNTYPED && types?.length === 1;
  const sentences = takesType ? retyped(sentencesIn(file), () => types[0]) : sentencesIn(file);
  const corpus = corpusOf(file.name, sentences, source, rename);
  return { file, corpus: { ...corpus, ...factsOf(path, file) } };
}

/** A corpus that annotates some type. `fallbackName` is for bare sentences. */
export async function readCorpus(
  source: CorpusSource,
  renaming: Renaming = {},
  fallbackName = "the corpus",
  reading: Reading = {},
): Promise<NamedCorpus> {
  const given: Exclude<CorpusSource, string> = typeof source === "string"
    ? parseCorpusSpec(source)
    : source;
  const rename = renamer(renaming);
  let corpus: NamedCorpus;
  if ("path" in given) {
    const { path, types } = given;
    const read = await readCorpusFile(given, renaming, reading);
    // Or else all such corpora would share the type `UNTYPED`.
    if (read.file.untyped && rename(UNTYPED) === UNTYPED && types?.length !== 1) {
      throw new UserError(
        `Cannot use ${path}: its tags have no type. State one, as in ${path}=TYPE`,
      );
    }
    corpus = { ...read.corpus, name: path };
  } else {
    const { name = fallbackName, sentences } = given;
    corpus = corpusOf(name, checkedSentences(sentences, name), given, rename);
  }
  if (corpus.types.length === 0) throw typesWanted(corpus.name, "it marks no entity");
  return corpus;
}
