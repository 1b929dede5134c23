/** The rounds of the benchmark, as a table and as the README's sentence. */
import jstat from "jstat";
import { asMarkdown } from "../../base/grid.ts";
import type { Speed } from "./epoch.ts";
import type { Round } from "./speed.ts";

type SpeedOf = (round: Round) => Partial<Speed> | undefined;

const ONE: SpeedOf = ({ commands }) => commands[0];
const TWO: SpeedOf = ({ commands }) => commands[1];
const PEER: SpeedOf = ({ peer }) => peer?.[0];
const PEER_TWO: SpeedOf = ({ peer }) => peer?.[1];
const PLAIN: SpeedOf = ({ plain }) => plain;

/** Each row, and what it is divided by, if it is a ratio. */
const ROWS: [name: string, of: SpeedOf, over?: SpeedOf][] = [
  ["PyTorch, 1,000 tokens/s", PEER],
  ["The commands, 1,000 tokens/s", ONE],
  ["The commands / PyTorch", ONE, PEER],
  ["V8's defaults / PyTorch", PLAIN, PEER],
  ["The same, with confidences", ({ plain }) => ({ tagged: plain.scored }), PEER],
  ["Chromium / V8's defaults", ({ chromium }) => chromium, PLAIN],
  ["The commands, two threads / one", TWO, ONE],
  ["PyTorch, two threads / one", PEER_TWO, PEER],
  ["The commands / PyTorch, both on two", TWO, PEER_TWO],
];

/** A row's figure in each round, from least to most. A ratio is taken within each round. */
function figures(
  rounds: readonly Round[],
  task: keyof Speed,
  of: SpeedOf,
  over?: SpeedOf,
): number[] {
  return rounds.map((round) => of(round)![task]! / (over ? over(round)![task]! : 1000))
    .sort((a, b) => a - b);
}

export function formatRounds(title: string, rounds: readonly Round[]): string {
  const measured = ROWS.filter(([, of, over = of]) => of(rounds[0]) && over(rounds[0]));
  const rows = measured.map(([name, of, over]) => [
    name,
    ...(["trained", "tagged"] as const).map((task) => {
      if (!of(rounds[0])![task]) return "";
      const all = figures(rounds, task, of, over);
      const shown = (x: number) => x.toFixed(over ? 2 : 1);
      const range = all.length > 1 ? ` (${shown(all[0])}–${shown(all.at(-1)!)})` : "";
      return shown(jstat.median(all)) + range;
    }),
  ]);
  const summary = rounds.length > 1 ? `median and range of ${rounds.length} rounds` : "one round";
  const header = ["", "Training", "Tagging"];
  return asMarkdown({ caption: `${title}, ${summary}`, header, rows, textColumns: 1 });
}

/** The README's sentence on speed. The rounds must have timed a peer. */
export function speedSentence(rounds: readonly Round[]): string {
  const times = (task: keyof Speed, of: SpeedOf, over: SpeedOf) =>
    jstat.median(figures(rounds, task, of, over)).toFixed(1);
  return `On one thread of our test machine, \`train\` is ${
    times("trained", ONE, PEER)
  } times as ` +
    `fast as the paper's network in PyTorch, and \`tag\` is ${times("tagged", ONE, PEER)} times. ` +
    "The lead is smaller in a notebook cell, and on processors with AVX-512 " +
    "([measurements](docs/speed.md)).";
}
