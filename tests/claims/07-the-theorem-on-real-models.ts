import { agree, claim, theoremBounds } from "partial-ner/course";
import { requireStored } from "../tests/stored_counts.ts";

agree("the judges who object", Object.values(answers).map((a) => sum(wrongTypes(truth, a.spans))), [
  0,
  1,
  2,
  3,
]);
const recorded = partial.test.errorRates, recordedRates = types.map((type) => recorded.types[type]);
agree(
  "the bounds",
  { lower: b.lower, sharperLower: b.sharper, upper: b.upper },
  theoremBounds(recordedRates),
);
const ties = 2.5 / errors.length;
agree("the rates from entities, and by Equations 2 and 3", [fullRate, rates], [
  recorded.all,
  recordedRates,
], ties);
claim("No epoch lies outside its bounds", taggers.length > 100 && outside.length === 0);

const partials = history(partial),
  [atFirst, atBest] = [partials[0], partials[partial.keptEpoch - 1]];
claim(
  "Partial's ceiling and error both fall",
  atBest.upper < atFirst.upper && atBest.all < atFirst.all,
);
claim("The error is nearer the ceiling", partials.every((e) => e.upper - e.all < e.all - e.lower));
claim("Concat's ceiling is above 1", taggers.every((t) => t.method !== "concat" || t.upper > 1));
claim("m is between 1 and 2", withM["m"].min() > 1 && withM["m"].max() < 2);
claim("RNA's rate is the lowest", Math.min(...rates) === rates[4]);

agree("the chance of no error", byChance[0], rates.reduce((p, rate) => p * (1 - rate), 1));
const byOverlap = sum(rates) - (1 - byChance[0]), slack = sum(rates) - fullRate;
claim("Chance is most of the slack, and not all", slack / 2 < byOverlap && byOverlap < slack);
const ratios = types.flatMap((one, i) => types.slice(0, i).map((other) => together(one, other)));
agree("the pair that stands out", together("cell_type", "cell_line"), Math.max(...ratios));
agree("the divisions of five things", divisions.length, 52);
const [tightest] = divisions.filter(({ N }) => N === 4).sort((a, b) => a.upper - b.upper);
claim("The best pair to join includes protein", tightest.corpora.includes("protein + "));
const meanM = (name: string) => withM.query(withM["method"].eq(name))["m"].mean();
claim(
  "The sum flatters Propagate",
  meanM("propagate") < Math.min(meanM("partial"), meanM("standard-all")),
);
claim("The theorem settles no pair", proved.length === 0);
claim(
  "The ceiling ranks well",
  guessed.length > 0.85 * pairs.length && guessed.length < pairs.length,
);

claim("F1 is above 70, and most sentences wrong", partial.test.micro.f1 > 70 && b.all > 0.5);
const [fewest, most] = [bySize[0], bySize[5]];
claim("Full sentences go wrong more", most["sentences wrong"] > fewest["sentences wrong"] + 20);
claim("Their entities do not", most["100 − F1"] < fewest["100 − F1"]);

requireStored("errors", errors);
