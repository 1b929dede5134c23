/** A slider that fills in a dynamic programme's table on the lattice. */
import { backward, forward, total, viterbi } from "../../crf/inference.ts";
import { OUTSIDE } from "../../crf/labels.ts";
import { type Lattice, logPotential } from "../../crf/lattice.ts";
import { isAllowed, type LabelMask } from "../../crf/masks.ts";
import { best, counting, logSum, type Semiring } from "../../crf/semirings.ts";
import { requireLength } from "./chart.ts";
import type { Figure } from "./figure.ts";
import { markup, type Text } from "../output/markup.ts";
import { latticeFigure } from "./lattices.ts";
import { formatNumber } from "../output/numbers.ts";
import { slider } from "./slider.ts";

/** Sums and products of plain scores, which are easier to follow than logs. Rounding keeps exp(log 5) whole. */
const sumProduct: Semiring = {
  ...counting,
  weight: (logPhi) => Number(Math.exp(logPhi).toPrecision(12)),
};

const ARITHMETIC = {
  log: {
    prefix: "log ",
    times: " + ",
    sum: { semiring: logSum, merge: "logsumexp", result: "log Z" },
    max: { semiring: best, merge: "max", result: "Best log score" },
  },
  sum: {
    prefix: "",
    times: " × ",
    sum: { semiring: sumProduct, merge: "sum", result: "Z" },
    max: { semiring: { ...sumProduct, plus: Math.max }, merge: "max", result: "Best score" },
  },
};

export interface RecurrenceOptions {
  lattice: Lattice;
  tokens: readonly string[];
  allowed?: LabelMask;
  pass?: "forward" | "backward" | "viterbi";
  /** What the nodes hold: log scores (the default), or scores. */
  arithmetic?: "log" | "sum";
  /** The index of the step that shows first; by default, one halfway through. */
  start?: number;
}

interface LatticeNode {
  t: number;
  label: number;
}

/** A slider that fills in the forward, backward or Viterbi table. Its last step gives the total. */
export function recurrenceFigure(options: RecurrenceOptions): Figure {
  const { lattice, tokens, allowed, pass = "forward", arithmetic = "log" } = options;
  const { labels, length: T } = lattice;
  // A step fills in one node, and writes out its sum. With more labels it fills in a whole token.
  const byNode = labels.names.length <= 3;
  requireLength("tokens", tokens, T);
  const { semiring, merge, result } = ARITHMETIC[arithmetic][pass === "viterbi" ? "max" : "sum"];
  const { prefix, times } = ARITHMETIC[arithmetic];
  const reversed = pass === "backward";
  const symbol = prefix + { forward: "α", backward: "β", viterbi: "δ" }[pass];
  const table = (reversed ? backward : forward)(lattice, semiring, allowed);
  const number = (value: number) => formatNumber(value, Number.isInteger(value) ? 0 : 2);

  /** What a node merges: for each neighbour, its value and the weight of the edge between them. */
  function termsOf({ t, label }: LatticeNode) {
    const [edgeT, otherT] = reversed ? [t + 1, t + 1] : [t, t - 1];
    if (otherT === T) return [];
    return [...labels.names.keys()].flatMap((other) => {
      const [from, to] = reversed ? [label, other] : [other, label];
      const weight = semiring.weight(logPotential(lattice, edgeT, from, to));
      const outside = other === OUTSIDE ? semiring.one : semiring.zero;
      const value = otherT < 0 ? outside : table[otherT][other];
      const merged = semiring.times(value, weight);
      if (merged === semiring.zero || !isAllowed(labels, allowed, edgeT, to)) return [];
      return [{
        value,
        weight,
        merged,
        edge: edgeT * labels.pairs.length + labels.pairIndex[from][to],
      }];
    });
  }

  function explain(focus: LatticeNode[]): Text {
    const [{ t, label }] = focus;
    if (reversed && t === T - 1) {
      const one = number(semiring.one);
      return `${symbol} at “${tokens[t]}” is ${one} for each label that may end a sentence`;
    }
    if (!byNode) {
      return `${symbol} at “${tokens[t]}”: for each label, ${merge} over its edges`;
    }
    const operand = (value: number) => value < 0 ? `(${number(value)})` : number(value);
    const terms = termsOf(focus[0]).map(({ value, weight }) =>
      number(value) + times + operand(weight)
    );
    const sum = terms.length > 1 ? `${merge}(${terms.join(", ")})` : terms[0] ?? "no path";
    const value = number(table[t][label]);
    return markup`${symbol}(${tokens[t]}, ${labels.names[label]}) = ${sum} = <b>${value}</b>`;
  }

  function explainTotal(): Text {
    const name = allowed ? `${result} under the mask` : result;
    const terms = reversed ? "the edges from start" : "the labels that may end";
    const value = number(total(lattice, semiring, allowed));
    return markup`${name} = ${merge} over ${terms} = <b>${value}</b>`;
  }

  const columns = tokens.map((_, t) =>
    labels.names.map((_, label) => ({ t, label })).filter(({ label }) =>
      isAllowed(labels, allowed, t, label)
    )
  ).filter((column) => column.length > 0);
  if (reversed) columns.reverse();
  const groups = byNode ? columns.flat().map((node) => [node]) : columns;

  function drawStep(focus: LatticeNode[], index: number): Figure {
    const done = index === groups.length;
    const nodes = tokens.map(() => labels.names.map((): number | undefined => undefined));
    for (const { t, label } of groups.slice(0, index + 1).flat()) nodes[t][label] = table[t][label];
    const active = focus.flatMap((node) =>
      termsOf(node).filter(({ merged }) =>
        pass !== "viterbi" || merged === table[node.t][node.label]
      )
    );
    const edges = new Float64Array(lattice.logPotentials.length);
    for (const { edge } of active) edges[edge] = 1;
    const paths = done && pass === "viterbi" ? [viterbi(lattice, allowed).path] : [];
    const title = done ? explainTotal() : explain(focus);
    const layout = { width: 760, showlegend: false, title: { font: { size: 14 } } };
    return latticeFigure({
      labels,
      tokens,
      allowed,
      title,
      nodes,
      focus,
      paths,
      edges,
      edgeScale: 2,
      edgeLabels: byNode && lattice.logPotentials.map(semiring.weight),
      layout,
    });
  }

  const start = options.start ?? Math.floor(groups.length / 2);
  return slider({ name: "Step", steps: [...groups, []], draw: drawStep, start });
}
