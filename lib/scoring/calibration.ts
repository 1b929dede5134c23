/** Whether confidences can be believed: of the entities predicted at 0.9, are nine in ten correct? */
import { mean, range, sum } from "../base/numbers.ts";
import type { Span } from "../corpus/sentence.ts";
import { countMatches, scoreCounts } from "./f1.ts";

export type PredictedSpan = Span & { readonly confidence?: number };

/** Some predictions that have a confidence. */
interface ConfidenceTally {
  predicted: number;
  correct: number;
  /** Their mean confidence, from 0 to 1. */
  confidence: number;
}

/** The predictions whose confidence is at least `from`, and under `to`. The last bin includes 1. */
interface ConfidenceBin extends ConfidenceTally {
  from: number;
  to: number;
  /** The micro F1 if every prediction under `from` were dropped, as by `tag --min-confidence`. */
  f1: number;
}

export interface Calibration extends ConfidenceTally {
  /** The expected calibration error, from 0 to 1: a bin's gap from its share correct, on average. */
  error: number;
  /** Those that are not empty, in rising order. */
  bins: ConfidenceBin[];
}

const BINS = 10;

/** Takes the spans of one whole text. Undefined if no prediction has a confidence. */
export function calibrationOf(
  gold: readonly Span[],
  predicted: readonly PredictedSpan[],
): Calibration | undefined {
  const tally = (spans: readonly PredictedSpan[]) => ({
    predicted: spans.length,
    correct: countMatches(gold, spans).correct,
    confidence: mean(spans.map(({ confidence }) => confidence!)),
  });

  const rated = predicted.filter(({ confidence }) => confidence !== undefined);
  if (rated.length === 0) return;
  const bins = range(BINS).flatMap((bin) => {
    const from = bin / BINS;
    const to = (bin + 1) / BINS;
    const kept = predicted.filter(({ confidence = 1 }) => confidence >= from);
    const own = kept.filter(({ confidence = Infinity }) =>
      to < 1 ? confidence < to : confidence <= 1
    );
    if (own.length === 0) return [];
    return { from, to, ...tally(own), f1: scoreCounts(countMatches(gold, kept)).f1 };
  });
  const gaps = bins.map((bin) => Math.abs(bin.correct - bin.confidence * bin.predicted));
  return { ...tally(rated), error: sum(gaps) / rated.length, bins };
}
