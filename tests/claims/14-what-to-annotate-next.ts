import { claim } from "partial-ner/course";

const bitsOf = (type: string, given = "no answer yet") =>
  afterwards.find((row) => row.type === type && row.given === given)!.bits;
claim("Protein is the best question", ranked[0].types[0] === "protein");
claim("It is all but sure that there is no RNA", bitsOf("RNA") < 0.1);
claim("The five add up to more than the path", bitsApart > completeBits(beliefs) + 0.1);
agree("what the ranked ones add", sum(ranked.map(({ bits }) => bits)), completeBits(beliefs), 0.02);
claim("One answer makes DNA nearly worthless", bitsOf("DNA", "Zfx2 is a protein") < 0.1);
claim(
  "The other makes it the best",
  types.every((type) => bitsOf(type, "no protein") <= bitsOf("DNA", "no protein")),
);

const [byChance, byBits] = [curves.slice(0, budgets.length), curves.slice(budgets.length)];
const later = (rows: typeof curves) => mean(rows.slice(1).map(({ f1 }) => f1));
agree("the first round", byBits[0].f1, byChance[0].f1);
claim("Choosing pulls ahead", later(byBits) > later(byChance) + 3);
claim("With far more mentions", byBits.at(-1)!.mentions > 1.5 * byChance.at(-1)!.mentions);

const last = (questions: string) => points.findLast((point) => point.questions === questions)!;
const names = [...new Set(points.map(({ questions }) => questions))];
const [winner, charged] = [last("By bits, one type"), last("By bits, one type, both limits")];
const chance = Math.max(last("Random, one type").devel, last("Random, all types").devel);
for (const name of names.filter((name) => !name.startsWith("Random"))) {
  claim(`${name} beats chance`, last(name).devel > chance);
  claim("One type gains most", last(name).devel <= winner.devel);
}
claim(
  "Nearly three times the mentions",
  winner.mentions > 0.5 && winner.mentions < 0.6,
);
claim(
  "Little lead over whole sentences",
  Math.abs(charged.devel - last("By bits, all types, both limits").devel) < 0.7,
);
claim("Questions of one type touch most of it", charged.reading > 0.5);
claim(
  "Mention for mention, the winner does worse than chance",
  points.some((point) =>
    point.questions === winner.questions && point.mentions > 0.2 && point.devel < chance
  ),
);
const asMany = byBits.find(({ mentions }) => mentions >= byChance.at(-1)!.mentions)!;
claim("On the toy, the lead in mentions is gone", asMany.f1 < byChance.at(-1)!.f1 + 3);

claim(
  "Every interval lies above zero, but for least confidence",
  gaps.length === 6 && gaps.every(({ name, low }) => low > 0 === name.startsWith("By bits")),
);
const gainOf = (name: string) =>
  gaps.find((gap) => gap.group === "JNLPBA" && gap.name === name)!.gap;
claim(
  "Single types gain most",
  gaps.every(({ group, gap }) => group !== "JNLPBA" || gap <= gainOf("By bits, one type")),
);
claim(
  "Bits are level with least confidence",
  Math.abs(gainOf("By bits, all types") - gainOf("Least confidence, all types")) < 0.3,
);
const shortBy = (limit: string) =>
  74.75 - goal.find((row) => row.limit === limit && row.recipe === "strong")!.f1;
agree("short, with its decisions", shortBy("decisions"), 0.1, 0.05);
agree("short, with both limits", shortBy("both"), 0.7, 0.05);
claim("Each has three seeds", goal.every(({ seeds }) => seeds === 3));
