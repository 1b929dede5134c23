/** The recalls that a run uses: those that the user states, and those of `--method incomplete`. */
import { UserError } from "../base/errors.ts";
import {
  allTypes,
  type Corpus,
  markedSpans,
  type Sentence,
  type TypeSet,
} from "../corpus/sentence.ts";
import { fineTypes, relatedTypes, type Subtypes } from "../corpus/subtypes.ts";
import { quoted } from "../base/text.ts";
import { entityRatioOf } from "../crf/methods/estimate.ts";
import { incomplete } from "../crf/methods/incomplete.ts";
import type { Method } from "../crf/methods/method.ts";
import { type MethodName, methodOf } from "../crf/methods/mod.ts";
import { missesMentions } from "../crf/methods/recall.ts";
import { guarded } from "./guarded.ts";

type Named = Corpus & { readonly name?: string; readonly fromTerms?: boolean };

/** The methods that are not the paper's. Each is made from a run's corpora. */
export const FITTED_METHODS = ["guarded", "incomplete"] as const;

export interface MethodChoice {
  /**
   * Default: `guarded`, which is `partial` but learns no bare punctuation as an entity. `incomplete`
   * is `guarded`, and estimates the `recall` that a corpus does not state.
   */
  method?: MethodName | typeof FITTED_METHODS[number] | Method;
  /** For `incomplete`: the true share of tokens inside entities, in place of fully marked devel sets. */
  entityRatio?: number;
}

const statesRecall = ({ recall = {} }: Corpus, type: string) => Object.hasOwn(recall, type);

/** Refuses a recall that would be ignored, or that never asks for `O`. `known` are a model's types. */
export function checkRecalls(
  corpora: readonly Named[],
  known: TypeSet = [],
  subtypes: Subtypes = {},
): void {
  const types = relatedTypes(subtypes, [...known, ...allTypes(corpora)]);
  corpora.forEach((corpus, c) => {
    for (const [type, recall] of Object.entries(corpus.recall ?? {})) {
      const refuse = (cause: string) =>
        new UserError(
          `Cannot give ${corpus.name ?? `corpus ${c + 1}`} a recall of ${recall} for ${
            quoted(type)
          }: ${cause}`,
        );
      if (!types.includes(type)) throw refuse("no corpus annotates that type");
      if (recall === 0 && corpus.types.includes(type)) {
        throw refuse("it annotates that type, so expected a share above 0");
      }
    }
  });
}

function incompleteFor(
  corpora: readonly Corpus[],
  devel: readonly Corpus[],
  entityRatio?: number,
  subtypes: Subtypes = {},
): Method {
  if (entityRatio !== undefined) return incomplete(entityRatio);
  const unstated = corpora.flatMap((c) => c.types.filter((type) => !statesRecall(c, type)));
  if (unstated.length === 0 || entityRatioOf(devel, fineTypes(subtypes, unstated), subtypes)) {
    return incomplete(devel);
  }
  throw new UserError(
    "Cannot tell how many entities are missing. Give --entity-ratio, the share of tokens that lie " +
      "inside entities (0.2 in JNLPBA), or a --dev set in which every type is fully marked, or " +
      "each corpus's --recall",
  );
}

function hasOutside(sentence: Sentence): boolean {
  const marked = markedSpans(sentence).reduce((sum, { start, end }) => sum + end - start, 0);
  return marked < sentence.tokens.length;
}

/** The run's method, and its corpora with every recall that was stated or estimated. */
export function settleRecalls<C extends Named>(
  given: readonly C[],
  devel: readonly Corpus[],
  { method: chosen = "guarded", entityRatio }: MethodChoice,
  subtypes?: Subtypes,
) {
  const unguarded = chosen === "incomplete"
    ? incompleteFor(given, devel, entityRatio, subtypes)
    : methodOf(chosen === "guarded" ? "partial" : chosen);
  const estimates = unguarded.recalls?.(given, subtypes);
  const corpora = given.map((corpus, c) =>
    estimates ? { ...corpus, recall: { ...estimates[c], ...corpus.recall } } : corpus
  );
  const isGuarded = chosen === "guarded" || chosen === "incomplete";
  const method = isGuarded ? guarded(corpora, subtypes, unguarded) : unguarded;
  const missing = corpora.some(missesMentions);
  const warnings = [
    !corpora.some(({ sentences }) => sentences.some(hasOutside)) &&
    "No token is marked O, so the model will learn to find entities everywhere. Write O in place " +
      "of ?, and use --recall or --method incomplete.",
    chosen === "incomplete" && !missing &&
    `The corpora seem to mark every mention, so none is taken to be missing. ${
      entityRatio ? "Is the entity ratio too low" : "Is the devel set fully marked"
    }?`,
    corpora.some((corpus) => !corpus.fromTerms && missesMentions(corpus)) && devel.length === 0 &&
    "The held-out sentences lack entities too, so their precision will look lower than it is. A " +
      "small, fully marked --dev set chooses the epoch better.",
  ].filter((warning) => warning !== false);
  return { corpora, method, warnings };
}
