/** A user's tokens, as a tagger's own corpora would have spelt them. */
import { caseRestorer } from "../text/capitals.ts";
import type { Convention } from "../text/convention.ts";
import type { Tokens } from "./batch.ts";
import { foldingOf } from "./folding.ts";
import type { Tagger } from "./tagger.ts";

type Respell = (tokens: Tokens) => Tokens;

/** Each holds a table of thousands of words, which is not worth building for every call. */
const CASE_RESTORERS = new WeakMap<Convention, Respell>();

function caseRestorerOf({ convention, vocabulary }: Tagger): Respell {
  if (!convention?.capitals) return (tokens) => tokens;
  const restore = CASE_RESTORERS.get(convention) ??
    caseRestorer(convention.capitals, (word) => vocabulary.words.has(word));
  CASE_RESTORERS.set(convention, restore);
  return restore;
}

/** Each token stays one token. */
export function spellerOf(tagger: Tagger): Respell {
  const spellings = new Map(tagger.convention?.spellings);
  const folding = foldingOf(tagger.vocabulary);
  const restoreCase = caseRestorerOf(tagger);
  return (tokens) => {
    const cased = restoreCase(tokens);
    const folded = folding.tokens(cased);
    return spellings.size > 0 ? cased.map((token, t) => spellings.get(token) ?? folded[t]) : folded;
  };
}
