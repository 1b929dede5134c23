import assert from "node:assert/strict";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { biLstmEncoder } from "../../lib/tagger/encoder.ts";
import { tagTokens } from "../../lib/tagger/entities.ts";
import { rounded } from "../../lib/tagger/rounded.ts";
import { disposeTagger, readWeights, type Tagger, writeWeights } from "../../lib/tagger/tagger.ts";
import { tagWithLattices } from "../../lib/tagger/tagging.ts";
import { tinyProblem } from "../training/support.ts";

const TEXT = [
  ...toyDataset({ train: 1, devel: 1, test: 30 }).test.map(({ tokens }) => tokens),
  ["", "𝛼-unseen", "THE", "the", "__proto__"],
  ["one"],
];

const potentials = (tagger: Tagger, sentences = TEXT) =>
  Array.from(tagWithLattices(tagger, sentences), ({ lattice }) => [...lattice.logPotentials])
    .flat();

/** The widest gap between the two passes, as a share of the largest log potential. */
function errorOf(tagger: Tagger): number {
  const exact = potentials(tagger);
  const gaps = potentials(rounded(tagger)).map((x, i) => Math.abs(x - exact[i]));
  const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, Math.abs(b)));
  return largest(gaps) / largest(exact);
}

const ARCHITECTURES = [
  {},
  { characterUnits: 0 },
  { wordLayers: 1, wordUnits: 4 },
  { wordUnits: 5 },
  { wordUnits: 50 },
  { wordLayers: 3, wordDimensions: 300, wordUnits: 11 },
  { potential: "emission-transition" as const },
  { constrained: false },
];

Deno.test("the rounded pass is close to the network, and the same however the text is cut up", () => {
  for (const architecture of ARCHITECTURES) {
    const { tagger } = tinyProblem(20, { architecture });
    const error = errorOf(tagger);
    assert.ok(error > 0 && error < 1e-3, `${JSON.stringify(architecture)}: ${error}`);
    const kept = rounded(tagger);
    const oneByOne = TEXT.flatMap((tokens) => potentials(kept, [tokens]));
    assert.deepEqual(oneByOne, potentials(rounded(tagger)));
    disposeTagger(tagger);
  }
});

Deno.test("no sum overflows when every state is 1 and every weight is as large as the next", () => {
  for (const weight of [1000, -1000, 0]) {
    const { tagger } = tinyProblem(4, { architecture: { wordUnits: 300, characterUnits: 0 } });
    const weights = readWeights(tagger.network);
    for (const [name, values] of weights) values.fill(name === "crf.weights" ? weight : 50);
    tagger.wordTable.fill(1);
    writeWeights(tagger.network, weights);
    assert.ok(errorOf(tagger) < 2e-3);
    disposeTagger(tagger);
  }
});

Deno.test("tagTokens remembers no word past a change of the weights", () => {
  const { tagger } = tinyProblem(8);
  const before = tagTokens(tagger, TEXT);
  tagger.wordTable.reverse();
  const confidencesOf = (tagged: typeof before) =>
    tagged.flatMap(({ spans }) => spans.map(({ confidence }) => confidence));
  const after = confidencesOf(tagTokens(tagger, TEXT));
  assert.notDeepEqual(after, confidencesOf(before));
  // A copy of the network is not known to be the paper's, so it goes through its encoder.
  const exact = confidencesOf(tagTokens({ ...tagger, network: { ...tagger.network } }, TEXT));
  assert.equal(after.length, exact.length);
  after.forEach((x, i) => assert.ok(Math.abs(x - exact[i]) < 1e-4));
});

Deno.test("an encoder of one's own has no rounded pass", () => {
  const { tagger } = tinyProblem(2, { encoder: (parts) => biLstmEncoder(parts) });
  assert.equal(rounded(tagger), tagger);
});
