/** Trains a few steps through every kernel, and prints a hash of every bit that came out. */
import { sha256 } from "../../lib/base/hash.ts";
import { splitByType } from "../../lib/corpus/splits.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { buildExamples } from "../../lib/crf/methods/examples.ts";
import { METHODS } from "../../lib/crf/methods/mod.ts";
import { createTagger, readWeights } from "../../lib/tagger/tagger.ts";
import { bestSpans } from "../../lib/tagger/tagging.ts";
import { buildVocabulary } from "../../lib/tagger/vocabulary.ts";
import { trainEpoch } from "../../lib/training/loop.ts";
import { startOptimiser } from "../../lib/training/optimiser.ts";
import { RECIPES } from "../../lib/training/recipes.ts";

const { types, train } = toyDataset({ train: 40, devel: 1, test: 1 });
const tagger = createTagger({ types, vocabulary: buildVocabulary(train) });
const examples = buildExamples(METHODS.partial, tagger.labels, splitByType(train, types, 1));
const optimiser = startOptimiser(tagger.network);
const spans = bestSpans(tagger, train.map(({ tokens }) => tokens));
const losses = [RECIPES.fast, RECIPES.paper]
  .map((recipe, epoch) => trainEpoch(tagger, optimiser, examples, epoch, { recipe }));
const weights = [...readWeights(tagger.network).values(), ...optimiser.average.values()]
  .map(({ buffer }) => sha256(new Uint8Array(buffer)));
console.log(sha256(JSON.stringify([spans, losses, weights])));
