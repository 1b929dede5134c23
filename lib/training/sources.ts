/** From what a user names (`FILE[=TYPE,…]`, `OLD=NEW`) to corpora with their type sets. */
import { existsSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import { readSentences } from "../corpus/read.ts";
import { type Corpus, type Sentence, typedCorpus, type TypeSet } from "../corpus/sentence.ts";
import { quoted } from "../corpus/text.ts";

/**
 * A corpus to learn from or to judge by: `"FILE"`, `"FILE=TYPE,TYPE"`, or an object with a path or
 * with sentences. Without `types` it annotates the types that it marks; stating fewer hides the rest.
 */
export type CorpusSource =
  | string
  | { readonly path: string; readonly types?: TypeSet }
  | { readonly sentences: readonly Sentence[]; readonly types?: TypeSet; readonly name?: string };

/** Old type names and their new ones. Several may share a new name. */
export type Renaming = Readonly<Record<string, string>>;

export interface NamedCorpus extends Corpus {
  /** For messages: a file's path as it was given. */
  readonly name: string;
  readonly path?: string;
  /** The types that it marks but is not to supervise. Their entities are gone from `sentences`. */
  readonly hidden: TypeSet;
  /** The old names that it used. */
  readonly renamed: TypeSet;
}

/**
 * File names and types may both hold `=`, so the file is the longest beginning of `spec` that
 * exists. Commas part only the types.
 */
export function parseCorpusSpec(
  spec: string,
  exists: (path: string) => boolean = existsSync,
): { path: string; types?: TypeSet } {
  const cuts = [...spec.matchAll(/(?<=.)=/gs)].map(({ index }) => index);
  if (cuts.length === 0 || exists(spec)) return { path: spec };
  const cut = cuts.findLast((index) => exists(spec.slice(0, index))) ?? cuts.at(-1)!;
  const types = spec.slice(cut + 1).split(",").map((type) => type.trim()).filter(Boolean);
  return { path: spec.slice(0, cut), types };
}

/** From `OLD=NEW` strings. */
export function parseRenaming(specs: readonly string[]): Renaming {
  const names = new Map<string, string>();
  for (const spec of specs) {
    const [old, name] = spec.match(/^(.+?)=(.+)$/s)?.slice(1).map((part) => part.trim()) ?? [];
    if (!old || !name) throw new UserError(`Cannot rename ${quoted(spec)}: expected OLD=NEW`);
    if ((names.get(old) ?? name) !== name) {
      throw new UserError(
        `Cannot rename ${quoted(old)} to both ${quoted(names.get(old)!)} and ${quoted(name)}`,
      );
    }
    names.set(old, name);
  }
  return Object.fromEntries(names);
}

/** With no chains, a stated type means the same under its old name and its new one. */
function checkedRenaming(renaming: Renaming): ReadonlyMap<string, string> {
  const names = new Map(Object.entries(renaming).filter(([old, name]) => old !== name));
  for (const [old, name] of names) {
    const refusal = (cause: string) =>
      new UserError(`Cannot rename ${quoted(old)} to ${quoted(name)}: ${cause}`);
    if (names.has(name)) throw refusal("that name is renamed too; give each type its final name");
    if (!/^\P{C}+$/u.test(name)) throw refusal("a type's name must be visible text on one line");
  }
  return names;
}

function typesMarked(sentences: readonly Sentence[]): TypeSet {
  const types = new Set<string>();
  for (const { spans } of sentences) for (const { type } of spans) types.add(type);
  return [...types].sort();
}

/** Readers check files; this checks sentences that a program made. */
function checkedSentences(sentences: readonly Sentence[], name: string): readonly Sentence[] {
  if (sentences.length === 0) throw new UserError(`Cannot use ${name}: it holds no sentences`);
  sentences.forEach(({ tokens, spans }, s) => {
    const sound = spans.every(({ start, end }, i) =>
      Number.isInteger(start) && Number.isInteger(end) &&
      (spans[i - 1]?.end ?? 0) <= start && start < end && end <= tokens.length
    );
    if (tokens.length > 0 && sound) return;
    throw new UserError(
      `Cannot use ${name}, sentence ${s + 1}: expected at least one token, and spans that lie ` +
        "within the tokens, in reading order, without overlap",
    );
  });
  return sentences;
}

/** Renames first, then hides the types that were not stated. `fallbackName` is for bare sentences. */
export async function readCorpus(
  source: CorpusSource,
  renaming: Renaming = {},
  fallbackName = "the corpus",
): Promise<NamedCorpus> {
  const names = checkedRenaming(renaming), rename = (type: string) => names.get(type) ?? type;
  const given = typeof source === "string" ? parseCorpusSpec(source) : source;
  const path = "path" in given ? given.path : undefined;
  const name = "path" in given ? given.path : given.name ?? fallbackName;
  const read = "path" in given
    ? await readSentences(given.path)
    : checkedSentences(given.sentences, name);

  const found = typesMarked(read), renamed = found.filter((type) => names.has(type));
  const distinct = (types: TypeSet) => [...new Set(types.map(rename))];
  const types = distinct(given.types ?? found);
  if (types.length === 0) {
    throw new UserError(
      `Cannot use ${name}: ${given.types ? "no type is stated" : "it marks no entity"}. ` +
        `State the types that it was annotated for, as in ${name}=TYPE`,
    );
  }
  const hidden = distinct(found).filter((type) => !types.includes(type));
  const sentences = renamed.length === 0 ? read : read.map(({ tokens, spans }) => (
    { tokens, spans: spans.map((span) => ({ ...span, type: rename(span.type) })) }
  ));
  const corpus = hidden.length === 0 ? { types, sentences } : typedCorpus(sentences, types);
  return { ...corpus, name, path, hidden, renamed };
}
