/** Scoring a tagger on corpora, and tuning its bias by that score. */
import { mean } from "../base/numbers.ts";
import { opens } from "../corpus/schemes.ts";
import { type Corpus, judgeable, keepTypes, type Span } from "../corpus/sentence.ts";
import { namerAt } from "../corpus/subtypes.ts";
import type { Path } from "../crf/labels.ts";
import type { Lattice } from "../crf/lattice.ts";
import { goldPath } from "../crf/methods/method.ts";
import { tf } from "../ops/tf.ts";
import { scoreEntities } from "../scoring/f1.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { tagWithLattices } from "../tagger/tagging.ts";
import { partialError, sentenceError } from "../theory/errors.ts";
import type { Assessment } from "./reports.ts";

/**
 * Equation 3, as a function from a set of types to 0 or 1. If the `best` path has no tie, comparing
 * its labels with the gold ones gives the same answer at far less cost.
 */
function errorByTypes(
  lattice: Lattice,
  best: Path,
  gold: Path,
): (types: readonly string[]) => number {
  if (sentenceError(lattice, best) === 1) return (types) => partialError(lattice, gold, types);
  const { typeOf } = lattice.labels;
  const confused = best.flatMap((y, t) => y === gold[t] ? [] : [typeOf[y], typeOf[gold[t]]]);
  return (types) => types.some((type) => confused.includes(type)) ? 1 : 0;
}

/**
 * Entity scores and sentence error rates. Each corpus judges only the types that it annotates, at
 * their level and by its own guideline. `gold` and `predicted` hold the entities of those types,
 * sentence by sentence.
 */
export function assess(
  tagger: Tagger,
  corpora: readonly Corpus[],
  { errorRates: withErrorRates = true }: { errorRates?: boolean } = {},
): { assessment: Assessment; gold: (readonly Span[])[]; predicted: Span[][] } {
  const gold: (readonly Span[])[] = [];
  const predicted: Span[][] = [];
  const errors: number[] = [];
  const partialErrors = new Map<string, number[]>();
  const types = new Set(tagger.types);
  for (const corpus of corpora) {
    const view = {
      ...tagger,
      level: corpus.types,
      guideline: corpus.guideline ?? tagger.guideline,
    };
    const named = new Set(tagger.types.map(namerAt(tagger.subtypes ?? {}, view.level)));
    const judged = [...named].filter((type) => corpus.types.includes(type));
    const isFine = judged.every((type) => tagger.types.includes(type));
    for (const type of judged) types.add(type);
    const tagged = tagWithLattices(view, corpus.sentences.map(({ tokens }) => tokens));
    let s = 0;
    for (const { spans, lattice, path: best } of tagged) {
      const sentence = keepTypes(corpus.sentences[s++], judged);
      gold.push(sentence.spans);
      predicted.push(judgeable(sentence, spans).filter(({ type }) => judged.includes(type)));
      if (!withErrorRates || !isFine || sentence.unannotated) continue;
      const path = goldPath(tagger.labels, sentence);
      const errorOn = errorByTypes(lattice, best, path);
      if (judged.length === tagger.types.length) errors.push(errorOn(judged));
      for (const type of judged) {
        if (!partialErrors.has(type)) partialErrors.set(type, []);
        partialErrors.get(type)!.push(errorOn([type]));
      }
    }
  }
  const errorRates = {
    all: errors.length > 0 ? mean(errors) : null,
    types: Object.fromEntries([...partialErrors].map(([type, each]) => [type, mean(each)])),
  };
  return {
    assessment: { ...scoreEntities(gold, predicted, [...types]), errorRates },
    gold,
    predicted,
  };
}

interface TunedBias {
  readonly bias: number;
  readonly devel: Assessment;
}

/** From −3 to 6 by halves, the smallest first, so that a tie changes least. */
const BIASES = Array.from({ length: 19 }, (_, i) => i / 2 - 3).sort((a, b) => a * a - b * b);

/**
 * The simplest answer to missing entities. Adds one number to the log potential of every step that
 * starts an entity: the one with the best F1 on `devel`, which must be fully marked. Changes the
 * tagger.
 */
export function tuneEntityBias(tagger: Tagger, devel: readonly Corpus[]): TunedBias {
  const { labels: { names, pairs }, network } = tagger;
  const variable = network.variables.get("crf.bias")!;
  const trained = Float32Array.from(variable.dataSync());
  function setBias(bias: number): void {
    const values = trained.map((value, p) => opens(names[pairs[p].to]) ? value + bias : value);
    tf.tidy(() => variable.assign(tf.tensor1d(values)));
  }
  const tried = BIASES.map((bias) => {
    setBias(bias);
    return { bias, devel: assess(tagger, devel, { errorRates: false }).assessment };
  });
  const best = tried.reduce((best, next) =>
    next.devel.micro.f1 > best.devel.micro.f1 ? next : best
  );
  setBias(best.bias);
  return best;
}
