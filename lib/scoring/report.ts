/** What `evaluate` finds, and its tables and sentences, which the terminal and the page share. */
import type { Sentence } from "../corpus/sentence.ts";
import { bootstrap, type Evaluation, type Uncertainty } from "./evaluate.ts";
import type { Score } from "./f1.ts";
import { findMistakes, KINDS, type Mistake, scoreByNovelty } from "./mistakes.ts";

/** One file of predictions. */
export interface System extends Evaluation {
  name: string;
}

export interface Analysis extends System {
  mistakes: Mistake[];
  novelty?: Record<"seen" | "unseen", Score>;
}

export interface Report extends Uncertainty {
  system: Analysis;
  other?: Analysis;
}

export function buildReport(
  system: System,
  other?: System,
  training?: readonly Sentence[],
): Report {
  const analyse = (system: System): Analysis => ({
    ...system,
    mistakes: findMistakes(system.entities),
    novelty: training && scoreByNovelty(system.entities, training),
  });
  return {
    system: analyse(system),
    other: other && analyse(other),
    ...bootstrap(system.entities, other?.entities),
  };
}

export function reportAsJson({ system, other, interval, lead }: Report): object {
  const scores = ({ scheme, micro, types, novelty }: Analysis) => ({
    scheme,
    micro,
    types,
    ...novelty,
  });
  return {
    mode: system.mode,
    ...scores(system),
    interval,
    against: other && { ...scores(other), ...lead },
  };
}

/** A header, then rows. The first column is text, and the rest are numbers. */
export type Rows = string[][];

const signed = (value: number) => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

/** `other` is absent for a type that only one system predicts. */
function scoreRows(
  title: string,
  compared: boolean,
  rows: [name: string, score?: Score, other?: Score][],
): Rows {
  const nothing = { precision: 0, recall: 0, f1: 0, gold: 0, predicted: 0, correct: 0 };
  return [
    [
      title,
      "Precision",
      "Recall",
      "F1",
      "Gold",
      "Predicted",
      "Correct",
      ...compared ? ["Other's F1", "Difference"] : [],
    ],
    ...rows.map(([name, score = nothing, other = nothing]) => [
      name,
      ...[score.precision, score.recall, score.f1].map((value) => value.toFixed(2)),
      ...[score.gold, score.predicted, score.correct].map(String),
      ...compared ? [other.f1.toFixed(2), signed(score.f1 - other.f1)] : [],
    ]),
  ];
}

export function typeRows({ system, other }: Report): Rows {
  const [scores, others] = [system, other].map((side) =>
    new Map(Object.entries(side?.types ?? {}))
  );
  return scoreRows("Type", !!other, [
    ...[...new Set([...scores.keys(), ...others.keys()])].map((
      type,
    ): [string, Score?, Score?] => [type, scores.get(type), others.get(type)]),
    ["All (micro)", system.micro, other?.micro],
  ]);
}

export function noveltyRows({ system: { novelty }, other }: Report): Rows | undefined {
  return novelty && scoreRows("In training", !!other, [
    ["Seen", novelty.seen, other?.novelty?.seen],
    ["Unseen", novelty.unseen, other?.novelty?.unseen],
  ]);
}

export function kindRows({ system, other }: Report): Rows {
  const ofKind = ({ mistakes }: Analysis, wanted: string) =>
    mistakes.filter(({ kind }) => kind === wanted);
  return [
    ["Kind", "Errors", "Gold entities", "Predicted entities", ...other ? ["Other's errors"] : []],
    ...KINDS.map((kind) => {
      const mistakes = ofKind(system, kind);
      const entities = (["gold", "predicted"] as const).map((side) =>
        mistakes.flatMap((mistake) => mistake[side]).length
      );
      return [kind, mistakes.length, ...entities, ...other ? [ofKind(other, kind).length] : []].map(
        String,
      );
    }),
  ];
}

export function describeMode({ system: { mode, scheme } }: Report): string {
  return `Mode: ${mode}${scheme ? `, with predictions read as ${scheme.toUpperCase()}` : ""}`;
}

/** With fewer sentences, resamples repeat each other, and the interval is too narrow to trust. */
const FEW_SENTENCES = 30;

/** The score with its interval and, if there is another system, the verdict. */
export function describeUncertainty({ system, other, interval, lead }: Report): string[] {
  const sentences = system.entities.gold.length, { low, high, resamples } = interval;
  const lines = [
    `F1 is ${system.micro.f1.toFixed(2)}, with a 95% interval of ${low.toFixed(2)} to ${
      high.toFixed(2)
    } ` +
    `(${resamples} resamples of ${sentences} sentence${sentences === 1 ? "" : "s"}).`,
  ];
  if (other && lead) {
    const verdict = lead.low > 0 || lead.high < 0
      ? `${(lead.low > 0 ? system : other).name} is better on this test set`
      : "this test set cannot tell them apart";
    lines.push(
      `Against ${other.name}, the difference is ${
        signed(lead.difference)
      }, with a paired 95% interval of ` +
        `${signed(lead.low)} to ${signed(lead.high)}${
          sentences < FEW_SENTENCES ? "" : `: ${verdict}`
        }.`,
    );
  }
  if (sentences < FEW_SENTENCES) lines.push("So few sentences make an interval unreliable.");
  return lines;
}
