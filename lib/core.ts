/**
 * The portable core, for any JavaScript runtime with WebAssembly SIMD. It takes and gives bytes,
 * and touches no file.
 *
 * Train on two corpora that each mark one type, and keep the model as bytes:
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as ner from "partial-ner/core";
 *
 * const { train, devel } = ner.toyDataset({ train: 400, devel: 50 }), types = ["protein", "DNA"];
 * const { tagger, best } = await ner.fitTagger({
 *   corpora: ner.splitByType(train, types, 1),
 *   devel: [ner.typedCorpus(devel, types)],
 *   recipe: ner.resolveRecipe("fast", { sentences: train.length, epochs: 3 }),
 * });
 * assert.ok(best.devel.micro.f1 > 50);
 *
 * const loaded = ner.decodeModel(ner.encodeModel(tagger)).tagger, text = "Zab1 binds the p53 gene.";
 * assert.deepEqual(ner.tagText(loaded, text), ner.tagText(tagger, text));
 * ```
 *
 * @module
 */
export { UserError } from "./base/errors.ts";
export { type Random, seededRandom } from "./base/random.ts";

// Sentences and corpora
export { countEntities, keepTypes, typedCorpus } from "./corpus/sentence.ts";
export type { Corpus, Recalls, Sentence, Span, TypeSet } from "./corpus/sentence.ts";
export { type Scheme, spansToTags, tagsToSpans } from "./corpus/schemes.ts";
export { confusableTypes, type Level, type Subtypes } from "./corpus/subtypes.ts";
export { splitByType } from "./corpus/splits.ts";
export { keepMentions } from "./corpus/thinning.ts";
export type { Dataset } from "./corpus/parts.ts";
export { toyDataset, type ToyOptions } from "./corpus/toy.ts";

// Labels, lattices and masks
export { iobesLabels, mayEnd, OUTSIDE, pathOf, plainLabels, tagsOf } from "./crf/labels.ts";
export type { LabelPair, Labels, Path } from "./crf/labels.ts";
export { buildLattice, type Lattice, logPotential, logScore } from "./crf/lattice.ts";
export { buildMask, isAllowed, type LabelMask, partialMask, pathMask } from "./crf/masks.ts";
export { enumeratePaths } from "./crf/enumeration.ts";
export { countPaths, logPartition, marginalLoss, marginals, viterbi } from "./crf/inference.ts";
export { type LabelFactors, weighLattice } from "./crf/factors.ts";

// Zhi et al.'s theorem, and Ning et al.'s information
export {
  bestInsideAndOutside,
  partialError,
  sentenceError,
  theoremBounds,
} from "./theory/errors.ts";
export {
  allEqual,
  assignment,
  BIO,
  chain,
  comparisons,
  independent,
  tagging,
} from "./theory/structures.ts";
export type { KnownLabels, Structure } from "./theory/structures.ts";
export { exactInformation, sampleInformation, theoremSides } from "./theory/information.ts";
export type { World } from "./theory/information.ts";
export { completeBits, pathDistribution, tokenwiseBits, typewiseBits } from "./theory/bits.ts";
export type { PathDistribution } from "./theory/bits.ts";

// The parts that a program may replace: the method, the loss and the encoder
export { buildExamples } from "./crf/methods/examples.ts";
export { entityRatioOf } from "./crf/methods/estimate.ts";
export { incomplete } from "./crf/methods/incomplete.ts";
export { recallOfEach } from "./crf/methods/recall.ts";
export { goldPath, spanPath } from "./crf/methods/method.ts";
export type { Annotation, Example, Method, Proposals } from "./crf/methods/method.ts";
export { type MethodName, METHODS } from "./crf/methods/mod.ts";
export { bestPathLikelihood, marginalLikelihood } from "./crf/methods/loss.ts";
export type { Loss, ScoredBatch } from "./crf/methods/loss.ts";
export { biLstmEncoder } from "./tagger/encoder.ts";
export type { CreateEncoder, Encoder, EncoderParts } from "./tagger/encoder.ts";
export type { Features } from "./features/features.ts";
export type { Batch, Tokens } from "./tagger/batch.ts";
export type { Noise } from "./ops/noise.ts";
export type { BatchMasks, Ops } from "./ops/ops.ts";
export { tf } from "./ops/tf.ts";

// Taggers and models
export { type Architecture, PAPER_ARCHITECTURE } from "./tagger/architecture.ts";
export { buildVocabulary, type Vocabulary } from "./tagger/vocabulary.ts";
export type { Guideline } from "./tagger/guidelines.ts";
export { createTagger, disposeTagger, type Tagger, type TaggerOptions } from "./tagger/tagger.ts";
export { asCorpus, atLevel } from "./tagger/views.ts";
export { tagWithLattices } from "./tagger/tagging.ts";
export { completeSentences, tag, tagText, tagTokens } from "./tagger/entities.ts";
export type { TaggedSentence, TextEntity } from "./tagger/entities.ts";
export type { ScoredSpan } from "./tagger/tagging.ts";
export { decodeModel, encodeModel } from "./tagger/model_format.ts";
export type { LoadOptions, Model, SaveOptions } from "./tagger/model_format.ts";

// Word vectors
export { decodeVectors } from "./vectors/format.ts";
export { enrichVectors } from "./vectors/enrich.ts";
export type { Enrichment, RichVectors, Subwords } from "./vectors/enrich.ts";
export { nearestWords, type WordVectors } from "./vectors/word_vectors.ts";

// Training
export { type Recipe, type RecipeName, RECIPES } from "./training/recipes.ts";
export { type Circumstances, resolveRecipe } from "./training/schedule.ts";
export { type Fit, fitTagger } from "./training/fit.ts";
export type { FitOptions } from "./training/fit_options.ts";
export type { LoopOptions } from "./training/loop.ts";
export type { CheckpointSlot, CheckpointStore } from "./training/checkpoint.ts";
export { tuneEntityBias } from "./training/assess.ts";
export { holdOut } from "./training/hold_out.ts";
export { assess } from "./training/assess.ts";
export type { Assessment, EpochReport } from "./training/reports.ts";

// Scoring
export { type Counts, type Score, scoreEntities, scoreSentences } from "./scoring/f1.ts";
export { countBySentence, pairedBootstrap } from "./scoring/bootstrap.ts";
export type { BootstrapOptions, Interval, SentenceCounts } from "./scoring/bootstrap.ts";
