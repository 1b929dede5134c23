/** The options of `trainOnCorpora`, and the checks that need no data. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import {
  aFunction,
  anObject,
  CALLBACK,
  checkOptions,
  COUNT,
  FLAG,
  option,
  WHOLE_NUMBER,
} from "../base/options.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import type { Subtypes } from "../corpus/subtypes.ts";
import type { Renaming } from "../formats/renaming.ts";
import type { Overlap } from "./comparison.ts";
import {
  COMMON_OPTIONS,
  type FitOptions,
  methodOption,
  RecallByType,
  SentenceList,
  Share,
  TypeList,
} from "./fit_options.ts";
import { type MethodChoice, TRAIN_METHODS } from "./method.ts";
import type { TermSource, TextSource } from "./raw_text.ts";
import type { Schedule } from "./schedule.ts";
import type { CorpusSource, NamedCorpus, Reading } from "./sources.ts";
import type { Stage } from "./stages.ts";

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
