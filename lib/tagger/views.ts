/** Views of a tagger. A view shares the tagger's tensors, and changes only how it tags. */
import { UserError } from "../base/errors.ts";
import { checkLevel, type Level } from "../corpus/subtypes.ts";
import { quoted } from "../base/text.ts";
import type { Tagger } from "./tagger.ts";

/** Tags by one corpus's guideline, and not by the consensus. The corpus's path will do as a name. */
export function asCorpus(tagger: Tagger, corpus: string): Tagger {
  const names = (tagger.guidelines ?? []).map(({ name }) => name);
  const parts = corpus.toLowerCase().split(/[/\\]/).flatMap((part) => [part, part.split(".")[0]]);
  const found = names.includes(corpus)
    ? [corpus]
    : names.filter((name) => parts.includes(name.toLowerCase()));
  if (found.length === 1) return { ...tagger, guideline: found[0] };
  throw new UserError(
    `Cannot tag as ${quoted(corpus)}: ` +
      (names.length > 0
        ? `the model knows the guidelines of ${names.map(quoted).join(", ")}`
        : "the model was trained without --guidelines"),
  );
}

/** Names each entity by its type at this level. Its confidence is then that of all the subtypes. */
export function atLevel(tagger: Tagger, level: Level): Tagger {
  checkLevel(tagger.subtypes ?? {}, level);
  return { ...tagger, level };
}
