/** Which convention of tokens a model gets, when its corpora or its starting model may disagree. */
import { type Convention, learnConvention } from "../corpus/convention.ts";
import { allTypes } from "../corpus/sentence.ts";
import { keptTypes } from "../tagger/grow.ts";
import type { Tagger } from "../tagger/tagger.ts";
import type { NamedCorpus } from "./sources.ts";

/** Hyphens are what corpora differ over most, and what costs most. Undefined if it has none. */
function cutsHyphens({ cut, joined }: Convention): boolean | undefined {
  return cut.includes("w|-w") ? true : joined.includes("w|-w") ? false : undefined;
}

/** That of `init` stays, unless the corpora are cut otherwise and teach all its types again. */
export function chooseConvention(
  corpora: readonly NamedCorpus[],
  init?: Tagger,
): { convention?: Convention; warnings: string[] } {
  const learnt = learnConvention(corpora.flatMap(({ sentences }) => sentences));
  // A model with no convention has the usual tokens, which keep their hyphens.
  const cuts = (convention?: Convention) =>
    convention !== undefined && cutsHyphens(convention) === true;
  const agrees = cutsHyphens(learnt) === undefined || cuts(learnt) === cuts(init?.convention);
  const keepsTypes = init && keptTypes(init, allTypes(corpora)).length > 0;
  const convention = init && (keepsTypes || agrees) ? init.convention : learnt;
  const others = corpora.filter(({ sentences }) =>
    cutsHyphens(corpora.length === 1 ? learnt : learnConvention(sentences)) === !cuts(convention)
  );
  const warnings = others.map(({ name }) =>
    `The model will ${
      cuts(convention)
        ? "cut running text at hyphens"
        : "keep the hyphenated words of running text whole"
    }, ` +
    `unlike ${name}. It will find that corpus's types best in tokens that are cut as its own are.`
  );
  return { convention, warnings };
}
