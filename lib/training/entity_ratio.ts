/** `--method incomplete`: the entity ratio that it runs with. */
import { UserError } from "../base/errors.ts";
import { allTypes, type Corpus, markedSpans, type Sentence } from "../corpus/sentence.ts";
import type { Subtypes } from "../corpus/subtypes.ts";
import { entityRatioOf, incomplete } from "../methods/incomplete.ts";

/** For the other methods: with no `O` at all, nothing stops a tagger from marking every token. */
export function outsideWarnings(corpora: readonly Corpus[]): string[] {
  const hasOutside = (sentence: Sentence) =>
    markedSpans(sentence).reduce(
      (left, { start, end }) => left - end + start,
      sentence.tokens.length,
    ) > 0;
  return corpora.some(({ sentences }) => sentences.some(hasOutside)) ? [] : [
    "No token is marked O, so the model will learn to find entities everywhere. Use --method incomplete.",
  ];
}

/** With the ratio that was given, or else with that of the devel sets, which must be fully marked. */
export function settleIncomplete(
  corpora: readonly Corpus[],
  devel: readonly Corpus[],
  given?: number,
  subtypes?: Subtypes,
) {
  const types = allTypes(corpora), ratio = given ?? entityRatioOf(devel, types, subtypes);
  if (given !== undefined && !(given > 0 && given < 1)) {
    throw new UserError(`Cannot use the entity ratio ${given}: expected a share between 0 and 1`);
  }
  if (!ratio) {
    throw new UserError(
      "Cannot tell how many entities are missing. Give --entity-ratio, the share of tokens that lie " +
        "inside entities (0.2 in JNLPBA), or a --dev set in which every type is fully marked",
    );
  }
  // A `?` is no evidence of an entity, so the corpora's own share is taken over all their tokens.
  const bare = corpora.map(({ types, sentences }) => (
    { types, sentences: sentences.map(({ tokens, spans }) => ({ tokens, spans })) }
  ));
  const marked = entityRatioOf(bare, types, subtypes)!,
    shown = (share: number) => share.toPrecision(2);
  const warnings = [
    marked >= 0.9 * ratio &&
    `The corpora already mark ${shown(marked)} of their tokens, and the entity ratio is ${
        shown(ratio)
      }, ` +
      `so little can be missing. ${
        given ? "Is that ratio too low" : "Is the devel set fully marked"
      }?`,
    devel.length === 0 &&
    "The held-out sentences lack entities too, so their precision will look lower than it is. A " +
      "small, fully marked --dev set chooses the epoch better.",
  ].filter((warning) => warning !== false);
  return { method: incomplete(ratio), warnings };
}
