/** Scoring a file of predictions against a gold file. */
import { UserError } from "../base/errors.ts";
import type { AnnotatedFile } from "../formats/read.ts";
import { type Scheme, strictSpans } from "../corpus/schemes.ts";
import { judgeable, type Span, type TypeSet, UNANNOTATED } from "../corpus/sentence.ts";
import { checkLevel, type Level, namerAt, type Subtypes } from "../corpus/subtypes.ts";
import { listed } from "../base/text.ts";
import { extentKey, extentsBySentence, inCharacters } from "../text/passage.ts";
import { align, type FileText } from "./align.ts";
import type { PredictedSpan } from "./calibration.ts";
import { scoreEntities } from "./f1.ts";

export const MODES = ["conlleval", "strict"] as const;

export interface EvaluationOptions {
  mode: typeof MODES[number];
  /** The types that the gold file annotates. By default, every type in either file is scored. */
  types?: TypeSet;
  /** The scheme that strict mode holds the predictions to. */
  scheme?: Scheme;
  subtypes?: Subtypes;
  /** Both files are scored at this level. By default a prediction is, at that of the gold types. */
  level?: Level;
}

/** The entities that were scored, as spans of the gold file's text: a list for each sentence. */
export interface Entities {
  readonly text: FileText;
  readonly gold: readonly Span[][];
  readonly predicted: readonly PredictedSpan[][];
}

export interface Evaluation extends ReturnType<typeof scoreEntities> {
  /** The name of the file of predictions. */
  name: string;
  mode: EvaluationOptions["mode"];
  scheme?: Scheme;
  entities: Entities;
  /** The types that the gold file marks, if it was not said which it annotates. */
  goldTypes?: TypeSet;
  warnings: string[];
}

/** Each sentence's entities, with any confidences. With a scheme, only those that keep to it. */
function spansOf({ passages }: AnnotatedFile, scheme?: Scheme): PredictedSpan[][] {
  return passages.flatMap(({ sentences, original, confidences }) => {
    const extents = original && confidences && extentsBySentence(sentences, original);
    return sentences.map(({ tags, spans }, s) => {
      const entities = (scheme && tags ? strictSpans(tags, scheme, spans) : spans)
        .filter(({ type }) => type !== UNANNOTATED);
      if (!extents) return entities;
      return entities.map((span) => (
        { ...span, confidence: confidences.get(extentKey(inCharacters(span, extents[s]))) }
      ));
    });
  });
}

const typesOf = (spans: Span[][]) => new Set(spans.flat().map(({ type }) => type));

/**
 * The gold file's scheme, unless the predictions are better formed in their own, as IOB2 output is
 * beside IOBES gold. IOB1 is never assumed, since it would excuse every `I-X I-X`.
 */
function schemeOfPredictions(predicted: AnnotatedFile, ofGold: Scheme): Scheme {
  const own = predicted.scheme;
  const sound = (scheme: Scheme) => spansOf(predicted, scheme).flat().length;
  return own !== "iob1" && own !== ofGold && sound(own) > sound(ofGold) ? own : ofGold;
}

/** Gold tags must keep to their scheme; predicted ones need not. */
export function evaluate(
  gold: AnnotatedFile,
  predicted: AnnotatedFile,
  options: EvaluationOptions,
): Evaluation {
  const { text, place } = align(gold, predicted);
  const { mode, subtypes = {}, level } = options;
  const strict = mode === "strict";
  const scheme = strict ? options.scheme ?? schemeOfPredictions(predicted, gold.scheme) : undefined;
  const marked = spansOf(gold);
  if (level) checkLevel(subtypes, level);
  const nameOf = namerAt(subtypes, level ?? [...typesOf(marked)]);
  const named = (spans: Span[][]) =>
    spans.map((list) => list.map((span) => ({ ...span, type: nameOf(span.type) })));
  const wanted = named(marked);
  const found = named(spansOf(predicted, scheme));
  const lenient = strict ? named(spansOf(predicted)) : found;
  const inGold = typesOf(wanted);
  const present = inGold.union(typesOf(lenient));
  const types = [...new Set(options.types ?? [...present].sort())];
  const absent = types.filter((type) => !present.has(type));
  if (absent.length === types.length && present.size > 0) {
    throw new UserError(
      `Cannot score ${listed(absent)}: the files' types are ${listed([...present].sort())}`,
    );
  }
  const scored = (spans: Span[][]) =>
    spans.map((list) => list.filter(({ type }) => types.includes(type)));
  const runs = gold.rows.map(({ spans }) => spans.filter(({ type }) => type === UNANNOTATED));
  const unannotated = runs.some(({ length }) => length > 0) ? place(gold, runs) : [];
  const judged = place(predicted, scored(found))
    .map((spans, s) => judgeable({ unannotated: unannotated[s] }, spans));
  const entities = { text, gold: place(gold, scored(wanted)), predicted: judged };
  const scores = scoreEntities(entities.gold, entities.predicted, types);

  const written = scored(lenient).flat().length;
  const sound = scored(found).flat().length;
  const illFormed = written - sound;
  const unscored = sound - scores.micro.predicted;
  const warnings = [
    written === 0 &&
    `nothing was predicted: ${predicted.name} has no entity to score, so every score is 0`,
    illFormed > 0 &&
    `strict mode left out the predicted entities that break ${scheme?.toUpperCase()} ` +
      `(${illFormed} of ${written}); if they are in another scheme, name it with --scheme`,
    unscored > 0 && `${unscored} predictions lie where ${gold.name} has "?", and are not scored`,
    absent.length > 0 && `neither file has ${listed(absent)}`,
  ].filter((warning) => warning !== false);
  const goldTypes = options.types ? undefined : [...inGold].sort();
  return { name: predicted.name, mode, scheme, ...scores, entities, goldTypes, warnings };
}
