/** The options of `compare`. */
import { z } from "zod";
import {
  aFunction,
  CALLBACK,
  checkOptions,
  COUNT,
  listChoices,
  option,
  required,
} from "../../base/options.ts";
import type { DatasetName } from "../../datasets/datasets.ts";
import type { Part } from "../../corpus/parts.ts";
import type { Sentence, TypeSet } from "../../corpus/sentence.ts";
import type { Loss } from "../../crf/methods/loss.ts";
import type { Method } from "../../crf/methods/method.ts";
import { TABLE2_METHODS, type Table2Method } from "../../experiments/table2/data.ts";
import { VARIANTS } from "../../experiments/table2/plan.ts";
import type { CreateEncoder } from "../../tagger/encoder.ts";
import { methodOption, RECIPE, SentenceList, TypeList } from "../../training/fit_options.ts";
import type { Recipe, RecipeName } from "../../training/recipes.ts";

/** Gives a list of sentence indices for each type, in the order of `types`. Lists may overlap. */
export type DealFolds = (train: readonly Sentence[], types: TypeSet, seed: number) => number[][];

/** One way to train. Whatever it leaves out is as for Partial in Table 2. */
export interface Arm {
  /** A row of Table 2, such as `standard-small`, or a method of your own, to learn from the folds. */
  method?: Table2Method | Method;
  /** In place of the method's. */
  loss?: Loss;
  /** An encoder of your own, or a pretrained one's name or folder. */
  encoder?: CreateEncoder | string;
  /** In place of the study's. */
  recipe?: RecipeName | Recipe;
  /** Who annotates what. Default: equal folds of random sentences. */
  folds?: DealFolds;
  /** The share of each fold that is annotated. Default: 1. */
  share?: number;
  /** One of our ablations or other changes, such as `no-characters` or `abstracts`. */
  variant?: string;
}

export interface CompareOptions {
  /** By name. Each is compared with the first. */
  arms: Readonly<Record<string, Arm>>;
  /**
   * A fully typed corpus: `jnlpba`, `toy`, or its three parts as paths or sentences. Default: JNLPBA,
   * or with no network the toy corpus.
   */
  data?: DatasetName | Record<Part, string | readonly Sentence[]>;
  /** The split's types, or how many of the commonest. Default: all. */
  types?: number | TypeSet;
  /** Runs seeds 1 to this. Default: 3. */
  seeds?: number;
  /** A name is fitted to the data, and a recipe of your own is used as it is. Default: `quick`. */
  recipe?: RecipeName | Recipe;
  /** A file of word vectors, or null for none. Default: the shipped ones. */
  vectors?: string | null;
  /** The folder for the records and the report. Default: `outputs/local/study` in the checkout. */
  out?: string;
  /** Runs at a time. Default: one for each processor. */
  jobs?: number;
}

const PathOrSentences = z.union([z.string(), SentenceList]);

const ARM_OPTIONS: Record<keyof Arm, z.ZodType> = {
  method: methodOption(TABLE2_METHODS),
  loss: CALLBACK,
  encoder: option("a function, or a pretrained encoder's name", z.union([aFunction, z.string()])),
  recipe: RECIPE,
  folds: option("a function from (train, types, seed) to lists of indices", aFunction),
  share: option("a number above 0, up to 1", z.number().gt(0).lte(1)),
  variant: option(listChoices(Object.keys(VARIANTS)), z.enum(Object.keys(VARIANTS))),
};

export const COMPARE_OPTIONS: Record<keyof CompareOptions, z.ZodType> = {
  arms: required(
    'the arms by name, as in { Partial: { method: "partial" }, Mine: { method: mine } }',
    z.record(z.string(), z.unknown()).refine((arms) => Object.keys(arms).length > 0),
  ),
  data: option(
    '"jnlpba", "toy", or { train, devel, test } as paths or sentences',
    z.union([
      z.string(),
      z.looseObject({ train: PathOrSentences, devel: PathOrSentences, test: PathOrSentences }),
    ]),
  ),
  types: option("a number from 2, or a list of types", z.union([z.int().min(2), TypeList])),
  seeds: option("a whole number from 1 to 1000", z.int().min(1).max(1000)),
  recipe: RECIPE,
  vectors: option("the path of a file of word vectors, or null", z.string().nullable()),
  out: option("the path of a folder", z.string()),
  jobs: COUNT,
};

export function checkCompareOptions(caller: string, options: CompareOptions): void {
  checkOptions(caller, COMPARE_OPTIONS, options);
  for (const [name, arm] of Object.entries(options.arms)) {
    checkOptions(`the arm "${name}"`, ARM_OPTIONS, arm);
  }
}
