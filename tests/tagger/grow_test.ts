import assert from "node:assert/strict";
import { typedCorpus } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { pathOf } from "../../lib/crf/labels.ts";
import { logPotential } from "../../lib/crf/lattice.ts";
import type { Architecture } from "../../lib/tagger/architecture.ts";
import { growTagger } from "../../lib/tagger/grow.ts";
import type { Tagger } from "../../lib/tagger/tagger.ts";
import { tagWithLattices } from "../../lib/tagger/tagging.ts";
import { fitTagger } from "../../lib/training/fit.ts";
import { TINY, tinyProblem } from "../training/support.ts";

const sentences = toyDataset({ train: 60, devel: 1, test: 1 }).train.slice(20);
sentences.push({ tokens: ["Žůb", "Žůb"], spans: [{ start: 0, end: 1, type: "RNA" }] });

/** The largest change in the potential of a step between these labels of `base`. */
function drift(base: Tagger, grown: Tagger, types: readonly string[]): number {
  const tokens = [...sentences.slice(-5).map(({ tokens }) => tokens), ["neverseen", "€"]];
  const [before, after] = [base, grown].map((tagger) =>
    [...tagWithLattices(tagger, tokens)].map(({ lattice }) => lattice)
  );
  const counts = (label: number) => label === 0 || types.includes(base.labels.typeOf[label]!);
  const steps = base.labels.pairs.filter(({ from, to }) => counts(from) && counts(to));
  return Math.max(
    ...tokens.flatMap((words, s) =>
      words.flatMap((_, t) =>
        steps.map(({ from, to }) =>
          Math.abs(logPotential(before[s], t, from, to) - logPotential(after[s], t, from, to))
        )
      )
    ),
  );
}

/**
 * How much the odds between `O` and a protein have moved beside a DNA, at most. A corpus that does
 * not mark proteins has nothing to say about them.
 */
function driftBesideDna(base: Tagger, grown: Tagger): number {
  const tokens = sentences[0].tokens;
  const [before, after] = [base, grown].map((tagger) => {
    const [{ lattice }] = tagWithLattices(tagger, [tokens]);
    const [O, protein, dna] = pathOf(tagger.labels, ["O", "S-protein", "S-DNA"]);
    return tokens.flatMap((_, t) => [
      logPotential(lattice, t, dna, protein) - logPotential(lattice, t, dna, O),
      logPotential(lattice, t, protein, dna) - logPotential(lattice, t, O, dna),
    ]);
  });
  return Math.max(...before.map((odds, i) => Math.abs(odds - after[i])));
}

const ARCHITECTURES: Partial<Architecture>[] = [{}, {
  potential: "emission-transition",
  constrained: false,
}, { characterUnits: 0, wordLayers: 1 }];
for (const architecture of ARCHITECTURES) {
  Deno.test(`training leaves an unmarked type's potentials alone: ${JSON.stringify(architecture)}`, async () => {
    const { tagger: init } = tinyProblem(20, { architecture }),
      corpora = [typedCorpus(sentences, ["RNA", "DNA"])];
    const { tagger } = await fitTagger({
      init,
      corpora,
      devel: corpora,
      recipe: { ...TINY, epochs: 1 },
    });
    assert.deepEqual(tagger.types, ["protein", "DNA", "RNA"]);
    assert.ok(drift(init, tagger, ["protein"]) < 1e-5);
    assert.ok(drift(init, tagger, ["DNA"]) > 0.1, "the type that is marked has learnt");
    assert.ok(driftBesideDna(init, tagger) < 1e-5);

    const recipe = { ...TINY, epochs: 1 };
    const { tagger: again } = await fitTagger({ init: tagger, corpora, devel: corpora, recipe });
    assert.deepEqual(again.architecture, tagger.architecture, "it grows only once");
    assert.ok(drift(init, again, ["protein"]) < 1e-5 && driftBesideDna(init, again) < 1e-5);
    assert.ok(drift(tagger, again, ["DNA"]) > 0.01);
    // DNA reads the added units, so to keep DNA as it is, the network must grow again.
    const third = growTagger(again, { types: ["RNA"], sentences });
    assert.ok(third.architecture.wordUnits > again.architecture.wordUnits);
  });
}

Deno.test("if every type is marked, a tagger starts as it was, and no larger", () => {
  const { tagger: base } = tinyProblem(20);
  const grown = growTagger(base, { types: ["RNA", "DNA", "protein"], sentences });
  assert.deepEqual([grown.architecture, grown.trainable], [base.architecture, undefined]);
  assert.ok(grown.vocabulary.words.has("žůb") && grown.vocabulary.characters.has("Ž"));
  assert.ok(drift(base, grown, base.types) < 1e-5);
});
