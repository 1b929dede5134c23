import {
  counterexampleExercise,
  functionExercise,
  numberExercise,
} from "../../lib/display/exercises.ts";
import { iobesLabels } from "../../lib/lattice/labels.ts";
import { buildLattice } from "../../lib/lattice/lattice.ts";
import { completeBits, pathDistribution, typewiseBits } from "../../lib/theory/bits.ts";
import { breakEvenPrice, type Effort } from "../../lib/theory/costs.ts";

export const oneToken = numberExercise({
  title: "One token, five types",
  hint: "She says S-protein one time in six, and otherwise nothing.",
  answer: () => typewiseBits(pathDistribution(buildLattice(iobesLabels([..."ABCDE"]), 1)), ["A"]),
  tolerance: 0.005,
  mistakes: [
    [Math.log2(6), "That is the complete annotation, or the surprise when it is a protein."],
    [Math.log2(6) / 5, "One type yields more than a fifth of the whole."],
    [Math.log2(6) / 6, "Her silence is informative too."],
    [1, "Her two answers are not equally likely."],
  ],
});

const effort = (bits: number, labels: number, tokens: number): Effort => ({ bits, labels, tokens });

export const flipPrice = functionExercise({
  title: "The break-even price",
  hint: "Solve a.bits × (b.labels + r × b.tokens) = b.bits × (a.labels + r × a.tokens).",
  reference: (a: Effort, b: Effort) => breakEvenPrice(a, b)!,
  inputs: ["a", "b"],
  cases: [
    [effort(1, 1, 9), effort(3, 5, 9)],
    [effort(3, 5, 9), effort(1, 1, 9)],
    [effort(2, 1, 20), effort(3, 4, 10)],
    [effort(1.5, 1.2, 27), effort(4.5, 6, 27)],
  ],
});

function oneTokenBits(probabilities: number[]) {
  const labels = iobesLabels(["protein", "DNA"]);
  const chance = (label: number) =>
    probabilities[["O", "S-protein", "S-DNA"].indexOf(labels.names[label])] ?? 0;
  const paths = pathDistribution(buildLattice(labels, 1, (_t, _from, to) => Math.log(chance(to))));
  return {
    complete: completeBits(paths),
    "protein only": typewiseBits(paths, ["protein"]),
    "DNA only": typewiseBits(paths, ["DNA"]),
  };
}

export const oneTypeTellsAll = counterexampleExercise<number[]>({
  title: "One type tells everything",
  hint: "Make one of the three labels impossible.",
  conditions: {
    "is three probabilities that sum to 1": (p) =>
      Array.isArray(p) && p.length === 3 && p.every((one) => one >= 0) &&
      Math.abs(p[0] + p[1] + p[2] - 1) < 1e-9,
    "the complete annotation yields at least half a bit": (p) => oneTokenBits(p).complete >= 0.5,
    "each single type yields as much": (p) =>
      Object.values(oneTokenBits(p)).every((bits, _, [complete]) => bits > complete - 1e-9),
  },
  measure: oneTokenBits,
});

export const escape = numberExercise({
  title: "Escape from the trap",
  hint: "Every use that is not seen is filled in as O, so p becomes the share seen times 0.7.",
  answer: 0.5 / 0.7,
  tolerance: 0.005,
  mistakes: [
    [0.5, "Only 70% of the uses that are seen are proteins."],
    [50 / 0.7, "Give a share between 0 and 1."],
  ],
});
