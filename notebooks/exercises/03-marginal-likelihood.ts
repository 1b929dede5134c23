/** The checkers of lesson 3. */
import { seededRandom } from "../../lib/base/random.ts";
import {
  counterexampleExercise,
  functionExercise,
  numberExercise,
} from "../../lib/display/exercises.ts";
import { enumeratePaths } from "../../lib/lattice/enumeration.ts";
import { countPaths, marginalLoss } from "../../lib/lattice/inference.ts";
import { iobesLabels, type Labels, pathOf, plainLabels, tagsOf } from "../../lib/lattice/labels.ts";
import { buildLattice, type Lattice, logScore } from "../../lib/lattice/lattice.ts";
import { buildMask, isAllowed, type LabelMask, partialMask } from "../../lib/lattice/masks.ts";
import { bestInsideAndOutside } from "../../lib/theory/errors.ts";

export const countAllowed = numberExercise({
  title: "Count the allowed paths",
  hint: "Only the first three tokens are free, and they may hold PER and ORG entities.",
  answer() {
    const labels = iobesLabels(["PER", "LOC", "ORG"]);
    const observed = pathOf(labels, ["O", "O", "O", "B-LOC", "E-LOC"]);
    return countPaths(buildLattice(labels, 5), partialMask(labels, observed, ["LOC"]));
  },
  mistakes: [
    [9 ** 3, "Each free token has nine labels, but most sequences of them are illegal."],
    [3 ** 3, "An entity may be longer than one token."],
    [13, "Two types are hidden, not one."],
    [91, "The annotator would have marked another place."],
  ],
});

const oneType = iobesLabels(["PER"]), twoTypes = iobesLabels(["PER", "LOC"]);

export const untypedMask = functionExercise({
  title: "A mask for entities without types",
  hint: "Here an O really is an O, and a B may be the B of any type.",
  reference: (labels: Labels, prefixes: string[]) =>
    buildMask(labels, prefixes.length, (t, label) => labels.names[label].startsWith(prefixes[t])),
  inputs: (labels, prefixes) => ({ labels: labels.names.join(" "), prefixes }),
  cases: [oneType, twoTypes, iobesLabels(["ORG", "LOC", "PER"])].flatMap((labels) =>
    ["O", "S", "BE", "OSO", "BIEOS"].map((prefixes): [Labels, string[]] => [labels, [...prefixes]])
  ),
});

const plain = plainLabels(["PER", "LOC"]);

function posteriorCases(): [Lattice, LabelMask, string][] {
  const random = seededRandom(1, "posterior");
  const annotations: [Labels, string[]][] = [
    [plain, ["O"]],
    [plain, ["O", "LOC"]],
    [twoTypes, ["O", "O"]],
    [twoTypes, ["O", "O", "O", "S-LOC"]],
  ];
  return annotations.flatMap(([labels, tags]) => {
    const lattice = buildLattice(
      labels,
      tags.length,
      () => tags.length > 1 ? random.integer(3) : 0,
    );
    const allowed = partialMask(labels, pathOf(labels, tags), ["LOC"]);
    return ["PER", "LOC"].map((type): [Lattice, LabelMask, string] => [lattice, allowed, type]);
  });
}

export const typePosterior = functionExercise({
  title: "The probability of a hidden entity",
  hint: "Condition on the mask, and count all four IOBES labels of the type.",
  reference(lattice: Lattice, allowed: LabelMask, type: string) {
    const paths = enumeratePaths(lattice.labels, lattice.length, allowed);
    const mass = (some: typeof paths) =>
      some.reduce((sum, path) => sum + Math.exp(logScore(lattice, path)), 0);
    return Array.from(
      { length: lattice.length },
      (_, t) => mass(paths.filter((path) => lattice.labels.typeOf[path[t]] === type)) / mass(paths),
    );
  },
  inputs: ({ labels, length, logPotentials }, allowed, type) => ({
    labels: labels.names.join(" "),
    "log potentials": logPotentials.some(Boolean) ? logPotentials : "all 0",
    "allowed at each token": Array.from(
      { length },
      (_, t) =>
        tagsOf(labels, [...labels.names.keys()].filter((y) => isAllowed(labels, allowed, t, y)))
          .join(" "),
    ),
    type,
  }),
  cases: posteriorCases(),
});

const placesMask = partialMask(plain, pathOf(plain, ["O", "O", "LOC"]), ["LOC"]);

function measure(scores: number[][]) {
  const lattice = buildLattice(plain, 3, (t, _from, to) => scores[t][to]);
  const { inside, outside } = bestInsideAndOutside(lattice, placesMask);
  return {
    "allowed probability": Math.exp(-marginalLoss(lattice, placesMask)),
    "best allowed": inside,
    "best forbidden": outside,
  };
}

export const splitVote = counterexampleExercise<number[][]>({
  title: "A likely annotation with a forbidden winner",
  hint: "Let O and PER share second place at one token, just behind LOC.",
  conditions: {
    "is three rows of three finite scores": (scores) =>
      scores.length === 3 && scores.every((row) => row.length === 3 && row.every(Number.isFinite)),
    "gives the allowed paths more than 60%": (scores) =>
      measure(scores)["allowed probability"] > 0.6,
    "has a forbidden path that beats every allowed one": (scores) =>
      measure(scores)["best forbidden"] > measure(scores)["best allowed"],
  },
  measure,
});
