import { claim, mean } from "partial-ner/course";
// This runs as the lesson's last cell, so its paths start from notebooks/.
import { completeOrder, earlyStoppingOrder } from "../lib/espa/annotation.ts";
import { sspan } from "../lib/espa/sspan.ts";

agree(
  "both queues",
  [wholeStructures, sameShareOfEach].map((scheme) => scheme(sizes, seededRandom(1))),
  [completeOrder, earlyStoppingOrder].map((scheme) => scheme(sizes, seededRandom(1))),
);
agree(
  "the mistakes in each triangle",
  [scores.map(argmax), infer([UNKNOWN, UNKNOWN, UNKNOWN]), infer(known)]
    .map((labels) => labels.filter((y) => y !== BEFORE).length),
  [1, 2, 0],
);
const libraryLearner = perceptronLearner(toy, { epochs: 5, seed: 1 });
const thirty = annotate(gold, queue, 0.3), handMade = await selfLearn(thirty, 2);
const partly = toy.pool.map(({ input }, i) => ({ input, known: thirty[i] }));
const { model: libraryModel } = await sspan(libraryLearner, toy.initial, partly, { rounds: 2 });
agree("SSPAN over the perceptron", handMade, libraryModel.slice(0, handMade.length));
const alone = guides["the initial set alone"];
claim("CoDL does harm", learnt[0]["Test F1"] < alone);
claim("Bought labels help", learnt.slice(2).every((row) => row["Test F1"] > alone));

const fillingLead = (runs: DataFrame, task: string, budget: number) => {
  const all = leads(where(runs, "task", task), "complete", "filled");
  return mean(all.query(all["budget"].eq(budget))["lead"].values);
};
const [transitive, unconstrained] = Object.keys(worlds)
  .map((task) => [20, 50, 80].map((budget) => fillingLead(toyRuns, task, budget)));
claim("One curve climbs", transitive[0] < transitive[1] && transitive[1] < transitive[2]);
claim("The other does not", unconstrained.every((lead) => lead < 2));
agree("the points gained in the gaps", Math.round(mean(transitive)), 10);
claim("Far fewer are gained in F1", mean(bySeed(toyRuns, "transitive", "complete")) < 3);

const worth = Object.fromEntries(
  rowsOf<Record<string, number>>(await storedTasks())
    .map((row) => [row.task, row["F1, whole pool"] - row["F1, initial set"]]),
);
claim("The temporal pool is worth little over a point", 1 < worth.temporal && worth.temporal < 1.5);
claim("From a tenth, it matters", worth["temporal-small"] > 4);
const [tenth, theirs, everything] = range(3).map((step) =>
  mean(held.filter((row) => row.step === step).map(({ f1 }) => f1))
);
claim("The first labels teach most", theirs - tenth > everything - theirs && everything > theirs);

const standing = (task: string, rival: string) => {
  const lead = estimate(bySeed(real, task, rival));
  return Math.abs(lead.mean) > lead.margin ? Math.sign(lead.mean) : 0;
};
agree("the tasks", tasks, ["chunking", "roles", "temporal", "temporal-small"]);
agree("ESPA against the poster", tasks.map((task) => standing(task, RIVALS[0])), [1, 0, 0, 1]);
claim("It is behind on chunking once Complete drops", standing("chunking", RIVALS[1]) === -1);
claim("It then leads nowhere", tasks.every((task) => standing(task, RIVALS[1]) <= 0));
agree(
  "our pairing and the library's",
  tasks.map((task) => RIVALS.map((rival) => bySeed(real, task, rival).toSorted())),
  findings.map(({ comparisons }) => comparisons.map(({ bySeed }) => bySeed.toSorted())),
);
for (const i of [1, 2]) {
  claim("A draw is not for want of seeds", power[i].detectable < power[i].published);
  claim("Its verdict is inconclusive", findings[i].comparisons[0].verdict === "inconclusive");
}
claim(
  "ESPA's advantage in the gaps is larger at 80% than at 20%",
  tasks.every((task) => fillingLead(real, task, 80) > Math.max(0, fillingLead(real, task, 20))),
);
const wrong = tasks.map((task) =>
  100 - mean(where(where(guessing, "task", task), "scheme", "espa")["filled"].values)
);
claim("One guess in twelve is wrong, at best", Math.abs(Math.min(...wrong) - 100 / 12) < 1);
claim("And one in three at worst", Math.abs(Math.max(...wrong) - 100 / 3) < 5);
