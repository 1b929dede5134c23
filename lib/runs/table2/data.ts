/** Section 3.1: what each method is given to learn from. */
import { type Corpus, type Sentence, typedCorpus } from "../../corpus/sentence.ts";
import { foldIndices } from "../../corpus/splits.ts";
import type { Table2Settings } from "./record.ts";

export type Simulation = Pick<Table2Settings, "types" | "method" | "fold" | "share" | "seed">;

/** A corpus, and where its sentences stand in the training set. */
export interface Sample extends Corpus {
  readonly indices: readonly number[];
}

/** Every method of a seed gets the same folds, and the small Standard gets the first of them. */
export function simulateCorpora(train: readonly Sentence[], simulation: Simulation): Sample[] {
  const { types, method, fold, share, seed } = simulation;
  // Every (1 / share)-th sentence of a fold, so that halving a budget leaves a subset.
  const folds = foldIndices(train.length, types.length, seed).map((indices) =>
    indices.filter((_, i) => Math.floor((i + 1) * share) > Math.floor(i * share))
  );
  const sample = (indices: number[], marked: string[]): Sample => ({
    ...typedCorpus(indices.map((i) => train[i]), marked),
    indices,
  });
  switch (method) {
    case "standard-all":
    case "one-type":
      return [sample(folds.flat().sort((a, b) => a - b), types)];
    case "standard-small":
      return [sample(folds[0], types)];
    case "teacher":
      return [sample(folds[fold!], [types[fold!]])];
    default:
      return folds.map((indices, i) => sample(indices, [types[i]]));
  }
}
