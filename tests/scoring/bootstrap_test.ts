import assert from "node:assert/strict";
import { type Random, seededRandom } from "../../lib/base/random.ts";
import {
  countBySentence,
  countTriples,
  documentSizes,
  MIN_DOCUMENTS,
  pairedBootstrap,
  pairedInterval,
  type SentenceCounts,
} from "../../lib/scoring/bootstrap.ts";

/** One gold and one predicted entity a sentence, so that F1 is the share that are right. */
const run = (right: (sentence: number) => boolean, length = 400): SentenceCounts =>
  Array.from({ length }, (_, i) => [right(i) ? 1 : 0, 1, 1]);

Deno.test("the interval of a proportion is the normal approximation's", () => {
  const { difference, low, high } = pairedBootstrap([run((i) => i < 200)], [run(() => false)]);
  const reach = 1.96 * 100 * Math.sqrt(0.5 * 0.5 / 400);
  assert.equal(difference, 50);
  assert.ok(Math.abs(low - (50 - reach)) < 0.5 && Math.abs(high - (50 + reach)) < 0.5);
});

Deno.test("pairing cancels the luck that both systems share", () => {
  const a = run((i) => i < 208), b = run((i) => i < 200), unrelated = run((i) => i % 2 === 0);
  assert.deepEqual(pairedBootstrap([a], [a]), { difference: 0, low: 0, high: 0 });
  assert.ok(pairedBootstrap([a], [b]).low > 0);
  assert.ok(pairedBootstrap([a], [unrelated]).low < 0);
});

Deno.test("seeds that disagree widen the interval", () => {
  const all = run(() => true), none = run(() => false);
  const interval = pairedBootstrap([all, none], [none, all]);
  assert.deepEqual(interval, { difference: 0, low: -100, high: 100 });
});

Deno.test("runs that do not pair up are refused", () => {
  const a = run(() => true);
  assert.throws(() => pairedBootstrap([a], [run(() => true, 3)]), /different sentences/);
  assert.throws(() => pairedBootstrap([a, a], [a]), /2 runs with 1/);
});

const ENTITY = { start: 0, end: 1, type: "gene" };

/** Documents of 8 sentences. Each has its own chance of a right answer, so the true F1 is 50. */
function clustered(documents: number, random: Random) {
  const chances = Array.from({ length: documents }, () => 0.1 + 0.8 * random.uniform());
  const gold = chances.flatMap((_, d) => Array(8).fill({ spans: [ENTITY], document: `d${d}` }));
  const predicted = gold.map((_, s) => [
    random.uniform() < chances[s >> 3] ? ENTITY : { ...ENTITY, type: "cell" },
  ]);
  return { gold, predicted, wrong: run(() => false, gold.length) };
}

Deno.test("by document the interval covers the true F1, and by sentence it does not", () => {
  const random = seededRandom(1, "coverage"), trials = 300;
  const coverage = (documents: number, count: typeof countBySentence) => {
    let covered = 0;
    for (let seed = 0; seed < trials; seed++) {
      const { gold, predicted, wrong } = clustered(documents, random);
      const counts = count(gold, predicted);
      const { low, high } = pairedBootstrap([counts], [wrong], { resamples: 200, seed });
      if (low <= 50 && 50 <= high) covered++;
    }
    return covered / trials;
  };
  assert.ok(coverage(50, countBySentence) > 0.91);
  assert.ok(coverage(MIN_DOCUMENTS, countBySentence) > 0.87);
  assert.ok(coverage(50, countTriples) < 0.85);
});

Deno.test("counts keep their documents through JSON, and triples can be given them", () => {
  const { gold, predicted, wrong } = clustered(20, seededRandom(1, "json"));
  const saved = JSON.parse(JSON.stringify(countBySentence(gold, predicted)));
  const documents = documentSizes(gold);
  assert.deepEqual(
    pairedBootstrap([wrong], [saved]),
    pairedBootstrap([wrong], [countTriples(gold, predicted)], { documents }),
  );
  assert.throws(() => pairedBootstrap([wrong], [wrong], { documents: [3] }), /hold 3 sentences/);
});

Deno.test("documents are runs of neighbours, and too few of them are not resampled", () => {
  const marked = (ids: string) => [...ids].map((id) => ({ document: id === "." ? undefined : id }));
  assert.deepEqual(documentSizes(marked("aab..cdefghiaaa")), [2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3]);
  assert.equal(documentSizes(marked("aabcdefghi......")), undefined);
  assert.equal(documentSizes([]), undefined);
});

Deno.test("three to five seeds give a 95% interval, whichever luck is the greater", () => {
  const { normal } = seededRandom(1), studies = 500, resamples = 200;
  const rival = { f1: 0, resamples: new Float64Array(resamples) };
  // Standard deviations of a gap whose truth is 0: by the test set, which all seeds share, and by seed.
  for (const [ofTest, ofSeed] of [[1, 0.1], [1, 1], [0.1, 1]]) {
    for (const seeds of [3, 4, 5]) {
      let covered = 0;
      for (let study = 0; study < studies; study++) {
        const luck = ofTest * normal(), drawn = rival.resamples.map(() => ofTest * normal());
        const runs = Array.from({ length: seeds }, () => luck + ofSeed * normal())
          .map((f1) => ({ f1, resamples: drawn.map((change) => f1 + change) }));
        const { low, high } = pairedInterval(runs, runs.map(() => rival), study);
        if (low <= 0 && 0 <= high) covered++;
      }
      // The share has a standard error of 1%. In the last case, resampling alone covers 78% to 86%.
      assert.ok(covered / studies > 0.92, `${covered} of ${studies}: ${[ofTest, ofSeed, seeds]}`);
    }
  }
});
