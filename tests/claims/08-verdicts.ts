import { claim, mean, pairedBootstrap, rowsOf } from "partial-ner/course";

const comparisonsOf = (name: string) => findings.find(({ claim }) => claim === name)!.comparisons;
const verdictsOf = (name: string) => comparisonsOf(name).map(({ verdict }) => verdict);
agree("the main claim", verdictsOf("same-budget-similar"), ["inconclusive", "holds", "holds"]);
agree("the lead over Propagate", verdictsOf("beats-propagate"), [
  "inconclusive",
  "does not hold",
  "does not hold",
]);
const onThreeSeeds = findings.filter(({ claim }) => /full-comparable|falls-with-types/.test(claim))
  .flatMap(({ comparisons, region: [edge] }) =>
    comparisons.filter(({ bySeed }) => bySeed.length === 3).map(({ low, high }) =>
      low < edge && edge < high
    )
  );
agree("the intervals that cross their edge", onThreeSeeds, [true, true, true, true]);
claim("Concat is a disaster", comparisonsOf("beats-concat").every(({ low }) => low > 40));
claim("At the same budget we have a draw", comparisons.every((c) => c.low < 0 && 0 < c.high));
agree("the paper's leads", comparisons.map((c) => c.paperGap), [6, 3.74, 2.5], 0.01);
claim(
  "The lead over Propagate is small",
  comparisonsOf("beats-propagate").every((c) => c.gap < 1.5),
);
agree("the paper's greatest", comparisonsOf("beats-propagate")[2].paperGap, 4.6, 0.01);

const scoresOf = (method: string): number[] => runs.query(runs["method"].eq(method))["f1"].values;
const [ofPartial, ofSmall] = rivals.map(scoresOf);
const spread = runs.query(runs["method"].eq("partial"))["f1"].std();
claim("The seed moves Partial by a few tenths", 0.1 < spread && spread < 0.6);
claim(
  "Three methods are within about a point of Partial",
  ["propagate", "propagate-hard", "standard-small"]
    .every((method) => Math.abs(mean(scoresOf(method)) - mean(ofPartial)) < 1.3),
);
claim("The lines cross", new Set(ofSmall.map((f1, i) => f1 > ofPartial[i])).size === 2);

const [narrow, wide] = [paired, unpaired].map(middle95);
claim("Pairing narrows the interval", narrow[1] - narrow[0] < wide[1] - wide[0]);
// The library draws other resamples, so the two agree only roughly.
const library = pairedBootstrap([partial.testCounts], [small.testCounts]);
agree("our interval and the library's", narrow, [library.low, library.high], 0.15);
const [bySentence, byShuffled, byAbstract] = byUnit.map(({ width }) => width);
agree("the test abstracts", JNLPBA_TEST_DOCUMENTS.length, 404);
claim("Grouping alone changes nothing", Math.abs(byShuffled / bySentence - 1) < 0.15);
claim("Abstracts make it half as wide again", Math.abs(byAbstract / bySentence - 1.5) < 0.2);
const grouped = pairedBootstrap([partial.testCounts], [small.testCounts], {
  documents: JNLPBA_TEST_DOCUMENTS,
});
claim(
  "A gap suffers less",
  (grouped.high - grouped.low) / (library.high - library.low) < byAbstract / bySentence - 0.2,
);
agree("the reach of one run", reach, widen(comparisons[2], luck).high);
claim("The published gap is out of reach", reach < published);
agree("the made-up verdicts", cases.map(({ remark }) => remark), [
  "holds",
  "holds but smaller",
  "does not hold",
  "inconclusive",
  "holds but larger",
]);
claim("The stronger reading fails", comparisons.every((c) => c.verdict === "does not hold"));

const above = (method: string) => mean(scoresOf(method)) - paperF1(5, method)!;
claim("With all the labels we nearly agree", Math.abs(above("standard-all")) < 0.5);
claim("Our Partial is about a point behind", Math.round(above("partial")) === -1);
claim(
  "The difference lies mostly in the rivals",
  ["propagate", "standard-small"].every((method) => above(method) > -above("partial")),
);

const meanF1 = (frame: typeof runs, wanted: object) =>
  mean(
    rowsOf(frame).filter((row) =>
      Object.entries(wanted).every(([key, value]) => row[key] === value)
    )
      .map(({ f1 }) => Number(f1)),
  );
claim("No recipe opens the published gap", byRecipe.every(({ high }) => high < published));
for (const method of rivals) {
  const [paper, fast, strong] = ["paper", "fast", "strong"]
    .map((recipe) => meanF1(everyRecipe, { method, recipe }));
  claim(`The recipes order ${method} alike`, paper < fast && fast < strong);
  claim(`strong brings ${method} to about 73`, Math.round(strong) === 73);
}
const [bertToPartial, , bertToSmall] = byMethod.map(({ gap }) => gap);
claim("The small Standard gains most from BERT", byMethod.every(({ gap }) => gap <= bertToSmall));
claim("Partial gains little from BERT", 0 < bertToPartial && bertToPartial < 1);
const underBert = (name: string) => withBert.find(({ claim }) => claim === name)!.comparisons[0];
const sameBudget = underBert("same-budget-similar");
claim("BERT's interval just crosses the margin", -2.01 < sameBudget.low && sameBudget.low < -2);
const [withStrongBert] = await storedFindings(bert.replace("fast", "strong"));
agree("the main claim with BERT and strong", withStrongBert.comparisons[0].verdict, "holds");
claim("It is a loss of about a point", sameBudget.high < 0 && Math.round(sameBudget.gap) === -1);
claim("BERT does not rescue Concat", underBert("beats-concat").low > 60);
claim("Nor is Partial far ahead of Propagate", underBert("beats-propagate").high < 2.5);
const [bestPartial, itsPropagate, itsSmall] = learners.map((method) =>
  meanF1(strongBert, { method })
);
const everyPartial = (await storedRuns({ ...five, method: "partial", recipe: "any" }))
  .groupby(["recipe"]).agg({ f1: "mean", devel: "mean" });
agree("our best Partial", bestPartial, everyPartial["f1_mean"].max(), 1e-6);
agree(
  "the best on devel",
  strongBert.query(strongBert["method"].eq("partial"))["devel"].mean(),
  everyPartial["devel_mean"].max(),
  1e-6,
);
claim("Every method ran again, three times", strongBert.shape[0] === 15);
claim("It is about a point short", Math.round(paperF1(5, "standard-all")! - bestPartial) === 1);
agree("half the loss", bestPartial - itsSmall, sameBudget.gap / 2, 0.1);
claim("Propagate stays level", Math.abs(bestPartial - itsPropagate) < 0.5);

const shares: number[] = budgets["share"].unique().values.toSorted();
const [byPartial, bySmall] = rivals.map((method) =>
  shares.map((share) => meanF1(budgets, { method, share }))
);
const edges = byPartial.map((f1, i) => f1 - bySmall[i]);
claim("Any edge is at the smallest budget", edges[0] === Math.max(...edges));
claim(
  "Elsewhere a halving costs more than the choice of method",
  edges.every((edge, i) => i === 0 || Math.abs(edge) < byPartial[i] - byPartial[i - 1]),
);

const [ofVectors, ...ofOthers] = ablations.map(({ gap }) => -gap);
claim("The vectors count most", ofVectors > 1 && ofOthers.every((worth) => worth < 1));
const fall = (method: string, column: "all types" | "three types") => {
  const [three, fifth] = [3, 5].map((N) =>
    mean(falling.filter((row) => row.method === method && row.N === N).map((row) => row[column]))
  );
  return three - fifth;
};
claim("Standard falls with the new types", fall("standard-all", "all types") > 0.5);
const onThree = fall("partial", "three types");
claim(
  "Partial falls on three types, by less",
  0 < onThree && onThree < fall("partial", "all types"),
);

agree("the paper's percentages", gains.map(({ percent }) => percent), [2.34, 4.07, 6.77], 0.005);
const odd = fits.filter((row) => Math.abs(row.printed - row.implied) > 1);
agree("the row that does not fit", odd.map(({ N, method }) => [N, method]), [[
  3,
  "standard-small",
]]);
const halved = (paperF1(3, "partial")! - odd[0].implied) / comparisons[0].paperGap;
agree("what is left of the lead", halved, 0.5, 0.06);

for (const [method, variant] of [["standard-small", "first"], ["propagate", "weak-teachers"]]) {
  const weakened = await storedRuns({ ...five, method, variant });
  const apart = mean(weakened["f1"].values) - paperF1(5, method)!;
  claim(`${method} with ${variant} scores about what the paper reports`, Math.abs(apart) < 1);
}
