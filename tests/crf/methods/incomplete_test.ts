import assert from "node:assert/strict";
import { seededRandom } from "../../../lib/base/random.ts";
import { typedCorpus } from "../../../lib/corpus/sentence.ts";
import { buildDictionary, keepMentions, matchDictionary } from "../../../lib/corpus/thinning.ts";
import { toyDataset } from "../../../lib/corpus/toy.ts";
import { enumeratePaths } from "../../../lib/crf/enumeration.ts";
import { expectedEntityTokens } from "../../../lib/crf/expectation.ts";
import { iobesLabels, tagsOf } from "../../../lib/crf/labels.ts";
import { buildLattice, type Lattice, logScore } from "../../../lib/crf/lattice.ts";
import { buildExamples } from "../../../lib/crf/methods/examples.ts";
import { entityRatioOf } from "../../../lib/crf/methods/estimate.ts";
import { incomplete } from "../../../lib/crf/methods/incomplete.ts";
import { ratioHinge } from "../../../lib/crf/methods/ratio_hinge.ts";
import { METHODS } from "../../../lib/crf/methods/mod.ts";
import { TOY_RECIPE } from "../../../lib/lessons/toy_training.ts";
import { fusedOps } from "../../../lib/ops/fused/mod.ts";
import { tf } from "../../../lib/ops/tf.ts";
import { assess, tuneEntityBias } from "../../../lib/training/assess.ts";
import { fitTagger } from "../../../lib/training/fit.ts";

const labels = iobesLabels(["a", "b"]), L = labels.names.length;
const close = (a: number, b: number, within: number) =>
  assert(Math.abs(a - b) <= within, `${a} ≠ ${b}`);

function randomLattice(length: number, scale: number, seed: number, scheme = labels): Lattice {
  const { normal } = seededRandom(seed);
  return buildLattice(scheme, length, () => scale * normal());
}

/** Each path with its probability, and log Z. */
function enumerated(lattice: Lattice, mask?: Uint8Array) {
  const paths = enumeratePaths(lattice.labels, lattice.length, mask);
  const scores = paths.map((path) => logScore(lattice, path)), peak = Math.max(...scores);
  const logZ = peak + Math.log(scores.reduce((sum, score) => sum + Math.exp(score - peak), 0));
  const counts = paths.map((path) => path.filter((label) => label !== 0).length);
  return { logZ, expected: counts.reduce((sum, n, i) => sum + n * Math.exp(scores[i] - logZ), 0) };
}

Deno.test("the expected number of entity tokens is what enumeration gives", () => {
  for (const scheme of [labels, iobesLabels(["a"], { constrained: false })]) {
    for (const scale of [0, 1, 30]) {
      for (let length = 1; length <= 4; length++) {
        const lattice = randomLattice(length, scale, length, scheme);
        close(expectedEntityTokens(lattice).value, enumerated(lattice).expected, 1e-9);
      }
    }
  }
});

Deno.test("a long sentence of extreme scores still has a finite expectation and gradient", () => {
  const { value, gradient } = expectedEntityTokens(randomLattice(500, 1000, 1));
  assert(value > 0 && value <= 500 && gradient.every(Number.isFinite));
});

Deno.test("the hinge and its gradient match enumeration and finite differences, on each side", () => {
  const sentences = [
    { tokens: ["x", "y", "z"], spans: [{ start: 0, end: 2, type: "a" }] },
    { tokens: ["x", "y"], spans: [] },
  ];
  const lengths = [3, 2],
    lattices = lengths.map((T) => randomLattice(T, 1, T)),
    P = labels.pairs.length;
  const share = () => lattices.reduce((sum, lattice) => sum + enumerated(lattice).expected, 0) / 5;
  const penalty = { weight: 3, low: 0.8, high: 1.2 };
  // Too many entities, too few, and within the margin.
  for (const ratio of [share() / 2, share() * 2, share()]) {
    const method = ratioHinge(ratio, penalty);
    const allowed = buildExamples(method, labels, [{ types: ["a", "b"], sentences }]).map((e) =>
      e.allowed
    );
    const exact = () =>
      lattices.reduce(
        (sum, each, s) => sum + enumerated(each).logZ - enumerated(each, allowed[s]).logZ,
        0,
      ) +
      3 * 2 * Math.max(0, share() - 1.2 * ratio, 0.8 * ratio - share());
    tf.tidy(() => {
      const { value, grad } = tf.valueAndGrad((x) =>
        method.loss!({
          logPotentials: x as tf.Tensor2D,
          labels,
          allowed,
          lengths,
          ops: fusedOps,
          logZ: null!,
        })
      )(tf.tensor2d(lattices.flatMap(({ logPotentials }) => [...logPotentials]), [5, P]));
      close(value.dataSync()[0], exact(), 1e-4);
      const gradient = grad.dataSync().values();
      for (const { logPotentials } of lattices) {
        logPotentials.forEach((x, i) => {
          const [up, down] = [1e-5, -1e-5].map((step) => (logPotentials[i] = x + step, exact()));
          logPotentials[i] = x;
          close(gradient.next().value!, (up - down) / 2e-5, 1e-5);
        });
      }
    });
  }
});

Deno.test("a token that nobody looked at may be anything, under every method", () => {
  const sentence = {
    tokens: ["w", "x", "y", "z"],
    spans: [{ start: 0, end: 1, type: "a" }],
    unannotated: [{ start: 1, end: 3 }],
  };
  for (const method of [...Object.values(METHODS), incomplete(0.9)]) {
    const [{ allowed }] = buildExamples(method, labels, [{
      types: ["a", "b"],
      sentences: [sentence],
    }]);
    assert.deepEqual([...allowed.subarray(L, 3 * L)], Array(2 * L).fill(1), method.name);
    const paths = enumeratePaths(labels, 4, allowed).map((path) => tagsOf(labels, path));
    assert(paths.every((tags) => tags[0] === "S-a"));
    assert.equal(paths.every((tags) => tags[3] === "O"), method.name !== "incomplete");
  }
});

Deno.test("an entity ratio adds each type's share, from the corpora that annotate it", () => {
  const corpus = (type: string, length: number, more = {}) => ({
    types: [type],
    sentences: [{ tokens: Array(length).fill("x"), spans: [{ start: 0, end: 2, type }], ...more }],
  });
  const corpora = [corpus("a", 10), corpus("b", 8, { unannotated: [{ start: 4, end: 8 }] })];
  close(entityRatioOf(corpora, ["a", "b"])!, 0.2 + 0.5, 1e-12);
  assert.equal(entityRatioOf(corpora, ["a", "c"]), undefined);
  close(entityRatioOf([corpus("a", 10)], ["x", "y"], { a: ["x", "y"] })!, 0.2, 1e-12);
});

Deno.test("a dictionary marks its longest matches, and drops a name that mostly misleads", () => {
  const sentence = (text: string, ...spans: [number, number][]) => (
    { tokens: text.split(" "), spans: spans.map(([start, end]) => ({ start, end, type: "a" })) }
  );
  const dictionary = buildDictionary([
    sentence("p53 binds p53 kinase", [0, 1], [2, 4]),
    sentence("was was was", [0, 1]),
  ]);
  const found = matchDictionary(dictionary, [sentence("p53 kinase was p53")])[0];
  assert.deepEqual(found, sentence("p53 kinase was p53", [0, 2], [3, 4]));
});

Deno.test("with a third of the mentions, an estimate and a tuned bias both win them back", async () => {
  const { train, devel: judged } = toyDataset({ train: 600, devel: 100, test: 1 }),
    types = ["protein"];
  const corpora = [typedCorpus(keepMentions(train, 1 / 3), types)],
    devel = [typedCorpus(judged, types)];
  const fit = (method: typeof METHODS.concat) =>
    fitTagger({
      corpora,
      devel,
      method,
      recipe: { ...TOY_RECIPE, batchSize: 16, epochs: 7 },
      errorRates: false,
    });
  const naive = await fit(METHODS.concat),
    patient = await fit(incomplete(entityRatioOf(devel, types)!));
  const { f1 } = naive.best.devel.micro;
  assert(patient.best.devel.micro.f1 > f1 + 15, `${patient.best.devel.micro.f1} against ${f1}`);
  assert(tuneEntityBias(naive.tagger, devel).bias > 0);
  assert(assess(naive.tagger, devel).assessment.micro.f1 > f1 + 15);
});
