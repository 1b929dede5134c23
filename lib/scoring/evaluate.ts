/** Scoring a file of predictions against a gold file. */
import { UserError } from "../base/errors.ts";
import { goldSentences, requireSentences } from "../corpus/conll.ts";
import type { AnnotatedFile } from "../corpus/read.ts";
import { detectScheme, type Scheme, strictSpans, tagsToSpans } from "../corpus/schemes.ts";
import type { Span, TypeSet } from "../corpus/sentence.ts";
import { quoted } from "../corpus/text.ts";
import { characterSpans, comparesCharacters, requireAligned } from "./align.ts";
import { scoreEntities } from "./f1.ts";

export const MODES = ["conlleval", "strict"] as const;

export interface EvaluationOptions {
  mode: typeof MODES[number];
  /** By default, every type in either file. */
  types?: TypeSet;
  /** The scheme that strict mode holds the predictions to. */
  scheme?: Scheme;
}

export interface Evaluation extends ReturnType<typeof scoreEntities> {
  mode: EvaluationOptions["mode"];
  scheme?: Scheme;
  warnings: string[];
}

/** Leniently, or strictly if there is a scheme. */
const spansOf = ({ rows }: AnnotatedFile, scheme?: Scheme) =>
  rows.map(({ tags }) => scheme ? strictSpans(tags, scheme) : tagsToSpans(tags));

const typesOf = (spans: Span[][]) => new Set(spans.flat().map(({ type }) => type));
const listed = (types: TypeSet) => types.map(quoted).join(", ");

/**
 * The gold file's scheme, unless the predictions are better formed in their own, as IOB2 output is
 * beside IOBES gold. IOB1 is never assumed, since it would excuse every `I-X I-X`.
 */
function schemeOfPredictions(predicted: AnnotatedFile, ofGold: Scheme): Scheme {
  const own = detectScheme(predicted.rows.map(({ tags }) => tags));
  const sound = (scheme: Scheme) => spansOf(predicted, scheme).flat().length;
  return own !== "iob1" && own !== ofGold && sound(own) > sound(ofGold) ? own : ofGold;
}

/** Gold tags must keep to their scheme; predicted ones need not. */
export function evaluate(
  gold: AnnotatedFile,
  predicted: AnnotatedFile,
  options: EvaluationOptions,
): Evaluation {
  const goldScheme = goldSentences(gold.rows, gold.name).scheme;
  requireSentences(predicted.name, predicted.rows.length);
  requireAligned(gold, predicted);

  const { mode } = options, strict = mode === "strict";
  const scheme = strict ? options.scheme ?? schemeOfPredictions(predicted, goldScheme) : undefined;
  const wanted = spansOf(gold, strict ? goldScheme : undefined), found = spansOf(predicted, scheme);
  const lenient = strict ? spansOf(predicted) : found;
  const inGold = typesOf(wanted), present = inGold.union(typesOf(lenient));
  const types = [...new Set(options.types ?? [...present].sort())];
  const absent = types.filter((type) => !present.has(type));
  if (absent.length === types.length && present.size > 0) {
    throw new UserError(
      `Cannot score ${listed(absent)}: the files' types are ${listed([...present].sort())}`,
    );
  }
  const scores = comparesCharacters(gold, predicted)
    ? scoreEntities([characterSpans(gold, wanted)], [characterSpans(predicted, found)], types)
    : scoreEntities(wanted, found, types);

  const written = lenient.flat().filter(({ type }) => types.includes(type)).length;
  const illFormed = written - scores.micro.predicted;
  const unjudged = options.types ? [] : types.filter((type) => !inGold.has(type));
  const warnings = [
    written === 0 &&
    `nothing was predicted: ${predicted.name} has no entity to score, so every score is 0`,
    illFormed > 0 &&
    `strict mode left out the predicted entities that break ${scheme?.toUpperCase()} ` +
      `(${illFormed} of ${written}); if they are in another scheme, name it with --scheme`,
    absent.length > 0 && `neither file has ${listed(absent)}`,
    unjudged.length > 0 &&
    `${gold.name} has no ${listed(unjudged)}, so those predictions count as wrong; ` +
      "if it was not annotated for them, choose the types with --types",
  ].filter((warning) => warning !== false);
  return { mode, scheme, ...scores, warnings };
}
