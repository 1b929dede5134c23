/** The front page's experiment: Concat and Partial, on two toy corpora that each mark one type. */
import type { Sentence } from "../../../corpus/sentence.ts";
import { buildExamples } from "../../../crf/methods/examples.ts";
import { METHODS } from "../../../crf/methods/mod.ts";
import { type Score, scoreEntities } from "../../../scoring/f1.ts";
import { createTagger, disposeTagger, readWeights, writeWeights } from "../../../tagger/tagger.ts";
import { bestSpans } from "../../../tagger/tagging.ts";
import { buildVocabulary } from "../../../tagger/vocabulary.ts";
import { trainEpoch } from "../../../training/loop.ts";
import { startOptimiser } from "../../../training/optimiser.ts";
import { TOY_RECIPE } from "../../../lessons/toy_training.ts";
import { demoData, EPOCHS, EPOCHS_ALONE, TYPES } from "./corpora.ts";

/** How one method's tagger does on the held-out sentences. */
export interface MethodScores {
  method: "Concat" | "Partial";
  scores: Record<typeof TYPES[number], Score>;
  /** The sentences that the page shows, as this tagger tags them. */
  shown: Sentence[];
}

/** Trains a tagger by each method, and yields their scores after each epoch. */
export function* trainBothMethods(seed: number): Generator<MethodScores[]> {
  const { corpora, heldOut, shown } = demoData();
  const recipe = TOY_RECIPE;
  const vocabulary = buildVocabulary(corpora.flatMap(({ sentences }) => sentences));
  const learners = (["Concat", "Partial"] as const).map((method) => {
    const tagger = createTagger({ types: TYPES, vocabulary, ...recipe, seed });
    const rule = method === "Concat" ? METHODS.concat : METHODS.partial;
    // While there is one corpus there is no other type to allow for, and the methods are the same.
    const alone = buildExamples(METHODS.concat, tagger.labels, corpora.slice(0, 1));
    const both = buildExamples(rule, tagger.labels, corpora);
    return { method, tagger, optimiser: startOptimiser(tagger.network), alone, both };
  });
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    yield learners.map(({ method, tagger, optimiser, alone, both }) => {
      trainEpoch(tagger, optimiser, epoch < EPOCHS_ALONE ? alone : both, epoch, { recipe, seed });
      const current = readWeights(tagger.network);
      writeWeights(tagger.network, optimiser.average);
      const found = bestSpans(tagger, heldOut.map(({ tokens }) => tokens));
      writeWeights(tagger.network, current);
      const { types } = scoreEntities(heldOut.map(({ spans }) => spans), found, TYPES);
      return {
        method,
        scores: { protein: types.protein, DNA: types.DNA },
        shown: shown.map((s) => ({ tokens: heldOut[s].tokens, spans: found[s] })),
      };
    });
  }
  for (const { tagger } of learners) disposeTagger(tagger);
}
