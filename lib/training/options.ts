/** The options of the training functions, and the checks that need no data. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import {
  aFunction,
  anObject,
  CALLBACK,
  checkOptions,
  COUNT,
  FLAG,
  listChoices,
  option,
  required,
  WHOLE_NUMBER,
} from "../base/options.ts";
import type { Corpus, TypeSet } from "../corpus/sentence.ts";
import type { Subtypes } from "../corpus/subtypes.ts";
import type { Method, Proposals } from "../crf/methods/method.ts";
import { type MethodName, METHODS } from "../crf/methods/mod.ts";
import type { Renaming } from "../formats/renaming.ts";
import type { Tokens } from "../tagger/batch.ts";
import type { Tagger, TaggerOptions } from "../tagger/tagger.ts";
import type { RichVectors } from "../vectors/enrich.ts";
import type { Overlap } from "./comparison.ts";
import type { LoopOptions } from "./loop.ts";
import { type MethodChoice, TRAIN_METHODS } from "./method.ts";
import type { TermSource, TextSource } from "./raw_text.ts";
import { Recipe, RECIPE_NAMES, type RecipeName } from "./recipes.ts";
import type { Schedule } from "./schedule.ts";
import type { CorpusSource, NamedCorpus, Reading } from "./sources.ts";
import type { Stage } from "./stages.ts";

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
const RecallByType = z.record(z.string(), Share);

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
const COMMON_OPTIONS = {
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

export interface TrainOptions
  extends Schedule, MethodChoice, Pick<FitOptions, "onStep" | "onEpoch" | "onRole"> {
  /** May be left out if there are `terms`. */
  corpora?: readonly CorpusSource[];
  /** Text that nobody annotated: for `terms` to mark or, with none, to self-train on. */
  text?: readonly TextSource[];
  /** Lists of names, which mark `text` as a corpus that has missed some mentions. */
  terms?: readonly TermSource[];
  /** They choose the epoch, each on the types that it annotates. Default: a tenth is held out. */
  devel?: readonly CorpusSource[];
  /** A model file to continue from. It keeps those of its types that no corpus annotates. */
  init?: string;
  /** A pretrained encoder's name on the Hugging Face hub, or its folder; or an encoder of your own. */
  encoder?: string | FitOptions["encoder"];
  /** As in `{ macromolecule: ["protein", "DNA"] }`. The model's types are the finest ones. */
  subtypes?: Subtypes;
  /** Learns how each corpus departs from the others on the types that they share. */
  guidelines?: boolean;
  /** Applies to every corpus and devel set, and to stated types. */
  rename?: Renaming;
  /** How to read the files, as for `readSentences`. */
  reading?: Reading;
  /** Default: 1. */
  seed?: number;
  /** A file of word vectors, or null for none. Default: the shipped biomedical ones. */
  vectors?: string | null;
  /** How many pretrained words the model knows beyond those of its corpora. Default: 100,000. */
  spareWords?: number;
  /** Saves the model here. Until then checkpoints wait beside it, and the same call resumes. */
  out?: string;
  /** Rounds the word table to four bits a number, before the model is scored and saved. */
  quantise?: boolean;
  /**
   * Once all is read and checked: the corpora, the types of `init`, the fine types taught, and what
   * the corpora have in common.
   */
  onStart?(
    corpora: readonly NamedCorpus[],
    devel: readonly NamedCorpus[],
    known: TypeSet,
    taught: TypeSet,
    overlap: Overlap,
  ): void;
  /** Before each teacher, and before the model. `onStep` and `onEpoch` follow for each. */
  onStage?(stage: Stage, place: { index: number; count: number; resumed: boolean }): void;
  /** Default: `console.warn`. */
  onWarning?(message: string): void;
}

const stated = {
  types: TypeList.optional(),
  guideline: z.string().optional(),
  recall: z.union([Share, RecallByType]).optional(),
};

const statedTerms = { type: z.string().min(1), recall: Share.optional() };

/** A list, of which each item is a string or one of these objects. */
const sourceList = (expected: string, ...objects: z.ZodType[]) =>
  option(expected, z.array(z.union([z.string(), ...objects])));

const SOURCES = sourceList(
  'a list of corpora, as in ["a.tsv=gene", { path, types }, { sentences, types }]',
  z.strictObject({ path: z.string(), ...stated }),
  z.looseObject({ sentences: SentenceList, ...stated }),
);

export const TRAIN_OPTIONS: Record<keyof TrainOptions, z.ZodType> = {
  corpora: SOURCES,
  text: sourceList(
    'a list of texts, as in ["a.txt", { sentences: [["Some", "tokens"]] }]',
    z.strictObject({ sentences: z.array(z.array(z.string()).min(1)).min(1) }),
  ),
  terms: sourceList(
    'a list of term lists, as in ["a.txt=gene", { path, type }, { terms, type }]',
    z.strictObject({ path: z.string(), ...statedTerms }),
    z.strictObject({ terms: z.array(z.string()), ...statedTerms }),
  ),
  devel: SOURCES,
  out: option("the path of the model to write", z.string()),
  method: methodOption(TRAIN_METHODS),
  epochs: COUNT,
  vectors: option("the path of a file of word vectors, or null", z.string().nullable()),
  subwords: FLAG,
  spareWords: WHOLE_NUMBER,
  quantise: FLAG,
  init: option("the path of a model", z.string()),
  encoder: option("a pretrained encoder's name, or a function", z.union([z.string(), aFunction])),
  entityRatio: option("a number between 0 and 1", z.number().gt(0).lt(1)),
  guidelines: FLAG,
  rename: option('new names by old, as in { GENE: "protein" }', z.record(z.string(), z.string())),
  reading: option("the options of readSentences", anObject),
  onStart: CALLBACK,
  onStage: CALLBACK,
  ...COMMON_OPTIONS,
};

/** Refuses an option that is misspelt, of the wrong kind, or at odds with another. */
export function checkTrainOptions(options: TrainOptions): void {
  checkOptions("trainOnCorpora", TRAIN_OPTIONS, options);
  const { corpora = [], text = [], terms = [], init, vectors, subwords, encoder } = options;
  if (corpora.length + terms.length === 0) {
    throw new UserError("Cannot train without a corpus. Give --corpus, or --text and --terms");
  }
  if (terms.length > 0 && text.length === 0) {
    throw new UserError("Cannot use --terms without --text, in which to find them");
  }
  if (options.entityRatio !== undefined && options.method !== "incomplete") {
    throw new UserError("Cannot use --entity-ratio without --method incomplete");
  }
  for (const [name, value] of Object.entries({ vectors, "subword vectors": subwords, encoder })) {
    if (init === undefined || value === undefined) continue;
    throw new UserError(`Cannot choose the ${name} when continuing from ${init}: it keeps its own`);
  }
  if (subwords && vectors === null) {
    throw new UserError("Cannot set subword vectors beside no word vectors");
  }
}
