import { claim, marginalLoss, partialMask, rowsOf } from "partial-ner/course";

agree("Concat's belief", underConcat.at(-1), 0.25, 0.03);
claim("Partial learns who Ada is", underPartial.at(-1)! > 0.95);
agree("the allowed paths", [agreeing.length, everyPath.length], [4, 27]);
agree("the mask's paths", enumeratePaths(labels, 3, placesMask), agreeing);
agree("the mask from the truth", maskOf(labels, [PER, O, LOC], ["LOC"]), placesMask);
agree(
  "the library's loss",
  lossWith(["LOC"]),
  marginalLoss(bumpy, partialMask(iobes, truth, ["LOC"])),
);
agree("Partial's target", aboutAda(placesMask), [2 / 9, 7 / 9, 0]);

const [concat, partial, standard] = history.slice(-3);
claim("Partial is far above Concat", partial.f1 > concat.f1 + 30);
claim("Partial comes near to Standard", partial.f1 > standard.f1 - 6);
claim("Concat is still climbing", concat.f1 > history.at(-6)!.f1);
claim("Concat's trouble is recall", concat.recall < 40 && concat.precision > 80);
claim("Only the withheld type is lost", byType.every(({ f1 }, i) => i < 2 ? f1 > 80 : f1 < 5));
claim("Withholding raises the doubt", doubt(uncovered) > 10 * doubt(models.get("Partial")!));

for (const tau of [2, 1, 0.5, 0.25, 0.1, 0.02]) {
  const distances = sweep(tau).map((row) => row["Marginal loss"] - row.Gap);
  claim(
    "The bounds hold",
    distances.every((d) => -tau * Math.log(4) <= d && d <= tau * Math.log(27)),
  );
}

const stored = Map.groupBy(
  rowsOf<{ method: string; f1: number; paper: number }>(runs),
  (run) => run.method,
);
const [realConcat, realPartial, realStandard] = method.map((m) =>
  mean(stored.get(m)!.map(({ f1 }) => f1))
);
claim("Partial is within three points of Standard", realStandard - realPartial < 3);
claim("Concat falls further than in the paper", realConcat < stored.get("concat")![0].paper);
