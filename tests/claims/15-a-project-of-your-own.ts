import { claim, mean } from "partial-ner/course";

const counts = marked.map(({ entities }) => entities);
claim("The types are far from equally common", counts[0] > 3 * Math.min(...counts));
claim("The first three are the common ones", Math.min(...counts.slice(0, 3)) > counts[3]);
const [toRare, toCommon] = study.gaps;
claim("Favouring the rare types does clear harm", toRare.verdict === "worse");
claim("The opposite comes out ahead", toCommon.gap > 0);
claim("The new loss is inconclusive", second.gaps[0].verdict === "inconclusive");

const changeOn = (type: string) => {
  const [changed, baseline] = [toRare.arm, toRare.against].map((arm) =>
    mean(byType.filter((row) => row.arm === arm && row.type === type).map(({ F1 }) => F1))
  );
  return changed - baseline;
};
const gains = ["cell_line", "RNA"].map(changeOn);
claim("The rare types gain", gains.every((gain) => gain > 0));
claim("Protein loses more", -changeOn("protein") > Math.max(...gains));
claim("An average over types would look smaller", mean(toy.types.map(changeOn)) > toRare.gap);
claim("Four seeds find only gaps of several points", detectableGap(seedGaps) > 2);
