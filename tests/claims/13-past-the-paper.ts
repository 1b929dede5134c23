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
