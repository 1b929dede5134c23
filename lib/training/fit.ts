import { allTypes, type Corpus } from "../corpus/sentence.ts";
import { createTagger, type Tagger, type TaggerOptions } from "../tagger/tagger.ts";
import { buildVocabulary } from "../tagger/vocabulary.ts";
import { type LoopOptions, train } from "./loop.ts";
import { buildExamples, type Method, type Proposals } from "./methods.ts";
import { bestEpoch, type EpochReport } from "./reports.ts";

export interface FitOptions
  extends LoopOptions, Pick<TaggerOptions, "vectors" | "ops" | "extraLayer"> {
  corpora: readonly Corpus[];
  method: Method;
  /** What the teachers found, for the two Propagate methods. */
  proposals?: Proposals;
}

export interface Fit {
  /** As it was at the kept epoch. */
  readonly tagger: Tagger;
  readonly history: EpochReport[];
  readonly kept: EpochReport;
}

/** From corpora to one trained tagger of all their types. */
export async function fitTagger(options: FitOptions): Promise<Fit> {
  const { corpora, method, proposals, recipe, vectors } = options;
  if (method.startsWith("propagate") && !proposals) {
    throw new RangeError(`Expected the teachers' proposals for the ${method} method`);
  }
  const tagger = createTagger({
    ...options,
    types: allTypes(corpora),
    vocabulary: buildVocabulary(corpora.flatMap(({ sentences }) => sentences), vectors?.words),
    architecture: recipe.architecture,
  });
  const examples = buildExamples(method, tagger.labels, corpora, proposals);
  const history = await train(tagger, examples, options);
  return { tagger, history, kept: bestEpoch(history) };
}
