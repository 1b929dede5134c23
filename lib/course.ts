/**
 * What lessons import: the library, with figures, exercises, the papers' numbers and stored runs.
 * Give each export a doc comment where it is defined, since that is what Shift-Tab shows.
 *
 * @module
 */
export * from "./mod.ts";

// Arithmetic and chance
export { formatNumber, mean, range, sum } from "./display/numbers.ts";
export { type Random, seededRandom } from "./base/random.ts";

// Sentences and corpora
export { type Corpus, countTokens, keepTypes, typedCorpus } from "./corpus/sentence.ts";
export { spansToTags, tagsToSpans } from "./corpus/schemes.ts";
export { splitByType } from "./corpus/splits.ts";
export { jnlpbaOrToy } from "./course/corpus.ts";

// Labels, lattices and masks
export { iobesLabels, mayEnd, OUTSIDE, pathOf, plainLabels, tagsOf } from "./lattice/labels.ts";
export type { Labels, Path } from "./lattice/labels.ts";
export { buildLattice, type Lattice, logPotential, logScore } from "./lattice/lattice.ts";
export { buildMask, isAllowed, type LabelMask, partialMask, pathMask } from "./lattice/masks.ts";

// Inference
export { enumeratePaths } from "./lattice/enumeration.ts";
export { countPaths, logPartition, marginals, viterbi } from "./lattice/inference.ts";
export { marginalLoss, marginalLossGradient } from "./lattice/inference.ts";

// Training and scoring
export { goldPath } from "./training/methods.ts";
export { scoreEntities } from "./scoring/f1.ts";

// Zhi et al.'s theorem
export { bestInsideAndOutside, partialError, sentenceError } from "./theory/errors.ts";
export { theoremBounds } from "./theory/errors.ts";

// Ning et al.'s information
export { allEqual, assignment, BIO, chain, comparisons } from "./theory/structures.ts";
export { independent, type KnownLabels, tagging } from "./theory/structures.ts";
export { exactInformation, sampleInformation, theoremSides } from "./theory/information.ts";
export { pathDistribution, tokenwiseBits } from "./theory/bits.ts";

// The papers' numbers, and stored runs
export { PAPER_TABLE1, paperF1 } from "./runs/table2/published.ts";

// Text and tables
export { highlight, maskGrid } from "./display/sentences.ts";
export { DataFrame, Series, table } from "./display/tables.ts";
export { markdown, note } from "./display/notes.ts";
export { escapeText, markup } from "./display/markup.ts";
export { show } from "./display/output.ts";

// Charts of anything
export { plotBars, plotLines, plotPoints, rowsOf } from "./display/plots.ts";
export { barChart, heatmap, histogram, lineChart, scatterChart } from "./display/charts.ts";
export { type Figure, figure } from "./display/figure.ts";
export { slider } from "./display/slider.ts";
export { GREY, INK, methodColour, PALETTE, typeColour } from "./display/colours.ts";

// Figures of one subject
export { latticeFigure } from "./display/lattices.ts";
export { recurrenceFigure } from "./display/recurrence.ts";

// Progress
export { progress, progressBar } from "./display/progress.ts";
export { liveFigure } from "./display/live.ts";

// Checks and exercises
export { agree, claim } from "./display/comparison.ts";
export { check, todo } from "./display/exercises.ts";
