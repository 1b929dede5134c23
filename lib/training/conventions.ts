/** One convention of tokens for a model, though its corpora and its starting model may disagree. */
import { allSentences, allTypes, countEntities } from "../corpus/sentence.ts";
import { recutSentence } from "../formats/recut.ts";
import { keptTypes } from "../tagger/grow.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { type Convention, learnConvention, recutter } from "../text/convention.ts";
import { alignCopies } from "./copies.ts";
import type { NamedCorpus } from "./sources.ts";

const conventionOf = (corpora: readonly NamedCorpus[]) => learnConvention(allSentences(corpora));

/**
 * Whether a convention cuts words at hyphens, which is what corpora differ over most. Undefined if
 * its corpora had no hyphenated word. With no convention, the default tokeniser keeps them whole.
 */
function cutsHyphens(convention?: Convention): boolean | undefined {
  if (!convention || convention.joined.includes("w|-w")) return false;
  return convention.cut.includes("w|-w") || undefined;
}

/** Whether one convention is known to cut at hyphens, and the other is not, or the reverse. */
const differ = (learnt?: Convention, other?: Convention) =>
  cutsHyphens(learnt) === !cutsHyphens(other);

const AT_HYPHENS_AND_SLASHES: Convention = {
  cut: [..."-/"].flatMap((mark) => [`w|${mark}w`, `w${mark}|w`, `w|${mark}`, `${mark}|w`]),
  joined: [],
  suffixes: [],
  spellings: [],
};

/**
 * A reader parts `cisplatin|-induced` because a span ends there. New text has no span to show that,
 * so if over one entity in a hundred is like this, every such word must be parted.
 */
function hasEntitiesInsideWords(corpora: readonly NamedCorpus[]): boolean {
  const inside = allSentences(corpora).flatMap(({ tokens, spans }) =>
    spans.filter(({ start, end }) =>
      /.[-/]$/.test(tokens[start - 1] ?? "") || /^[-/]./.test(tokens[end] ?? "")
    )
  );
  return inside.length > 0.01 * countEntities(corpora, allTypes(corpora));
}

/** How to cut the corpora that are text: as the starting model or the other corpora do, if any. */
function conventionForText(corpora: readonly NamedCorpus[], init?: Tagger): Convention | undefined {
  if (init) return init.convention;
  const tokenised = corpora.filter(({ segmented }) => !segmented);
  if (tokenised.length > 0) return conventionOf(tokenised);
  return hasEntitiesInsideWords(corpora) ? AT_HYPHENS_AND_SLASHES : undefined;
}

/** A corpus of text, with its tokens cut by this convention. One that has its own tokens stays. */
export function recutCorpus(corpus: NamedCorpus, convention?: Convention): NamedCorpus {
  if (!convention || !corpus.segmented) return corpus;
  const recut = recutter(convention);
  return { ...corpus, sentences: corpus.sentences.map((each) => recutSentence(each, recut)) };
}

/** The corpora and devel sets as training will read them, and the convention that the model keeps. */
export function settleTokens(
  given: readonly NamedCorpus[],
  givenDevel: readonly NamedCorpus[],
  { init, merges }: { init?: Tagger; merges: boolean },
) {
  const hasText = [...given, ...givenDevel].some(({ segmented }) => segmented);
  const forText = hasText ? conventionForText(given, init) : undefined;
  const recut = given.map((corpus) => recutCorpus(corpus, forText));
  // A merged sentence has one set of tokens, and the convention must be learnt from those.
  const corpora = merges ? alignCopies(recut) : recut;
  const devel = givenDevel.map((corpus) => recutCorpus(corpus, forText));

  // A starting model keeps its convention, unless the corpora differ and teach all its types again.
  const learnt = conventionOf(corpora);
  const stays = init &&
    (keptTypes(init, allTypes(corpora)).length > 0 || !differ(learnt, init.convention));
  const convention = stays ? init.convention : learnt;
  const unlike = corpora.filter((corpus) =>
    differ(corpora.length === 1 ? learnt : conventionOf([corpus]), convention)
  );
  const habit = cutsHyphens(convention)
    ? "cut running text at hyphens"
    : "keep hyphenated words of running text whole";
  const warnings = unlike.map(({ name }) =>
    `The model will ${habit}, unlike ${name}. ` +
    "It will do best on text that you cut into tokens yourself, as that corpus is cut."
  );
  return { corpora, devel, convention, warnings };
}
