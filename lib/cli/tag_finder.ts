/** What `tag` does to each batch of sentences, on whichever thread. */
import { UserError } from "../base/errors.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { type Level, namerAt } from "../corpus/subtypes.ts";
import { listed } from "../base/text.ts";
import { renamer, type Renaming } from "../formats/renaming.ts";
import { predict, predictWithConfidence } from "../tagger/predict.ts";
import { rounded } from "../tagger/rounded.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { asCorpus, atLevel } from "../tagger/views.ts";

/** Plain data, so that it can be sent to a thread. */
export interface FinderSettings {
  as?: string;
  level?: Level;
  renaming?: Renaming;
  /** The types that the input marks in full, by their new names. */
  annotated: TypeSet;
  /** Only predictions of these types, by their final names, are kept. */
  types?: TypeSet;
  minConfidence?: number;
  /** Whether the output has a place for confidences. */
  confidences: boolean;
}

export type Finder = (sentences: Sentence[]) => Span[][];

/** The model as the settings would have it tag. */
function viewOf(model: Tagger, { as, level, minConfidence }: FinderSettings): Tagger {
  let tagger = rounded(model);
  if (as !== undefined) tagger = asCorpus(tagger, as);
  if (level) tagger = atLevel(tagger, level);
  if (minConfidence === undefined) return tagger;
  // The user's threshold replaces any that the model has.
  return { ...tagger, architecture: { ...tagger.architecture, leastConfidence: undefined } };
}

export function finderOf(model: Tagger, settings: FinderSettings): Finder {
  const { level = "fine", annotated, types, minConfidence, confidences } = settings;
  const tagger = viewOf(model, settings);
  const rename = renamer(settings.renaming);
  const known = [...new Set(tagger.types.map(namerAt(tagger.subtypes ?? {}, level)).map(rename))];
  const unknown = types?.filter((type) => !known.includes(type)) ?? [];
  if (unknown.length > 0) {
    throw new UserError(`Cannot tag ${listed(unknown)}: the model finds ${listed(known)}`);
  }
  // The model knows its types by their old names.
  const trusted = [
    ...new Set([...annotated, ...tagger.types.filter((type) => annotated.includes(rename(type)))]),
  ];
  const renamed = (spans: readonly Span[]) =>
    spans.map((span) => ({ ...span, type: rename(span.type) }));

  function find(sentences: Sentence[]): Span[][] {
    if (!confidences && minConfidence === undefined) return predict(tagger, sentences, trusted);
    // The threshold applies to a confidence as it is written, so every format has the same entities.
    return predictWithConfidence(tagger, sentences, trusted).map((spans) =>
      spans.map((span) => ({ ...span, confidence: +span.confidence.toPrecision(4) }))
        .filter(({ confidence }) => confidence >= (minConfidence ?? 0))
    );
  }

  return (read) => {
    const sentences = read.map((sentence) => ({ ...sentence, spans: renamed(sentence.spans) }));
    return find(sentences).map(renamed).map((spans, s) => {
      if (!types) return spans;
      const marked = new Set(sentences[s].spans.map(({ start }) => start));
      return spans.filter(({ start, type }) => marked.has(start) || types.includes(type));
    });
  };
}
