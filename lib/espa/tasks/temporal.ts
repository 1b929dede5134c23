/** Temporal relations: a structure is a document, with a relation for each given pair of events. */
import { RELATIONS, transitivity } from "../constraints.ts";
import type { EventPair } from "../readers/matres.ts";
import type { TimedEvent, TimedText } from "../readers/timeml.ts";
import { countLabels, encodeSplit, type Split, type Task } from "../task.ts";

/** Both events of every pair are in the text. */
export interface EventGraph extends TimedText {
  readonly pairs: readonly EventPair[];
}

const MODALS = new Set("will would can could may might should must to".split(" "));
const CONNECTIVES = new Set(
  "before after when while until since as because and but if that which who then".split(" "),
);

function featuresOf({ words, events }: TimedText, pair: EventPair): string[] {
  const [a, b] = pair.events.map((id) => events.get(id)!);
  const between = words.slice(Math.min(a.at, b.at) + 1, Math.max(a.at, b.at));
  // A full stop stands in for a sentence break, though abbreviations have one too.
  const apart = between.includes(".") ? "apart" : "together";
  const lead = ({ at }: TimedEvent, length: number) => words.slice(Math.max(0, at - length), at);
  const form = (event: TimedEvent) => `${event.tense} ${event.aspect}`;
  const reports = (event: TimedEvent) => event.class === "REPORTING";
  const alone = (event: TimedEvent) => [
    `word ${words[event.at]}`,
    `before ${words[event.at - 1]}`,
    `after ${words[event.at + 1]}`,
    `form ${form(event)}`,
    `class ${event.class} ${apart}`,
    `class form ${event.class} ${form(event)}`,
    `polarity ${event.polarity}`,
    `modal ${lead(event, 3).findLast((word) => MODALS.has(word))}`,
    `connective ${lead(event, 6).findLast((word) => CONNECTIVES.has(word))} ${apart}`,
  ];
  return [
    "bias",
    `distance ${Math.floor(Math.log2(1 + between.length))} ${apart}`,
    `tenses ${a.tense} ${b.tense}`,
    `forms ${form(a)} ${form(b)}`,
    `classes ${a.class} ${b.class} ${apart}`,
    `reports ${reports(a)} ${reports(b)} ${a.tense} ${b.tense}`,
    `same word ${words[a.at] === words[b.at]}`,
    ...alone(a).map((feature) => `first ${feature}`),
    ...alone(b).map((feature) => `second ${feature}`),
  ];
}

/** As is usual on MATRES, F1 takes VAGUE to mean that no relation is claimed. */
export function temporalTask(split: Split<EventGraph>): Task {
  return {
    labelNames: RELATIONS,
    count: (gold, predicted) => countLabels(gold, predicted, RELATIONS.indexOf("VAGUE")),
    ...encodeSplit(split, (graph) => ({
      features: graph.pairs.map((pair) => featuresOf(graph, pair)),
      constraints: transitivity(graph.pairs.map(({ events }) => events)),
      labels: graph.pairs.map(({ relation }) => relation),
    })),
  };
}
