/** The taggers that one run trains: Propagate's teachers, if any, and then the model. */
import { allSentences, allTypes, countEntities } from "../corpus/sentence.ts";
import { relatedTypes, type Subtypes } from "../corpus/subtypes.ts";
import type { Method } from "../crf/methods/method.ts";
import { METHODS } from "../crf/methods/mod.ts";
import type { Tokens } from "../tagger/batch.ts";
import { charactersOf } from "./copies.ts";
import { holdOut } from "./hold_out.ts";
import type { Recipe } from "./recipes.ts";
import { countExamples, type Schedule, scheduleFor } from "./schedule.ts";
import type { NamedCorpus } from "./sources.ts";

/** The training of one tagger. */
export interface Stage {
  readonly corpora: readonly NamedCorpus[];
  readonly devel: readonly NamedCorpus[];
  /**
   * Where `devel` came from. The training sentences stand in if there are too few to part. Held-out
   * `matches` of term lists choose an epoch if nothing else can, but their score is never shown.
   */
  readonly selection: "given" | "held-out" | "training" | "matches";
  /** Text to self-train on. */
  readonly unlabelled?: readonly Tokens[];
  /** True if some sentence stands in several corpora, and is to be one example. */
  readonly mergeCopies?: boolean;
  readonly method: Method;
  readonly recipe: Recipe;
  readonly subtypes?: Subtypes;
}

/**
 * Held-out matches keep scoring higher while a tagger learns the list by heart, and its real score
 * falls. On JNLPBA's devel set that was highest after about this many sentences.
 */
const SENTENCES_OF_MATCHES = 15_000;

type StageOptions = Schedule & Pick<Stage, "method" | "subtypes" | "unlabelled" | "mergeCopies"> & {
  seed: number;
};

/** A stage is judged by the devel sets that annotate one of its types, or else by a held-out part. */
export function planStage(
  all: readonly NamedCorpus[],
  given: readonly NamedCorpus[],
  options: StageOptions,
): Stage {
  const { method, subtypes, mergeCopies } = options;
  const types = relatedTypes(subtypes ?? {}, allTypes(all));
  const stage = (
    selection: Stage["selection"],
    corpora: Stage["corpora"],
    devel: Stage["devel"],
    unlabelled = options.unlabelled,
  ): Stage => ({
    corpora,
    devel: devel.filter((set) =>
      set.sentences.length > 0 && set.types.some((type) => types.includes(type))
    ),
    selection,
    unlabelled,
    mergeCopies,
    method,
    subtypes,
    recipe: scheduleFor(corpora, method, options),
  });
  if (countEntities(given, types) > 0) return stage("given", all, given);

  const annotated = all.filter(({ fromTerms }) => !fromTerms);
  const matched = all.filter(({ fromTerms }) => fromTerms);
  const parted = holdOut(annotated, options.seed);
  if (countEntities(parted.devel, types) > 0) {
    // The unannotated text may be the very pool from which the corpora were drawn.
    const held = new Set(allSentences(parted.devel).map(charactersOf));
    const isFree = (sentence: { tokens: Tokens }) => !held.has(charactersOf(sentence));
    const rest = matched.map((text) => ({ ...text, sentences: text.sentences.filter(isFree) }));
    const unlabelled = options.unlabelled?.filter((tokens) => isFree({ tokens }));
    return stage("held-out", [...parted.corpora, ...rest], parted.devel, unlabelled);
  }
  if (matched.length === 0) return stage("training", all, all);

  const { corpora, devel } = holdOut(matched, options.seed);
  const planned = countEntities(devel, types) > 0
    ? stage("matches", [...annotated, ...corpora], devel)
    : stage("matches", all, matched);
  const hasOwnLength = options.epochs || typeof options.recipe === "object";
  const epochs = Math.ceil(SENTENCES_OF_MATCHES / countExamples(planned.corpora, mergeCopies));
  if (hasOwnLength || epochs >= planned.recipe.epochs) return planned;
  return { ...planned, recipe: scheduleFor(planned.corpora, method, { ...options, epochs }) };
}

/** A teacher for each corpus that has entities of a type which another corpus does not annotate. */
export function planTeachers(
  { corpora, devel, selection, method }: Stage,
  options: Schedule & { seed: number },
): Stage[] {
  if (!method.needsTeachers) return [];
  const lacking = allTypes(corpora).filter((t) => corpora.some(({ types }) => !types.includes(t)));
  const judges = selection === "training" || selection === "matches" ? [] : devel;
  return corpora.filter((corpus) => countEntities([corpus], lacking) > 0).map((corpus) => {
    // A teacher knows only its corpus's types, so it is not told the recalls of others.
    const own = Object.entries(corpus.recall ?? {}).filter(([type]) => corpus.types.includes(type));
    const taught = corpus.recall ? { ...corpus, recall: Object.fromEntries(own) } : corpus;
    return planStage([taught], judges, { ...options, method: METHODS.concat });
  });
}
