/** Solutions to the exercises of lesson 1. */
import type { Span } from "../../lib/corpus/sentence.ts";

/** Of 100 tokens, 80 are truly `O`. Three quarters of the other 20 are hidden, and join them. */
export const falseOutside = 100 * 15 / (80 + 15);

export function fromIobes(labels: readonly string[]): Span[] {
  const spans: Span[] = [];
  let start = 0;
  labels.forEach((label, t) => {
    if ("BS".includes(label[0])) start = t;
    if ("ES".includes(label[0])) spans.push({ start, end: t + 1, type: label.slice(2) });
  });
  return spans;
}

export function entityF1(gold: readonly Span[], predicted: readonly Span[]): number {
  const correct =
    predicted.filter((p) =>
      gold.some((g) => g.start === p.start && g.end === p.end && g.type === p.type)
    ).length;
  return correct === 0 ? 0 : 100 * 2 * correct / (predicted.length + gold.length);
}

/** One name of two tokens, or two names side by side: `PER PER` either way. */
export const sameBareTypes: [Span[], Span[]] = [
  [{ start: 0, end: 2, type: "PER" }],
  [{ start: 0, end: 1, type: "PER" }, { start: 1, end: 2, type: "PER" }],
];
