/** What `evaluate` finds, and its tables and sentences, which the terminal and the page share. */
import type { Scheme } from "../corpus/schemes.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import type { Interval } from "./bootstrap.ts";
import { type Calibration, calibrationOf } from "./calibration.ts";
import type { Evaluation } from "./evaluate.ts";
import { type Score, scoreCounts, scoreEntities, sumCounts } from "./f1.ts";
import { scoreByNovelty } from "./mistakes.ts";
import { describeF1, type F1Interval, uncertaintyOf, unitsOf } from "./uncertainty.ts";

/** The scores of one file of predictions, overall and for each type. */
interface Scores {
  scheme?: Scheme;
  micro: Score;
  types: Record<string, Score>;
  seen?: Score;
  unseen?: Score;
}

/** Micro F1 on some of the types, how sure it is, and its lead over the other predictions. */
interface Summary {
  micro: Score;
  interval: F1Interval;
  against?: { micro: Score } & Interval;
}

/** What `evaluate --json` prints. */
export interface Findings extends Scores, Summary {
  mode: Evaluation["mode"];
  /** Of the predictions' confidences, if they have any, on the gold file's types. */
  calibration?: Calibration;
  /** The other predictions' scores, and the lead over them. */
  against?: Scores & Interval;
  /**
   * On the gold file's types alone, where others were predicted too. A file does not show whether
   * its annotators looked for those others, so either figure may be the one that is meant.
   */
  goldTypes?: { types: TypeSet } & Summary;
}

export interface Report {
  findings: Findings;
  goldName: string;
  /** The predictions, and then any that they are compared with. */
  systems: readonly Evaluation[];
}

/** Every type that was scored in either file. */
const typesOf = (...all: (Scores | undefined)[]) => [
  ...new Set(all.flatMap((scores) => Object.keys(scores?.types ?? {}))),
];

/** `gold` gives the sentences' documents, and `training` the entities that count as seen. */
export function findingsOf(
  gold: readonly Sentence[],
  systems: readonly Evaluation[],
  training?: readonly Sentence[],
): Findings {
  const [{ mode, entities, goldTypes = [] }] = systems;
  const [scores, others] = systems.map(({ scheme, micro, types, entities }): Scores => (
    { scheme, micro, types, ...training && scoreByNovelty(entities, training) }
  ));
  function summarise(types: TypeSet): Summary {
    const kept = (side: readonly Span[][]) =>
      side.map((spans) => spans.filter(({ type }) => types.includes(type)));
    const marked = kept(entities.gold);
    const found = systems.map(({ entities }) => kept(entities.predicted));
    const [micro, other] = found.map((spans) => scoreEntities(marked, spans, types).micro);
    const { interval, lead } = uncertaintyOf(unitsOf(gold), marked, found[0], found[1]);
    return { micro, interval, against: lead && { micro: other, ...lead } };
  }
  const types = typesOf(...systems);
  const { interval, against } = summarise(types);
  const fewer = goldTypes.length > 0 && goldTypes.length < types.length;
  const judged = entities.predicted.flat().filter(({ type }) => !fewer || goldTypes.includes(type));
  return {
    mode,
    ...scores,
    interval,
    calibration: calibrationOf(entities.gold.flat(), judged),
    against: against && { ...others, ...against },
    goldTypes: fewer ? { types: goldTypes, ...summarise(goldTypes) } : undefined,
  };
}

/** A header, then rows. The first column is text, and the rest are numbers. */
type Rows = string[][];
/** A score is absent for a type that only the other file predicts. */
type ScoreRow = [name: string, score?: Score, other?: Score];

const signed = (value: number) => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

function scoreRows(title: string, { against }: Findings, rows: ScoreRow[]): Rows {
  const nothing = scoreCounts(sumCounts([]));
  const header = [title, "Precision", "Recall", "F1", "Gold", "Predicted", "Correct"];
  return [
    [...header, ...against ? ["Other's F1", "Difference"] : []],
    ...rows.map(([name, score = nothing, other = nothing]) => [
      name,
      ...[score.precision, score.recall, score.f1].map((value) => value.toFixed(2)),
      ...[score.gold, score.predicted, score.correct].map(String),
      ...against ? [other.f1.toFixed(2), signed(score.f1 - other.f1)] : [],
    ]),
  ];
}

/** The scores by type; by whether training had the entity; and by confidence. */
export function tablesOf(findings: Findings): { types: Rows; novelty?: Rows; calibration?: Rows } {
  const { micro, seen, unseen, against, goldTypes, calibration } = findings;
  const [own, others] = [findings, against].map((side) =>
    new Map(Object.entries(side?.types ?? {}))
  );
  const rows = typesOf(findings, against).map((
    type,
  ): ScoreRow => [type, own.get(type), others.get(type)]);
  if (goldTypes) rows.push(["Gold's types (micro)", goldTypes.micro, goldTypes.against?.micro]);
  return {
    types: scoreRows("Type", findings, [...rows, ["All (micro)", micro, against?.micro]]),
    novelty: seen && scoreRows("In training", findings, [
      ["Seen", seen, against?.seen],
      ["Unseen", unseen, against?.unseen],
    ]),
    calibration: calibration && [
      ["Confidence", "Predicted", "Mean confidence", "Share correct", "F1 from here up"],
      ...calibration.bins.map(({ from, to, predicted, correct, confidence, f1 }) => [
        `${from.toFixed(1)} to ${to.toFixed(1)}`,
        `${predicted}`,
        confidence.toFixed(3),
        (correct / predicted).toFixed(3),
        f1.toFixed(2),
      ]),
    ],
  };
}

export function describeMode({ mode, scheme }: Findings): string {
  return `Mode: ${mode}${scheme ? `, with predictions read as ${scheme.toUpperCase()}` : ""}`;
}

/** With fewer sentences, resamples repeat each other, and the interval is too narrow to trust. */
const FEW_SENTENCES = 30;

/** Each score with its interval, the verdict if there is another system, and the calibration. */
export function describeUncertainty({ findings, systems: [system, other] }: Report): string[] {
  const { interval, goldTypes, calibration } = findings;
  const few = interval.unit === "sentence" && interval.units < FEW_SENTENCES;
  function describe(subject: string, { micro, interval, against: lead }: Summary): string[] {
    const score = `${subject} is ${describeF1(micro.f1, interval)}.`;
    if (!lead) return [score];
    const verdict = lead.low > 0 || lead.high < 0
      ? `${(lead.low > 0 ? system : other).name} is better on this test set`
      : "this test set cannot tell them apart";
    return [
      score,
      `Against ${other.name}, the difference is ${signed(lead.difference)}, with a paired 95% ` +
      `interval of ${signed(lead.low)} to ${signed(lead.high)}${few ? "" : `: ${verdict}`}.`,
    ];
  }
  const lacking = typesOf(system, other).filter((type) => !goldTypes?.types.includes(type));
  const lines = goldTypes
    ? [
      ...describe(`On the gold file's types (${goldTypes.types.join(", ")}), F1`, goldTypes),
      ...describe("On all types, F1", findings),
      `The gold file lacks ${lacking.join(", ")}. If it was not annotated for those, the first ` +
      "figure is the right one. To state its types, name it as FILE=TYPE,TYPE.",
    ]
    : describe("F1", findings);
  if (few) lines.push("So few sentences make an interval unreliable.");
  if (calibration) {
    const { confidence, correct, predicted, error } = calibration;
    lines.push(
      `${goldTypes ? "On the gold file's types, the" : "The"} mean confidence is ` +
        `${confidence.toFixed(3)}, and the share correct is ${(correct / predicted).toFixed(3)}. ` +
        `The expected calibration error is ${error.toFixed(3)}.`,
    );
  }
  return lines;
}
