import { bestInsideAndOutside, claim, marginalLoss, theoremBounds } from "partial-ner/course";

agree("the winner", ranked[0], [O, O, LOC]);
agree("who sees it", judges.map(([, types]) => errorOf(model, looksGold(labels, gold, types))), [
  1,
  1,
  0,
]);

const [together, nested, apart] = Object.values(testSets).map(boundsOf);
agree("each bound is reached", [together.mean, nested.maximum, apart.sum], [0.4, 0.4, 0.4]);
agree("four of ten are wrong", [together.all, nested.all, apart.all], [0.4, 0.4, 0.4]);
agree("the library's bounds", Object.values(theoremBounds([0.4, 0.1])), [
  nested.mean,
  nested.maximum,
  nested.sum,
]);

agree("the lattices tried", trials.flat().length, 100_000);
const wrongShare = mean(trials.flat().map(({ full }) => full));
claim("Both halves of the lemma are tried", wrongShare > 0.25 && wrongShare < 0.75);
claim(
  "The lemma holds",
  !trials.flat().some(breaksLemma) && exhaustive.every((row) => !row.broken),
);
claim("The theorem holds", !bounds.some(breaksTheorem));
claim(
  "Ties are among the cases",
  cases.some(({ lattice, truth }) => {
    const { inside, outside } = bestInsideAndOutside(lattice, partialMask(iobes, truth, ["PER"]));
    return inside === outside;
  }),
);

agree("the bounds without the premise", boundsOf(counterexamples), {
  mean: 0,
  maximum: 0,
  all: 1,
  sum: 0,
});
claim(
  "The lower bounds survive",
  uncovered.every(({ full, partial }) => Math.max(...partial) <= full),
);

agree("the reported sums", reports.map((row) => row["reported sum"]), [0, 0.2, 0.4, 0.6, 0.8, 1]);
claim(
  "The shortcut costs nearly no loss",
  marginalLoss(sureOf([PER, O, O]), partialMask(labels, gold, ["PER"])) < 0.001,
);
