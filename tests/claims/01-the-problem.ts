import { agree, claim, keepTypes, spansToTags } from "partial-ner/course";

agree(
  "annotate and toIobes, with the library's",
  data.devel.map((one) => toIobes(annotate(one, ["DNA", "RNA"]))),
  data.devel.map((one) =>
    spansToTags(keepTypes(one, ["DNA", "RNA"]).spans, one.tokens.length, "iobes")
  ),
);
for (const one of Object.values(truths)) {
  agree("one column", toIobes(annotate(one, ["LOC"])), Places);
}
claim("One mention in N survives", survival.every((n) => Math.abs(n.marked - 100 / n.Folds) < 3));

const slopeOf = (way: string) => {
  const points = estimates.filter((point) => point.way === way);
  return sum(points.map((point) => point.Estimate)) /
    sum(points.map((point) => point["True rate"]));
};
agree("the slopes", ["Concat", "Ask the right fold"].map(slopeOf), [0.2, 1], 0.2);
const [ceiling, concatenated, rightFold] = scores.filter(({ Folds }) => Folds === 5).map(({ F1 }) =>
  F1
);
claim("Concat falls almost silent", concatenated < rightFold / 4);
claim("With one fold the three agree", new Set(scores.slice(0, 3).map(({ F1 }) => F1)).size === 1);

if (data.name === "jnlpba") {
  claim("The right fold comes near to Standard", rightFold > 0.8 * ceiling);
  claim("Most mentions have several tokens", percent(inTrain.map((m) => m.words.length > 1)) > 50);
  claim("Over 40% are new", percent(inTest.map((m) => !known.has(m.words.join(" ")))) > 40);
  claim(
    "The paper's Entity column fits tagged tokens",
    table1.every((row) => row["paper: Entity"] > (row.mentions + row["tagged tokens"]) / 2),
  );
  const paperTotal = sum(table1.filter(({ N }) => N === 3).map((row) => row["paper: Sent."]));
  const repeats = data.train.length - labelsInTrain.size;
  agree("the sentences", [paperTotal, data.train.length, repeats], [16_713, 16_807, 71]);
  claim("Some recurring sentences are labelled differently", relabelled.length > 0);
}

agree(
  "the lengths, without the extra blocks and the last",
  realBlocks.slice(0, -1).map((b) => blocks[b]),
  data.devel.slice(0, realBlocks.length - 1).map(({ tokens }) => tokens.length),
);
if (copy.title.endsWith(".tsv")) {
  const cut = copy.text.match(/\n\s*\n\S+\t[IE]-/g)!.length;
  const cutTwice = copy.text.match(/\n\s*\n\S+\tI-\S+(?=\s*\n\s*\n)/g)?.length ?? 0;
  agree("the drift and its cuts", [drift.at(-1)!["Tokens late"], cut - cutTwice], [200, 207]);
}
