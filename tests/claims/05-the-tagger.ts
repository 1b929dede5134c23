import { claim, sum } from "partial-ner/course";

const weights = sum([...variables.values()].map(({ size }) => size));
claim("There are about a quarter of a million weights", Math.abs(weights / 250_000 - 1) < 0.15);
agree("the sizes in the diagram", [
  wordVector("a").size,
  spelling("ZQF-7").size,
  represent(["a"])[0].size,
  labels.pairs.length,
  labels.names.length,
], [200, 128, 100, 141, 21]);
agree("the recipe", [recipe.batchSize, recipe.clip, recipe.dropout], [32, 5, 0.25]);
agree("the unit's memory", unit.memory, [0, 0, 1, 1, 1, 1, 0, 0, 0], 0.005);
agree(
  "the tokens that move",
  Object.values(levels).map((row) => [...row].map((x) => x === 0 ? 0 : x >= 0.5 ? 1 : x).join("")),
  ["11111", "11100", "00111", "00100"],
);
agree("the slopes", slopes.map((s) => s.measured), slopes.map((s) => s.predicted), 5e-4);
claim("The toy tagger passes 80 F1", fit.best.devel.micro.f1 > 80);
claim("It trains with the layer too", compared["With the layer"] > 80);
claim("ZQF-7 is new", [fit.tagger, shipped].every((one) => !one.vocabulary.words.has("zqf-7")));

const [zqf, promoter, cells] = theirs.spans;
agree("the JNLPBA tagger's types", [zqf.type, promoter.type], ["protein", "DNA"]);
claim("It is surer of the DNA", promoter.confidence > 0.9 && cells.confidence < 0.9);
const [bare] = tagTokens(shipped, [words.filter((word) => !["the", "promoter"].includes(word))]);
agree("IL-4 without its promoter", bare.spans[1].type, "protein");
// As exercise 4 leaves it: the variable is still made, and no longer used.
const normalised: CreateEncoder = (parts) => {
  const { width, encode } = biLstmEncoder(parts);
  parts.variable("A", [width, width], width);
  const layer = (x: tf.Tensor) => {
    const { mean, variance } = tf.moments(x, 1, true);
    return x.sub(mean).div(variance.add(1e-5).sqrt());
  };
  return { width, encode: (...inputs) => layer(encode(...inputs)) };
};
claim("Exercise 4's layer trains", await develF1(normalised) > 70);
