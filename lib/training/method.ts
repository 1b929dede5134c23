/** The method of a run, and the recalls that it uses: stated by the user, or estimated. */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { spansToTags } from "../corpus/schemes.ts";
import {
  allSentences,
  allTypes,
  type Corpus,
  markedSpans,
  type Sentence,
  type TypeSet,
} from "../corpus/sentence.ts";
import { fineTypes, relatedTypes, type Subtypes } from "../corpus/subtypes.ts";
import { entityRatioOf } from "../crf/methods/estimate.ts";
import { incomplete } from "../crf/methods/incomplete.ts";
import type { Method } from "../crf/methods/method.ts";
import { type MethodName, methodOf, METHODS } from "../crf/methods/mod.ts";
import { missesMentions } from "../crf/methods/recall.ts";
import { isBarePunctuation } from "../scoring/punctuation.ts";

type Named = Corpus & { readonly name?: string; readonly fromTerms?: boolean };

/** The last two are not the paper's, and are made from a run's corpora. */
export const TRAIN_METHODS = [...Object.keys(METHODS), "guarded", "incomplete"];

export interface MethodChoice {
  /**
   * Default: `guarded`, which is `partial` but learns no bare punctuation as an entity. `incomplete`
   * is `guarded`, and estimates the `recall` that a corpus does not state.
   */
  method?: MethodName | "guarded" | "incomplete" | Method;
  /** For `incomplete`: the true share of tokens inside entities, in place of fully marked devel sets. */
  entityRatio?: number;
}

/** Whether the method merges a sentence's copies. Concat and Propagate stay the paper's. */
export function mergesCopies({ method = "guarded" }: MethodChoice): boolean {
  return method === "guarded" || method === "incomplete" || method === "partial";
}

/** Refuses a recall that would be ignored, or that never asks for `O`. `known` are a model's types. */
export function checkRecalls(
  corpora: readonly Named[],
  known: TypeSet = [],
  subtypes: Subtypes = {},
): void {
  const types = relatedTypes(subtypes, [...known, ...allTypes(corpora)]);
  corpora.forEach((corpus, c) => {
    const { name = `corpus ${c + 1}` } = corpus;
    for (const [type, recall] of Object.entries(corpus.recall ?? {})) {
      const refuse = (cause: string) =>
        new UserError(`Cannot give ${name} a recall of ${recall} for ${quoted(type)}: ${cause}`);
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
  const unstated = corpora.flatMap(({ types, recall = {} }) =>
    types.filter((type) => !Object.hasOwn(recall, type))
  );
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

/** For each punctuation token, the IOBES labels that it has in some entity, by fine type. */
function labelsOfPunctuation(corpora: readonly Corpus[], subtypes: Subtypes) {
  const seen = new Map<string, Set<string>>();
  for (const { tokens, spans } of allSentences(corpora)) {
    const tags = spansToTags(spans, tokens.length, "iobes");
    for (const { start, end, type } of spans) {
      for (let t = start; t < end; t++) {
        if (!isBarePunctuation(tokens[t])) continue;
        const names = seen.get(tokens[t]) ?? new Set();
        for (const fine of fineTypes(subtypes, [type])) names.add(`${tags[t][0]}-${fine}`);
        seen.set(tokens[t], names);
      }
    }
  }
  return seen;
}

/**
 * Where an unmarked token may hide an entity, nothing stops a bracket from becoming one, and on
 * corpora of different text a long run may learn just that (see experiments/false_alarms.ts).
 *
 * So this is `method`, except that an `O` on a punctuation token hides only the labels that
 * `corpora` give that very token somewhere: `-` may lie inside a chemical, but is never one by
 * itself. A type that no corpus annotates, as a starting model may have, stays free. Where every
 * corpus marks every entity of every type, an `O` hides none of them, and this is `method` itself.
 */
export function guarded(
  corpora: readonly Corpus[],
  subtypes: Subtypes = {},
  method: Method = METHODS.partial,
): Method {
  const taught = fineTypes(subtypes, allTypes(corpora));
  const lacksType = ({ types }: Corpus) => fineTypes(subtypes, types).length < taught.length;
  if (!corpora.some((corpus) => lacksType(corpus) || missesMentions(corpus))) return method;
  const seen = labelsOfPunctuation(corpora, subtypes);
  return {
    ...method,
    name: method === METHODS.partial ? "guarded" : method.name,
    narrow({ names, typeOf }, sentence, allowed) {
      const isGuarded = sentence.tokens.map(isBarePunctuation);
      for (const { start, end } of markedSpans(sentence)) isGuarded.fill(false, start, end);
      sentence.tokens.forEach((token, t) => {
        if (!isGuarded[t]) return;
        names.forEach((name, label) => {
          if (seen.get(token)?.has(name) || !taught.includes(typeOf[label]!)) return;
          allowed[t * names.length + label] = 0;
        });
      });
    },
  };
}
