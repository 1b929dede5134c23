/** `train --recall FILE=R` and `--recall FILE=TYPE:R,TYPE:R`. */
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import type { Recalls } from "../corpus/sentence.ts";
import { parseTermsSpec } from "../training/raw_text.ts";
import { parseCorpusSpec } from "../training/sources.ts";
import type { TrainOptions } from "../training/options.ts";

function parseRecall(spec: string): { path: string; recall: number | Recalls } {
  const { path, types: parts = [] } = parseCorpusSpec(spec);
  const refusal = new UserError(
    `Cannot use --recall ${spec}: expected FILE=R or FILE=TYPE:R,TYPE:R, with each R from 0 to 1`,
  );
  function share(text: string): number {
    if (text.trim() !== "" && +text >= 0 && +text <= 1) return +text;
    throw refusal;
  }
  if (parts.length === 0) throw refusal;
  if (parts.length === 1 && !parts[0].includes(":")) return { path, recall: share(parts[0]) };
  const entries = parts.map((part) => {
    // A type's name may hold a colon, and a number may not.
    const cut = part.lastIndexOf(":");
    if (cut <= 0) throw refusal;
    return [part.slice(0, cut), share(part.slice(cut + 1))];
  });
  return { path, recall: Object.fromEntries(entries) };
}

/** The corpora of `--corpus` and the lists of `--terms`, each with the recall that a flag gives its file. */
export function withRecallFlags(
  flags: { corpus?: string[]; terms?: string[]; recall?: string[] },
): Pick<TrainOptions, "corpora" | "terms"> {
  const corpora = (flags.corpus ?? []).map((spec) => parseCorpusSpec(spec));
  const lists = (flags.terms ?? []).map(parseTermsSpec);
  const recalls = new Map<string, number | Recalls>();
  for (const flag of flags.recall ?? []) {
    const { path, recall } = parseRecall(flag);
    const file = resolve(path);
    const isIn = (sources: { path: string }[]) =>
      sources.some((each) => resolve(each.path) === file);
    const refuse = (cause: string) =>
      new UserError(`Cannot use --recall ${flag}: ${path} ${cause}`);
    if (!isIn([...corpora, ...lists])) throw refuse("is not a --corpus, nor a list of --terms");
    if (isIn(lists) && typeof recall !== "number") throw refuse("has one type, so expected FILE=R");
    if (recalls.has(file)) throw refuse("has one already. Give one flag a file");
    recalls.set(file, recall);
  }
  const recallOf = ({ path }: { path: string }) => recalls.get(resolve(path));
  return {
    corpora: corpora.map((corpus) => ({ ...corpus, recall: recallOf(corpus) })),
    terms: lists.map((list) => ({ ...list, recall: recallOf(list) as number | undefined })),
  };
}
