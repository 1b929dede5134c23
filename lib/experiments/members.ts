/** Public corpora as members of one training set. */
import type { Corpus, Sentence } from "../corpus/sentence.ts";
import { type DatasetName, loadDataset } from "../datasets/datasets.ts";

export interface Member {
  readonly name: DatasetName;
  /** From each type that it teaches to that type's shared name. Its other types are hidden. */
  readonly types: Readonly<Record<string, string>>;
}

export interface LoadedMember extends Record<"train" | "devel" | "test", Corpus> {
  readonly name: DatasetName;
  /** Training sentences that were left out. */
  readonly removed: number;
}

/** Corpora cut their tokens differently, so sentences are compared by their letters and digits. */
export const lettersOf = ({ tokens }: Pick<Sentence, "tokens">) =>
  tokens.join("").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Loads the members. Each follows a guideline of its own name, and loses the training sentences
 * that stand in another member's devel or test set. Its own splits are left as they were published.
 */
export async function loadMembers(members: readonly Member[]): Promise<LoadedMember[]> {
  const datasets = await Array.fromAsync(members, ({ name }) => loadDataset(name));
  const judged = datasets.map(({ devel, test }) => new Set([...devel, ...test].map(lettersOf)));
  return members.map(({ name, types }, m) => {
    const shown = (sentences: readonly Sentence[]): Corpus => ({
      guideline: name,
      types: [...new Set(Object.values(types))],
      sentences: sentences.map(({ tokens, spans }) => ({
        tokens,
        spans: spans.flatMap((span) =>
          Object.hasOwn(types, span.type) ? { ...span, type: types[span.type] } : []
        ),
      })),
    });
    const { train, devel, test } = datasets[m];
    const others = judged.toSpliced(m, 1);
    const kept = train.filter((sentence) => {
      const letters = lettersOf(sentence);
      return !others.some((texts) => texts.has(letters));
    });
    return {
      name,
      removed: train.length - kept.length,
      train: shown(kept),
      devel: shown(devel),
      test: shown(test),
    };
  });
}

/** The corpus, with nothing to tell its rules from another's. */
export const merged = ({ types, sentences }: Corpus): Corpus => ({ types, sentences });

/** For a record's `facts`. */
export const removedFrom = (members: readonly LoadedMember[]) =>
  Object.fromEntries(members.map(({ name, removed }) => [`removed from ${name}`, removed]));
