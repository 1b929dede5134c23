import assert from "node:assert/strict";
import { seededRandom } from "../../lib/base/random.ts";
import {
  keepChances,
  learnVectors,
  noiseTable,
  SKIP_GRAM,
  type SkipGramSettings,
} from "../../lib/vectors/skipgram.ts";
import { selectText } from "../../lib/vectors/text.ts";
import { nearestWords } from "../../lib/vectors/word_vectors.ts";

/** Toy text, in which words of one kind share their contexts. */
function toyText(sentences: number): string[][] {
  const { pick } = seededRandom(1, "toy text");
  const kinds = [
    [["the", "active"], ["kinase", "ligase", "protease"], ["binds", "cleaves"], ["it"]],
    [["the", "resting"], ["monocyte", "neuron", "platelet"], ["divides", "dies"], ["slowly"]],
  ];
  return Array.from({ length: sentences }, () => pick(kinds).map(pick));
}

/** The same algorithm on the same random numbers, in plain float64. */
function learnPlainly(text: string[][], words: readonly string[], settings: SkipGramSettings) {
  const { dimensions, window, negatives, passes, firstRate, lastRate, seed } = settings;
  const sentences = text.map((s) => s.map((word) => words.indexOf(word)).filter((w) => w >= 0));
  const tokens = sentences.flat();
  const counts = words.map((_, w) => tokens.filter((token) => token === w).length);
  const keep = keepChances(counts, settings.subsampling);
  const { chances, aliases } = noiseTable(counts);
  const start = seededRandom(seed, "skip-gram", "start");
  const inputs = words.map(() =>
    Array.from({ length: dimensions }, () => (2 * start.uniform() - 1) / dimensions)
  );
  const outputs = words.map(() => Array<number>(dimensions).fill(0));

  let state = BigInt(seededRandom(seed, "skip-gram", "draws").integer(2 ** 32));
  const uniform = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
  const noise = () => {
    const word = Math.floor(uniform() * words.length);
    return uniform() < chances[word] ? word : aliases[word];
  };
  const step = (neighbour: number, centre: number, rate: number) => {
    const targets = [
      centre,
      ...Array.from({ length: negatives }, noise).filter((w) => w != centre),
    ];
    const input = [...inputs[neighbour]];
    for (const [target, output] of targets.map((w) => [w, [...outputs[w]]] as const)) {
      const score = input.reduce((sum, x, i) => sum + x * output[i], 0);
      const error = (target === centre ? 1 : 0) - 1 / (1 + Math.exp(-score));
      for (let i = 0; i < dimensions; i++) {
        inputs[neighbour][i] += rate * error * output[i];
        outputs[target][i] += rate * error * input[i];
      }
    }
  };

  let done = 0;
  for (let pass = 0; pass < passes; pass++) {
    for (const sentence of seededRandom(seed, "skip-gram", "pass", pass).shuffled(sentences)) {
      const rate = firstRate + (lastRate - firstRate) * done / (passes * tokens.length);
      const kept = sentence.filter((word) => uniform() < keep[word]);
      kept.forEach((centre, t) => {
        const reach = 1 + Math.floor(uniform() * window);
        kept.forEach((neighbour, n) => {
          if (n !== t && Math.abs(n - t) <= reach) step(neighbour, centre, rate);
        });
      });
      done += sentence.length;
    }
  }
  return inputs.flat();
}

const SMALL = { ...SKIP_GRAM, dimensions: 16, window: 2, subsampling: 0.03, passes: 3 };

for (const dimensions of [8, 200]) {
  Deno.test(`the kernel follows plain TypeScript in ${dimensions} dimensions`, () => {
    const text = [...toyText(60), ["the", "hapax", "dies"], [], ["it"]];
    const settings = { ...SMALL, dimensions, firstRate: 0.2 };
    const { words, values } = learnVectors(text, settings);
    const gapTo = (expected: number[]) =>
      Math.max(...expected.map((x, i) => Math.abs(x - values[i])));
    assert.ok(gapTo(learnPlainly(text, words, settings)) < 1e-4);
    assert.ok(gapTo(learnPlainly(text, words, { ...settings, firstRate: 0.19 })) > 1e-3);
  });
}

Deno.test("words that share contexts become neighbours", () => {
  const vectors = learnVectors(toyText(2000), SMALL);
  const nearest = (word: string) => nearestWords(vectors, word, 2).map((n) => n.word).sort();
  assert.deepEqual(nearest("kinase"), ["ligase", "protease"]);
  assert.deepEqual(nearest("Neuron"), ["monocyte", "platelet"]);
  assert.throws(() => nearest("absent"), /no vector for "absent"/);
});

Deno.test("a seed fixes every bit, whatever was learnt before", () => {
  const first = learnVectors(toyText(50), SMALL);
  assert.notDeepEqual(learnVectors(toyText(50), { ...SMALL, seed: 2 }), first);
  assert.deepEqual(learnVectors(toyText(50), SMALL), first);
});

Deno.test("rare words get no vector, frequent ones come first, and progress ends at 1", () => {
  const shares: number[] = [];
  const text = [["constructor", "once", "__proto__"], ["__proto__", "constructor", "__proto__"]];
  const { words } = learnVectors(text, SMALL, (share) => shares.push(share));
  assert.deepEqual(words, ["__proto__", "constructor"]);
  assert.equal(shares.at(-1), 1);
  assert.throws(() => learnVectors([["once"]], SMALL), /no word occurs 2 times/);
  assert.throws(() => learnVectors(text, { ...SMALL, dimensions: 50 }), /multiple of 8/);
});

Deno.test("the alias table draws words in proportion to count^¾", () => {
  const { chances, aliases } = noiseTable([10_000, 81, 16, 16, 1]);
  const mass = [...chances];
  aliases.forEach((alias, word) => mass[alias] += 1 - chances[word]);
  [1000, 27, 8, 8, 1].forEach((weight, w) =>
    assert.ok(Math.abs(mass[w] / 5 - weight / 1044) < 1e-9)
  );
});

Deno.test("subsampling thins frequent words alone", () => {
  assert.deepEqual(keepChances([160, 40, 10, 10, 100], 1 / 32).slice(0, 3), [0.3125, 0.75, 1]);
});

Deno.test("text is lower-cased and distinct, with no held-out sentence in any tokenisation", () => {
  const candidates = [["IL-2", "binds"], ["Tat-1", "acts"], ["tat-1", "Acts"], [
    "tat",
    "-1",
    "acts",
  ]];
  assert.deepEqual(selectText(candidates, [["il", "-", "2", "Binds"]]), [
    ["tat-1", "acts"],
    ["tat", "-1", "acts"],
  ]);
});
