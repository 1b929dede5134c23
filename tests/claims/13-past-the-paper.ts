import { claim } from "partial-ner/course";

const [atItsWord, biased, byRatio, every] = missing;
const lost = (key: "precision" | "recall") => every[key] - atItsWord[key];
claim("O at its word costs recall", lost("recall") > 20 && lost("recall") > 2 * lost("precision"));
for (const { method, recall } of [biased, byRatio]) {
  claim(`${method} wins much back`, recall - atItsWord.recall > lost("recall") / 2);
}
agree("the coarse paths", enumeratePaths(labels, tokens.length, allowed).length, 4);
claim(
  "Coarse sentences lift both",
  levels[1].fine > levels[0].fine + 5 && levels[1].coarse > levels[0].coarse + 5,
);
claim("A gap is left", levels[1].coarse > levels[1].fine + 2);
claim("Guidelines win under both rules", byRule.every((row) => row.Guidelines > row.Merged + 5));
claim(
  "The two answers differ",
  asked("whole").spans.some((e) => e.end > e.start + 1) &&
    asked("first").spans.every((e) => e.end === e.start + 1),
);
agree("what is left", confusableTypes(family, [["molecule"], ["protein"], ["DNA"]]).size, 0);

const meanOf = (rows: object[], wanted: object, key = "f1") =>
  mean(
    rows.filter((row) =>
      Object.entries(wanted).every(([k, value]) => Reflect.get(row, k) === value)
    )
      .map((row) => Reflect.get(row, key)),
  );
const realF1 = (marking: string, method: string) => meanOf(realRuns, { marking, method });
const full = realF1("100%", "concat");
agree(
  "the dictionary's share",
  meanOf(realRuns, { marking: "dictionary" }, "kept_share"),
  0.5,
  0.05,
);
claim("Both come within a few points", full - realF1("50%", "incomplete") < 5);
claim("The ratio is over three behind, as the manual says", full - realF1("50%", "incomplete") > 3);
claim("The bias does better", realF1("50%", "concat+bias") > realF1("50%", "incomplete"));
claim("The ratio costs when nothing is missing", realF1("100%", "incomplete") < full - 1);
for (const method of Object.keys(entrants)) {
  claim(
    `The dictionary is far worse by ${method}`,
    realF1("dictionary", method) < realF1("50%", method) - 5,
  );
}
const lead = (test_corpus: unknown, method: string) =>
  meanOf(pairs, { test_corpus, method }) - meanOf(pairs, { test_corpus, method: "separate" });
for (const corpus of new Set(pairs.map((row) => row.test_corpus))) {
  claim("The other's tagger is far behind", lead(corpus, "other") < -10);
  claim("Merging costs little", lead(corpus, "merged") > -2);
  claim("And most on BC2GM", lead(corpus, "merged") >= lead("BC2GM", "merged"));
  claim("One tagger is within a point of two", Math.abs(lead(corpus, "guidelines")) < 1);
}
claim("Guidelines win it back", lead("BC2GM", "guidelines") > -0.2);
