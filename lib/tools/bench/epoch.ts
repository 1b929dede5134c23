/** The process that the benchmark times: one epoch of the 5-split Partial, then tagging the test set. */
import { type DatasetName, loadDataset } from "../../datasets/datasets.ts";
import { countTokens } from "../../corpus/sentence.ts";
import { splitByType } from "../../corpus/splits.ts";
import { buildExamples } from "../../crf/methods/examples.ts";
import { METHODS } from "../../crf/methods/mod.ts";
import { createTagger } from "../../tagger/tagger.ts";
import { tag, tagTokens } from "../../tagger/entities.ts";
import { buildVocabulary } from "../../tagger/vocabulary.ts";
import { trainEpoch } from "../../training/loop.ts";
import { startOptimiser } from "../../training/optimiser.ts";
import { RECIPES } from "../../training/recipes.ts";

/** Tokens a second. */
export interface Speed {
  trained: number;
  tagged: number;
  /** Tagging with a confidence for each entity, where that is measured. */
  scored?: number;
}

function secondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** It runs in a browser too. */
export async function timeEpoch(corpus: DatasetName): Promise<Speed> {
  const { types, train, test } = await loadDataset(corpus);
  const tagger = createTagger({ types, vocabulary: buildVocabulary(train) });
  const examples = buildExamples(METHODS.partial, tagger.labels, splitByType(train, types, 1));
  const training = secondsOf(() =>
    trainEpoch(tagger, startOptimiser(tagger.network), examples, 0, { recipe: RECIPES.fast })
  );

  // The peer, too, has tagged the test set once before it is timed.
  const sentences = test.map(({ tokens }) => tokens);
  tag(tagger, sentences);
  const tagging = secondsOf(() => tag(tagger, sentences));
  tagTokens(tagger, sentences);
  const scoring = secondsOf(() => tagTokens(tagger, sentences));
  return {
    trained: countTokens(train) / training,
    tagged: countTokens(test) / tagging,
    scored: countTokens(test) / scoring,
  };
}

if (import.meta.main) console.log(JSON.stringify(await timeEpoch(Deno.args[0] as DatasetName)));
