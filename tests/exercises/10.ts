import { members } from "../../lib/theory/information.ts";
import { allEqual, chain, independent } from "../../lib/theory/structures.ts";
import * as exercises from "../../notebooks/exercises/10-information-in-a-structure.ts";
import { testCheckers } from "./support.ts";

/** Every ranking looks alike, so one of them with each comparison left out gives the mean. */
function countedLastGain(): number {
  const { size, count } = chain(10), ranking = Array<number | null>(size).fill(1);
  return ranking.reduce<number>((sum, _, j) => sum + Math.log2(count(ranking.with(j, null))), 0) /
    size;
}

/** Fills in the first blank in every way. Labels from `first` up may not repeat. */
const counter = (first: number) => (roles: number, known: (number | null)[]): number => {
  const blank = known.indexOf(null);
  if (blank < 0) return Number(known.every((y, j) => y! < first || known.indexOf(y) === j));
  return Array.from({ length: roles + 1 }, (_, y) => counter(first)(roles, known.with(blank, y)))
    .reduce((a, b) => a + b);
};

testCheckers("10-information-in-a-structure", exercises, {
  lastComparison: {
    right: [countedLastGain, "1/5"],
    wrong: {
      "always implied": [0, /not always/],
      "log of the mean": [0.26, /mean of log/],
      "ten gaps": [0.22, /nine gaps/],
    },
  },
  countRoles: {
    right: [counter(1)],
    wrong: {
      "ignores the constraint": [counter(Infinity), /every vector/],
      "forbids 0 to repeat": [counter(0), /may repeat/],
      "takes 0 for a blank": [
        (roles, known) => counter(1)(roles, known.map((y) => y || null)),
        /known +\[0\]\nexpected +1\nactual +[23]/,
      ],
    },
  },
  hiddenConstraint: {
    right: [["0001", "0010", "0100", "1000", "1110", "1101", "1011", "0111"]],
    wrong: {
      "no constraint": [members(independent(4, 2)), /✗ +leaves some vector out/],
      "all equal": [members(allEqual(4, 2)), /I₀ … I₄ +\[0, 1, 1, 1, 1\]/],
      "a copied label": [members(independent(3, 2)).map((y) => [...y, y[0]]), /\[0, 1, 1.83/],
    },
  },
});
