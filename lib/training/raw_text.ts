/** `--text` and `--terms`: text that nobody annotated, and lists of terms that mark it. */
import { UserError } from "../base/errors.ts";
import { lineError, linesOf, quoted, withLineFeeds } from "../base/text.ts";
import { MAX_TOKEN_LENGTH } from "../corpus/limits.ts";
import { allSentences, countEntities } from "../corpus/sentence.ts";
import { markTerms, termKey, TERMS_RECALL } from "../corpus/terms.ts";
import { openInput } from "../formats/input.ts";
import { readAnnotated, sentencesIn } from "../formats/read.ts";
import { renamer, type Renaming } from "../formats/renaming.ts";
import { type Convention, recutter } from "../text/convention.ts";
import { tokenise } from "../text/segment.ts";
import { factsOf, type NamedCorpus, parseCorpusSpec, type Reading } from "./sources.ts";

/** A file or folder in any format, whose annotation is ignored; or sentences as lists of tokens. */
export type TextSource = string | { readonly sentences: readonly (readonly string[])[] };

/** The terms of one type: `"FILE=TYPE"`, or an object with a path or with the terms. A file has one a line. */
export type TermSource =
  | string
  | StatedTerms & { readonly path: string }
  | StatedTerms & { readonly terms: readonly string[] };

export interface StatedTerms {
  readonly type: string;
  /** The share of the text's true mentions of that type that it marks. Default: 0.6. */
  readonly recall?: number;
}

interface TermList extends StatedTerms {
  readonly name: string;
  readonly path?: string;
  readonly terms: readonly string[];
}

/** Reads text as a corpus that annotates no type. */
export async function readText(source: TextSource, reading: Reading): Promise<NamedCorpus> {
  const bare = { types: [], hidden: [], renamed: [] };
  if (typeof source !== "string") {
    const sentences = source.sentences.map((tokens) => ({ tokens, spans: [] }));
    return { ...bare, name: "the text", sentences };
  }
  const file = await readAnnotated(source, { ...reading, tags: false });
  const sentences = sentencesIn(file).map(({ unannotated: _, ...rest }) => ({
    ...rest,
    spans: [],
  }));
  return { ...bare, name: source, sentences, ...factsOf(source, file) };
}

async function termsIn(path: string): Promise<string[]> {
  using input = await openInput(path);
  const text = withLineFeeds((await Array.fromAsync(input.pieces())).join(""));
  // Trimming also takes off a byte-order mark, and a spreadsheet's empty last cells.
  const terms = [...linesOf(text)].map((line) => line.trim());
  terms.forEach((term, i) => {
    const refuse = (cause: string) =>
      lineError(input.name, i + 1, `${cause}; expected one term a line`);
    if (term.includes("\t")) throw refuse("it has several columns");
    if (term.length > MAX_TOKEN_LENGTH) throw refuse(`it has over ${MAX_TOKEN_LENGTH} characters`);
  });
  return terms;
}

/** The path and the type in `FILE=TYPE`. */
export function parseTermsSpec(spec: string): { path: string; type: string } {
  const { path, types = [] } = parseCorpusSpec(spec);
  if (types.length === 1) return { path, type: types[0] };
  throw new UserError(`Cannot use the terms ${spec}: state their one type, as in ${path}=TYPE`);
}

export async function readTerms(source: TermSource, renaming?: Renaming): Promise<TermList> {
  const given: Exclude<TermSource, string> = typeof source === "string"
    ? parseTermsSpec(source)
    : source;
  const type = renamer(renaming)(given.type);
  const name = "path" in given ? given.path : `the terms of ${quoted(type)}`;
  const terms = ("path" in given ? await termsIn(given.path) : given.terms).filter((term) =>
    term.trim()
  );
  if (terms.length === 0) throw new UserError(`Cannot use ${name}: it holds no terms`);
  return { ...given, type, name, terms };
}

/** Each term as any text may have cut it: at spaces, as we usually do, or by the model's convention. */
function dictionaryOf(lists: readonly TermList[], convention?: Convention) {
  const recut = convention && recutter(convention);
  const dictionary = new Map<string, string>();
  const contested = new Map<string, string>();
  for (const { terms, type } of lists) {
    for (const term of terms) {
      const usual = tokenise(term);
      const cuts = [usual, recut?.(term, usual) ?? usual]
        .map((extents) => extents.map(({ start, end }) => term.slice(start, end)));
      for (const key of [term.trim().split(/\s+/), ...cuts].map(termKey)) {
        if ((dictionary.get(key) ?? type) !== type) contested.set(key, term);
        dictionary.set(key, type);
      }
    }
  }
  for (const key of contested.keys()) dictionary.delete(key);
  return { dictionary, contested: [...new Set(contested.values())] };
}

/** All the text as one corpus, which annotates the lists' types and has missed some of their mentions. */
export function markText(
  texts: readonly NamedCorpus[],
  lists: readonly TermList[],
  convention: Convention | undefined,
  warnings: string[],
): NamedCorpus {
  const { dictionary, contested } = dictionaryOf(lists, convention);
  const byType = [...Map.groupBy(lists, ({ type }) => type)];
  const stated = (own: TermList[]) => own.find(({ recall }) => recall !== undefined)?.recall;
  const corpus = {
    name: texts.length === 1 ? texts[0].name : "the text",
    path: texts.length === 1 ? texts[0].path : undefined,
    types: byType.map(([type]) => type),
    sentences: markTerms(dictionary, allSentences(texts)),
    recall: Object.fromEntries(byType.map(([type, own]) => [type, stated(own) ?? TERMS_RECALL])),
    hidden: [],
    renamed: [],
    fromTerms: true,
  };
  for (const [type, [{ name, terms }]] of byType) {
    if (countEntities([corpus], [type]) > 0) continue;
    throw new UserError(
      `Cannot use ${name}: none of its terms, such as ${quoted(terms[0])}, is in ${corpus.name}`,
    );
  }
  if (contested.length > 0) {
    const count = `${contested.length}, such as ${quoted(contested[0])}`;
    warnings.push(`Terms that are listed under two types are left out: ${count}.`);
  }
  return corpus;
}
