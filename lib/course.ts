/**
 * What lessons import: the library, with figures, exercises, the papers' numbers and stored runs.
 * Give each export a doc comment where it is defined, since that is what Shift-Tab shows.
 *
 * @module
 */
export * from "./mod.ts";

// Arithmetic
export { mean, range, sum } from "./base/numbers.ts";
export { formatNumber, logSumExp, tally } from "./lessons/output/numbers.ts";

// Corpora
export { damagedCopy, jnlpbaOrToy, type LessonCorpus } from "./lessons/corpus.ts";

// The papers' numbers, and stored runs
export { PAPER_TABLE1, paperF1 } from "./experiments/table2/tables.ts";
export { storedGuidelines, storedMissing, storedRecords } from "./lessons/results/stored.ts";
export type { Table2Record } from "./experiments/table2/record.ts";
export {
  type RunFilter,
  storedFindings,
  storedGap,
  storedRun,
  storedRuns,
} from "./lessons/results/runs.ts";
export { integrationGaps, storedIntegration, whereFound } from "./lessons/results/integration.ts";
export { storedOutcomes, storedTasks } from "./lessons/results/espa.ts";
export { integrationRows } from "./experiments/integration.ts";
export { claimRows, type Finding } from "./experiments/claims.ts";
export {
  detectableGap,
  type Gap,
  judgeGap,
  oneRunNoise,
  type Region,
  widen,
} from "./scoring/verdict.ts";
export { headlineFigure } from "./lessons/results/headline.ts";
export { asTable2, cellByCell, yourTables } from "./lessons/results/table2.ts";
export { findingsList, forensicsReport, verdictChart } from "./lessons/results/findings.ts";
export { intervalChart, type IntervalRow } from "./lessons/figures/intervals.ts";
export { formatGap, JNLPBA_TEST_DOCUMENTS } from "./experiments/gaps.ts";
export { type Estimate, estimate } from "./scoring/bootstrap.ts";

// Runs of the reader's own
export { compare, type Study } from "./lessons/study/compare.ts";
export type { Arm, CompareOptions, DealFolds } from "./lessons/study/options.ts";
export type { StudyGap, StudyRow } from "./experiments/study.ts";
export { trainMethod } from "./lessons/study/train_method.ts";

// Ning et al.'s experiment
export {
  annotate,
  type Labelling,
  type PartialLabelling,
  type Question,
  UNKNOWN,
} from "./espa/annotation.ts";
export {
  atMostOnce,
  type Constraint,
  RELATIONS,
  type Term,
  transitivity,
} from "./espa/constraints.ts";
export { keepKnown, type Scores } from "./espa/scores.ts";
export { type Problem, solveIlps } from "./espa/ilp.ts";
export { perceptronLearner, type TaskShape } from "./espa/perceptron.ts";
export { countTest, type Task, type TaskName } from "./espa/task.ts";
export { simulate, type SimulationSettings } from "./espa/simulation.ts";
export { loadTask } from "./espa/corpora.ts";
export { toyEvents } from "./lessons/toy_events.ts";
export { formatGain, PUBLISHED_GAINS } from "./experiments/espa.ts";
export {
  type BudgetCurveOptions,
  budgetCurves,
  eventTriangles,
  poolFigure,
} from "./lessons/figures/budgets.ts";

// Choosing what to annotate
export { randomQuestions, SimulatedAnnotator } from "./active/annotator.ts";
export { openQuestions, questionsAbout } from "./active/bits.ts";
export { chooseQuestions } from "./active/choose.ts";
export { storedActive, storedChoices } from "./lessons/results/active.ts";

// A reader's own corpora
export { type NamedCorpus, readCorpus } from "./training/sources.ts";
export { countMatches, scoreCounts, sumCounts } from "./scoring/f1.ts";
export { unpackSpans } from "./experiments/table2/record.ts";
export { epochBar, modelPath, supervisionTable, testScores } from "./lessons/own_corpora.ts";

// Text and tables
export { highlight, maskGrid, type MaskGridOptions } from "./lessons/output/sentences.ts";
export { DataFrame, type Rows, rowsOf, table, type TableOptions } from "./lessons/output/tables.ts";
export { markdown, note, type Tone } from "./lessons/output/notes.ts";
export { show } from "./lessons/output/output.ts";

// Charts of anything
export { plotBars, plotLines, type PlotOptions, plotPoints } from "./lessons/figures/plots.ts";
export { histogram, type HistogramOptions } from "./lessons/figures/histogram.ts";
export type { Named } from "./lessons/figures/chart.ts";
export type { Description } from "./lessons/figures/description.ts";
export {
  type Figure,
  figure,
  type FigureLayout,
  type FigureSpec,
  type Frame,
  type Trace,
} from "./lessons/figures/figure.ts";
export { slider, type SliderOptions } from "./lessons/figures/slider.ts";
export { GREY, methodColour } from "./lessons/output/colours.ts";

// Figures of one subject
export { latticeFigure, type LatticeOptions } from "./lessons/figures/lattices.ts";
export { recurrenceFigure, type RecurrenceOptions } from "./lessons/figures/recurrence.ts";
export { filingGrid, mistakesFigure } from "./lessons/figures/theorem.ts";
export { survivorsFigure } from "./lessons/figures/survivors.ts";

// Real taggers, taken apart
export { TOY_RECIPE, trainOnToy } from "./lessons/toy_training.ts";
export { type FiveSplitRun, fiveSplitRuns, foldAnnotations } from "./lessons/results/five_split.ts";
export { countOnJnlpba } from "./lessons/counts.ts";
export { storedBridge } from "./lessons/results/bridge.ts";
export { computeGradients } from "./training/step.ts";
export { tokenise } from "./text/segment.ts";
export { breakEvenPrice, type Effort } from "./theory/costs.ts";
export { lstmFigure, networkFigure } from "./lessons/figures/network.ts";
export { type Captions, tokenGrid, typeGrid } from "./lessons/figures/grids.ts";
export { beliefBars, beliefHistogram } from "./lessons/figures/beliefs.ts";
export { boundsBand, boundsWedge, type ErrorBounds } from "./lessons/figures/bounds.ts";

// Progress
export { progress, progressBar } from "./lessons/output/progress.ts";
export { liveFigure } from "./lessons/figures/live.ts";

// Checks and exercises
export { agree, claim } from "./lessons/output/comparison.ts";
export { check, todo } from "./lessons/exercises.ts";

// The other types that these functions take
export type { IntegrationRecord } from "./experiments/integration.ts";
export type { Table2Method } from "./experiments/table2/data.ts";
export type { DatasetName } from "./datasets/datasets.ts";
export type { Part } from "./corpus/parts.ts";
export type { FetchOptions } from "./datasets/fetch.ts";
export type { Markup, Text } from "./lessons/output/markup.ts";
export type { Exercise } from "./lessons/exercises/exercise.ts";
export type { DownloadOptions } from "./datasets/download.ts";
export type { CorpusFile, PublicCorpus } from "./datasets/manifest.ts";
