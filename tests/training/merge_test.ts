import assert from "node:assert/strict";
import * as fc from "fast-check";
import { tagsToSpans } from "../../lib/corpus/schemes.ts";
import { type Corpus, sentenceOf, type Span, typedCorpus } from "../../lib/corpus/sentence.ts";
import type { Subtypes } from "../../lib/corpus/subtypes.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { iobesLabels, type Path, tagsOf } from "../../lib/crf/labels.ts";
import { buildExamples } from "../../lib/crf/methods/examples.ts";
import type { Example } from "../../lib/crf/methods/method.ts";
import { METHODS } from "../../lib/crf/methods/mod.ts";
import { readWeights } from "../../lib/tagger/tagger.ts";
import { compareCorpora, remediesFor } from "../../lib/training/comparison.ts";
import { alignCopies, groupCopies, mergeExamples } from "../../lib/training/copies.ts";
import { countExamples } from "../../lib/training/schedule.ts";
import { dryRun, trainOnCorpora } from "../../lib/training/train_on_corpora.ts";
import type { TrainOptions } from "../../lib/training/options.ts";
import { TINY } from "./support.ts";

/** From sentences such as `IL-2/S-P binds`, in which a token with no tag is `O`. */
function corpusOf(types: string, ...texts: string[]): Corpus {
  const sentences = texts.map((text) => {
    const pairs = text.split(" ").map((word) => word.split("/"));
    const tags = pairs.map(([, tag = "O"]) => tag);
    return sentenceOf(pairs.map(([token]) => token), tagsToSpans(tags));
  });
  return { types: types.split(","), sentences };
}

const LABELS = iobesLabels(["P", "D"]);
const L = LABELS.names.length;

function merged(given: (Corpus & { fromTerms?: boolean })[], subtypes?: Subtypes): Example[] {
  const corpora = alignCopies(given);
  const examples = buildExamples(METHODS.partial, LABELS, corpora, undefined, subtypes);
  return mergeExamples(corpora, examples);
}

/** Every legal path over `length` tokens. */
function allPaths(length: number): Path[] {
  let paths: number[][] = [[]];
  for (let t = 0; t < length; t++) {
    paths = paths.flatMap((path) =>
      LABELS.pairs.filter(({ from }) => from === (path.at(-1) ?? 0)).map(({ to }) => [...path, to])
    );
  }
  return paths.filter((path) => LABELS.pairIndex[path.at(-1)!][0] >= 0);
}

const weightOf = ({ allowed, factors }: Example, path: Path) =>
  path.reduce((weight, y, t) => weight * allowed[t * L + y] * (factors?.[t][y] ?? 1), 1);

const readings = (example: Example) =>
  allPaths(example.tokens.length).filter((path) => weightOf(example, path) > 0)
    .map((path) => tagsOf(LABELS, path).join(" ")).sort();

Deno.test("merged annotations have the product of their likelihoods, unless they conflict", () => {
  const paths = allPaths(3);
  const entitiesOf = (path: Path) => tagsToSpans(tagsOf(LABELS, path));
  /** From the definition: the chance that an annotator of the true `path` leaves these marks. */
  function likelihood({ types, recall = {}, sentences: [{ spans }] }: Corpus, path: Path): number {
    const truth = entitiesOf(path);
    const same = (a: Span) => (b: Span) => JSON.stringify(a) === JSON.stringify(b);
    if (!spans.every((span) => truth.some(same(span)))) return 0;
    return truth.reduce((chance, entity) => {
      const r = types.includes(entity.type) ? recall[entity.type] ?? 1 : 0;
      return chance * (spans.some(same(entity)) ? r : 1 - r);
    }, 1);
  }
  const annotator = fc.record({
    types: fc.subarray(["P", "D"], { minLength: 1 }),
    path: fc.constantFrom(...paths),
    recall: fc.constantFrom(1, 0.5, 0.8),
  }).map(({ types, path, recall }): Corpus => ({
    ...typedCorpus([{ tokens: ["a", "b", "c"], spans: entitiesOf(path) }], types),
    recall: { [types[0]]: recall },
  }));
  const normalised = (weights: number[]) => {
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight) => (weight / total).toFixed(9));
  };
  const outcomes = new Set<boolean>();
  fc.assert(
    fc.property(fc.array(annotator, { minLength: 2, maxLength: 3 }), (corpora) => {
      const [example, ...others] = merged(corpora);
      assert.equal(others.length, 0);
      const weights = paths.map((path) => weightOf(example, path));
      const expected = paths.map((path) => corpora.reduce((p, c) => p * likelihood(c, path), 1));
      const conflict = expected.every((weight) => weight === 0);
      outcomes.add(conflict);
      assert.equal(compareCorpora(corpora).conflicts, conflict ? 1 : 0);
      if (!conflict) return assert.deepEqual(normalised(weights), normalised(expected));
      // No annotator is overruled: each marked entity lies on some path that is still allowed.
      const possible = paths.filter((_, p) => weights[p] > 0).flatMap(entitiesOf);
      for (const span of corpora.flatMap(({ sentences }) => sentences[0].spans)) {
        assert.ok(possible.some((entity) => JSON.stringify(entity) === JSON.stringify(span)));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
  assert.equal(outcomes.size, 2);
});

Deno.test("a conflict allows either reading, and the rest of the sentence still teaches", () => {
  const nested = [corpusOf("P", "a/S-P b c d/S-P"), corpusOf("D", "a/B-D b/E-D c d")];
  assert.deepEqual(
    readings(merged(nested)[0]),
    ["B-D E-D O S-P", "S-P O O S-P", "S-P S-D O S-P"],
  );
  const unmarked = [corpusOf("P,D", "a/S-P b"), corpusOf("P,D", "a b")];
  assert.deepEqual(readings(merged(unmarked)[0]), ["O O", "S-P O"]);
});

Deno.test("coarse types, ? and term lists yield to an annotator who knows more", () => {
  const fine = corpusOf("P,D", "a/S-P b");
  const subtypes = { M: ["P", "D"] };
  const rough = corpusOf("M", "a/S-M b");
  const unread = {
    ...fine,
    sentences: [sentenceOf(["a", "b"], [{ start: 0, end: 2, type: "?" }])],
  };
  const matches = { ...corpusOf("D", "a/B-D b/E-D"), recall: { D: 0.6 }, fromTerms: true };
  for (const other of [rough, unread, matches]) {
    assert.deepEqual(readings(merged([other, fine], subtypes)[0]), ["S-P O"]);
  }
  for (const other of [rough, unread]) {
    assert.equal(compareCorpora([other, fine], subtypes).conflicts, 0);
  }
  assert.equal(compareCorpora([rough, fine]).conflicts, 1);
});

Deno.test("copies that were cut at their own mentions are merged", () => {
  const [example] = merged([
    corpusOf("P", "Tat/S-P -TAR-bound"),
    corpusOf("D", "Tat- TAR/S-D -bound"),
  ]);
  assert.deepEqual(example.tokens, ["Tat", "-", "TAR", "-bound"]);
  assert.deepEqual(readings(example), ["S-P O S-D O"]);
});

Deno.test("a repeated sentence counts as often as one corpus has it, and guidelines stay apart", () => {
  const corpora = [corpusOf("P", "x", "y", "x"), corpusOf("D", "z", "x", "y", "y")];
  const indices = (all: Corpus[]) => groupCopies(all).map((copies) => copies.map((c) => c.index));
  assert.deepEqual(indices(corpora), [[0, 4], [1, 5], [2, 4], [3], [1, 6]]);
  assert.equal(indices(corpora.map((corpus, c) => ({ ...corpus, guideline: `${c}` }))).length, 7);
});

const toy = toyDataset({ train: 80, devel: 10, test: 1 });
const DISTINCT = new Set(toy.train.map(({ tokens }) => tokens.join(" "))).size;
const BRIEF = { recipe: TINY, epochs: 1, vectors: null, onWarning() {} } satisfies TrainOptions;
const ofTypes = (...types: string[]) => ({ sentences: toy.train, types });

Deno.test("one file for each type trains the very model that one file of both does", async () => {
  const devel = [{ sentences: toy.devel, types: ["protein", "DNA"] }];
  const whole = await trainOnCorpora({ ...BRIEF, devel, corpora: [ofTypes("protein", "DNA")] });
  const corpora = [ofTypes("protein"), ofTypes("DNA")];
  const parts = await trainOnCorpora({ ...BRIEF, devel, corpora });
  assert.deepEqual(readWeights(parts.tagger.network), readWeights(whole.tagger.network));
  assert.deepEqual(parts.provenance.overlap, { shared: DISTINCT, conflicts: 0, merged: true });
});

Deno.test("a model cuts running text as its merged examples were cut", async () => {
  const whole = corpusOf("P", "the IL-2/S-P gene binds T-cells", "a well-known Tat/S-P");
  const cut = corpusOf("D", "the IL - 2 gene binds T - cells", "a well - known Tat", "TAR/S-D");
  const { tagger } = await trainOnCorpora({ ...BRIEF, corpora: [whole, cut] });
  assert.ok(!tagger.convention?.cut.includes("w|-w"));
  const reversed = await trainOnCorpora({ ...BRIEF, corpora: [cut, whole] });
  assert.ok(reversed.tagger.convention?.cut.includes("w|-w"));
});

Deno.test("Concat and Propagate keep every copy, and a conflict is said aloud", async () => {
  const renamed = toy.train.map(({ tokens, spans }) => (
    { tokens, spans: spans.map((span) => ({ ...span, type: span.type.toUpperCase() })) }
  ));
  const corpora = [ofTypes("protein"), { sentences: renamed, types: ["PROTEIN"] }];
  const devel = [{ sentences: toy.devel }];
  for (const method of ["guarded", "partial", "concat", "propagate"] as const) {
    const warnings: string[] = [];
    const onWarning = (warning: string) => warnings.push(warning);
    const { model } = await dryRun({ ...BRIEF, corpora, devel, method, onWarning });
    const merges = method === "guarded" || method === "partial";
    assert.equal(countExamples(model.corpora, model.mergeCopies), merges ? 80 : 160);
    assert.match(warnings.join(), /contradict each other in \d+ of their \d+ shared sentences/);
    assert.match(warnings.join(), merges ? /teaches neither/ : /teaches its own reading/);
    assert.match(warnings.join(), /are one type, add --rename PROTEIN=protein/);
  }
});

Deno.test("no sentence is both held out and trained on, however it is cut or grouped", async () => {
  const inDocuments = (size: number) =>
    toy.train.map((sentence, s) => ({ ...sentence, document: `${Math.floor(s / size)}` }));
  const recut = toy.train.map(({ tokens }) => [...tokens.slice(0, -2), tokens.slice(-2).join("")]);
  const terms = [{ terms: toy.train.flatMap(({ tokens }) => tokens[0]), type: "first" }];
  const corpora = [
    { sentences: inDocuments(4), types: ["protein"] },
    { sentences: inDocuments(7), types: ["DNA"] },
  ];
  for (let seed = 1; seed <= 5; seed++) {
    for (const more of [{ terms }, { recipe: "quick", epochs: 2 }] as const) {
      const text = [{ sentences: recut }];
      const { model: stage } = await dryRun({ ...BRIEF, ...more, corpora, text, seed });
      const texts = (side: readonly Corpus[]) =>
        side.flatMap(({ sentences }) => sentences.map(({ tokens }) => tokens.join("")));
      const trained = [...texts(stage.corpora), ...(stage.unlabelled ?? []).map((t) => t.join(""))];
      assert.equal(stage.selection, "held-out");
      assert.ok(new Set(texts(stage.devel)).isDisjointFrom(new Set(trained)));
    }
  }
});

Deno.test("each remedy is offered for its own kind of disagreement, and removes it", () => {
  const flags = (...corpora: Corpus[]) =>
    remediesFor(corpora.map((c, i) => ({ ...c, name: `my ${i}` })), compareCorpora(corpora))
      .map(({ flag }) => flag);
  const fine = corpusOf("P,D", "a/S-P b/S-D c/S-P");
  const rough = corpusOf("M", "a/S-M b/S-M c/S-M");
  assert.deepEqual(flags(rough, fine), ["--subtypes M=D,P"]);
  assert.deepEqual(flags(fine, corpusOf("G", "a/S-G z")), ["--rename G=P"]);
  assert.deepEqual(flags(fine, corpusOf("P", "a/B-P b/I-P c/E-P")), ["--guidelines"]);
  const twice = [corpusOf("G", "a/S-G y"), corpusOf("G", "a/S-G z"), corpusOf("P", "a/S-P")];
  assert.deepEqual(flags(...twice), ["--rename P=G"]);
  assert.deepEqual(flags(corpusOf("P", "a/S-P b"), corpusOf("P", "a b/S-P")), ["--guidelines"]);
  const hurried = corpusOf("P", "a/S-P b c");
  assert.deepEqual(flags(fine, hurried), ["--recall 'my 1=P:0.5'"]);
  assert.equal(compareCorpora([fine, { ...hurried, recall: { P: 0.5 } }]).conflicts, 0);
  assert.deepEqual(flags(fine, corpusOf("P", "a/S-P b c/S-P")), []);
});
