/** The options of `fitTagger`, which touches no file. */
import { z } from "zod";
import {
  aFunction,
  anObject,
  CALLBACK,
  FLAG,
  listChoices,
  option,
  required,
  WHOLE_NUMBER,
} from "../base/options.ts";
import type { Corpus } from "../corpus/sentence.ts";
import type { Method, Proposals } from "../crf/methods/method.ts";
import { type MethodName, METHODS } from "../crf/methods/mod.ts";
import type { Tokens } from "../tagger/batch.ts";
import type { Tagger, TaggerOptions } from "../tagger/tagger.ts";
import type { RichVectors } from "../vectors/enrich.ts";
import type { LoopOptions } from "./loop.ts";
import { Recipe, RECIPE_NAMES, type RecipeName } from "./recipes.ts";

export const TypeList = z.array(z.string());

/** Only the first sentence is looked at, which catches the usual mistakes at no cost. */
export const SentenceList = z.custom((list) =>
  Array.isArray(list) &&
  (list.length === 0 || Array.isArray(list[0]?.tokens) && Array.isArray(list[0]?.spans)), {
  message: "expected a list of { tokens, spans }",
});

/** A method of the caller's own, or one of `names`. */
export function methodOption(names: readonly string[]): z.ZodType {
  return option(
    `${listChoices(names)}, or a method of your own as { name, mask, loss }`,
    z.union([z.enum(names), z.looseObject({ name: z.string(), mask: aFunction })]),
  );
}

export const RECIPE = option(
  `${listChoices(RECIPE_NAMES)}, or a whole recipe such as { ...RECIPES.fast, rate: 0.01 }`,
  z.union([z.enum(RECIPE_NAMES), Recipe.strict()]),
);

export const Share = z.number().min(0).max(1);
export const RecallByType = z.record(z.string(), Share);

export interface FitOptions
  extends
    Omit<LoopOptions, "recipe" | "warmUp" | "loss">,
    Pick<TaggerOptions, "subtypes" | "ops" | "encoder" | "features"> {
  /** A name is fitted to the corpora, and a recipe of your own is used as it is. Default: `fast`. */
  recipe?: RecipeName | Recipe;
  /** A recipe with subword vectors needs them as `enrichVectors` gives them. */
  vectors?: RichVectors;
  /** Corpora that name a `guideline` get an offset for it. */
  corpora: readonly Corpus[];
  /** Continues from this tagger, whose architecture and vectors stand in for the recipe's. */
  init?: Tagger;
  /** Default: `partial`. */
  method?: MethodName | Method;
  /** Makes one example of a sentence that stands in several corpora, as `trainOnCorpora` does. */
  mergeCopies?: boolean;
  /** What the teachers found, for a method that needs them. */
  proposals?: Proposals;
  /** Sentences that nobody annotated. With them, a recipe that is given by name self-trains. */
  unlabelled?: readonly Tokens[];
  /** Before each half of self-training. `onStep` and `onEpoch` then count its epochs from 0. */
  onRole?(role: "teacher" | "student", recipe: Recipe): void;
}

const CORPORA = required(
  "a list of corpora, each { types, sentences }",
  z.array(
    z.looseObject({ types: TypeList, sentences: SentenceList, recall: RecallByType.optional() }),
  ),
);

/** What `fitTagger` and `trainOnCorpora` take in the same form. */
export const COMMON_OPTIONS = {
  recipe: RECIPE,
  seed: WHOLE_NUMBER,
  subtypes: option(
    'the subtypes of each type, as in { acid: ["DNA", "RNA"] }',
    z.record(z.string(), TypeList),
  ),
  onStep: CALLBACK,
  onEpoch: CALLBACK,
  onRole: CALLBACK,
  onWarning: CALLBACK,
};

export const FIT_OPTIONS = {
  corpora: CORPORA,
  devel: CORPORA,
  method: methodOption(Object.keys(METHODS)),
  vectors: option("word vectors, as loadVectors gives them", z.looseObject({ words: TypeList })),
  encoder: CALLBACK,
  features: option("a pretrained encoder, as openEncoder gives it", anObject),
  init: option("a tagger, as loadModel gives it", anObject),
  proposals: option("a list of spans for each sentence of each corpus", z.array(z.any())),
  unlabelled: option("a list of sentences, each a list of tokens", z.array(z.any())),
  checkpoint: option("a { store, name }, as checkpointFile gives it", anObject),
  mergeCopies: FLAG,
  errorRates: FLAG,
  ops: option("a set of ops", anObject),
  ...COMMON_OPTIONS,
};
