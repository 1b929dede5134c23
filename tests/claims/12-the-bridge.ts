import { bestPathLikelihood, claim, rowsOf } from "partial-ner/course";

agree(
  "Ning's bits and Zhi's loss",
  both.map((r) => r.Ning),
  both.map((r) => r.Zhi),
);
agree(
  "the bits by jumps",
  offers.map(({ type }) => bitsByJumps(believed, type)),
  offers.map((o) => o.Bits),
);
agree("the best offer", offers.toSorted((a, b) => b.Bits - a.Bits)[0].type, "cell_line");
claim("Most of hard EM's loss is made up", hard - paidFor > 2 * paidFor);

for (const { model, complete, types, efforts } of surveys) {
  const each = types.map(({ bits }) => bits), share = efforts["type-wise"].bits / complete.bits;
  claim(`${model}: the sandwich`, Math.max(...each) <= complete.bits && complete.bits <= sum(each));
  claim(`${model}: one type is a little over a fifth`, 0.2 < share && share < 0.27);
  if (model === "uniform") claim("Counting gives dozens of bits", complete.bits > 36);
  if (model === "initial") claim("It is overconfident", complete.surprise > complete.bits);
  if (model === "trained") {
    claim("A few bits, over four times one type's", complete.bits < 5 && share < 0.25);
  }
}
const ofInitial = surveys.filter(({ model }) => model === "initial").map(({ complete }) =>
  complete
);
claim(
  "On average it meets several times what it expected",
  mean(ofInitial.map(({ surprise }) => surprise)) > 3 * mean(ofInitial.map(({ bits }) => bits)),
);
claim(
  "Token-wise never loses",
  buys.every(({ scheme, bits }) => scheme !== "token-wise" || bits >= 1),
);

const meanF1 = (frame: typeof table2, name: string) =>
  mean(
    rowsOf<{ method: string; f1: number }>(frame).filter((r) => r.method.endsWith(name)).map((r) =>
      r.f1
    ),
  );
const [small, partial, all] = method.map((name) => meanF1(table2, name));
claim("Partial is level by the label", Math.abs(partial - small) < 1);
claim("It loses a few points by the token", all - partial > 1 && all - partial < 5);

agree("where EM settles", [em(0.45)[20].hard, em(0.55)[20].hard], [0.14, 0.94]);
agree("where soft EM goes", [em(0.05)[20].soft, em(0.95)[20].soft], [TRUTH, TRUTH], 0.01);
claim("On the toy corpus, hard EM is far behind", hardly.devel.f1 < softly.devel.f1 - 15);
const afterOneEpoch = async (loss: Loss) => {
  const few = toyDataset({ train: 100 });
  const { tagger } = await trainOnToy(few, { ...METHODS.partial, loss }, { epochs: 1 });
  return tagger.network.variables.get("crf.bias")!.dataSync();
};
agree(
  "our loss and the library's",
  await afterOneEpoch(hardLoss),
  await afterOneEpoch(bestPathLikelihood),
  1e-3,
);

const [marginal, cold, warm, sspan] = ["likelihood", "cold start", "warm start", "SSPAN"]
  .map((name) => meanF1(bridge.scores, name));
claim("The cold start does real harm", cold < marginal - 3);
claim("The warm start does little or none", Math.abs(warm - marginal) < 1);
claim("SSPAN is behind it", sspan < warm - 1);
