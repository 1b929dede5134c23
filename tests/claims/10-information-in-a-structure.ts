import { claim, tagging } from "partial-ner/course";

agree("the counts", left.map((names) => names.length), [24, 12, 4, 4, 1, 1, 1]);
agree(
  "our race and the library's",
  range(7).map((k) => information(race, k)),
  exactInformation(chain(4)),
);

const overstated = skewed.map((row) => row["I₃, by counting"] - row["I(Y; A₃)"]);
claim("Counting overstates, unless uniform", overstated.every((bits, i) => bits > 1e-9 === i > 0));
agree(
  "which annotators keep the theorem",
  annotators.map((row) => Math.abs(row.information - row.mutualInformation) < 1e-9),
  [true, true, false],
);

const thirdIsInside: Known = Array(10).fill(null).with(2, 2);
agree("countBio and the library", countBio(thirdIsInside), tagging(10).count(thirdIsInside));
agree("countRankings", countRankings("ABCDEFGHIJ", ["AB", "BC", "CD", "DE"]), 3_628_800 / 120);
agree("the extra bits", strengths.map((row) => row["Extra bits, at best (%)"] / 100), [
  1.05,
  0.1,
  0.1,
], 0.05);
