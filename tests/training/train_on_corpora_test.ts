import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Sentence } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { scoreSentences } from "../../lib/scoring/f1.ts";
import { loadModel } from "../../lib/tagger/model_file.ts";
import { bestSpans } from "../../lib/tagger/tagging.ts";
import { decodeCheckpoint } from "../../lib/training/checkpoint.ts";
import { checkpointsBeside } from "../../lib/training/checkpoint_files.ts";
import { trainOnCorpora } from "../../lib/training/train_on_corpora.ts";
import type { TrainOptions } from "../../lib/training/options.ts";
import { testWithPermissions, tryToLink } from "../support.ts";
import { TINY } from "./support.ts";

const toy = toyDataset({ train: 450, devel: 45, test: 100 });
const part = (from: number, to: number, ...types: string[]) => (
  { sentences: toy.train.slice(from, to), types }
);
const BRIEF = {
  corpora: [part(0, 30, "protein"), part(30, 60, "DNA")],
  recipe: TINY,
  epochs: 3,
  vectors: null,
  onWarning() {},
} satisfies TrainOptions;

/** Trains until `epochs` have ended, over all stages, and then fails as a crash would. */
async function interrupt(options: TrainOptions, epochs: number): Promise<void> {
  const onEpoch = () => assert(--epochs > 0, "stopped");
  await assert.rejects(trainOnCorpora({ ...options, onEpoch }), /stopped/);
}

Deno.test("Partial and Propagate learn overlapping type sets, in any script", async () => {
  // Every letter becomes a CJK character beyond the basic plane.
  const rewritten = (sentences: readonly Sentence[]) =>
    sentences.map(({ tokens, spans }) => ({
      tokens: tokens.map((token) =>
        token.replace(/[a-z]/gi, (letter) => String.fromCodePoint(0x20000 + letter.charCodeAt(0)))
      ),
      spans,
    }));
  const corpora = [
    part(0, 150, "protein", "DNA"),
    part(150, 300, "DNA"),
    part(300, 450, "cell_type"),
  ].map(({ sentences, types }) => ({ sentences: rewritten(sentences), types }));
  const architecture = { ...TINY.architecture, wordDimensions: 24, wordUnits: 16, wordLayers: 1 };
  const test = rewritten(toy.test);
  const devel = [{ sentences: rewritten(toy.devel), types: ["protein", "DNA", "cell_type"] }];
  async function recall(method: TrainOptions["method"]): Promise<number> {
    const recipe = { ...TINY, architecture, batchSize: 8 };
    const { tagger } = await trainOnCorpora({
      ...BRIEF,
      corpora,
      devel,
      method,
      recipe,
      epochs: 6,
    });
    const found = bestSpans(tagger, test.map(({ tokens }) => tokens));
    const tagged = test.map(({ tokens }, s) => ({ tokens, spans: found[s] }));
    return scoreSentences(test, tagged, tagger.types).micro.recall;
  }
  const concat = await recall("concat");
  for (const method of ["partial", "propagate"] as const) {
    const own = await recall(method);
    assert(own > concat + 15, `${method} recalls ${own}, and Concat ${concat}`);
  }
});

Deno.test("each devel set judges only the types that it annotates", async () => {
  const devel = [part(100, 130, "protein"), part(130, 160, "DNA")];
  const { tagger, provenance } = await trainOnCorpora({ ...BRIEF, devel });
  for (const { sentences, types: [type] } of devel) {
    const count = (spans: Sentence["spans"]) => spans.filter((span) => span.type === type).length;
    const { gold, predicted } = provenance.develScores.types[type];
    assert.equal(gold, count(sentences.flatMap(({ spans }) => spans)));
    assert.equal(predicted, count(bestSpans(tagger, sentences.map(({ tokens }) => tokens)).flat()));
  }
  assert.deepEqual(provenance.corpora.map(({ sentences }) => sentences), [30, 30]);
});

testWithPermissions("a stopped run resumes to the same bytes, teachers and all", async (folder) => {
  const [whole, out] = ["whole", "resumed"].map((name) => join(folder, name));
  const options = { ...BRIEF, method: "propagate", out } as const;
  await trainOnCorpora({ ...options, out: whole });
  await interrupt(options, 5);
  let epochs = 0;
  await trainOnCorpora({ ...options, onEpoch: () => epochs++ });
  assert.equal(epochs, 3 * 3 - 5);
  assert.deepEqual(Deno.readFileSync(out), Deno.readFileSync(whole));
  assert.deepEqual(readdirSync(folder).sort(), ["resumed", "whole"]);
});

testWithPermissions("a checkpoint of other data or settings is never used", async (folder) => {
  const vectors = join(folder, "vectors.txt"), out = join(folder, "model");
  const base = { ...BRIEF, epochs: 2, vectors, out };
  const [first, ...rest] = toy.train.slice(0, 30);
  const retyped = { ...first, tokens: first.tokens.with(0, "changed") };
  for (
    const change of [
      { seed: 2 },
      { method: "concat" },
      { recipe: { ...TINY, rate: 0.01 } },
      { corpora: [{ sentences: [retyped, ...rest], types: ["protein"] }, BRIEF.corpora[1]] },
      { corpora: [part(0, 30, "protein", "DNA"), BRIEF.corpora[1]] },
      { devel: [part(100, 120, "DNA")] },
      "vectors",
    ] as const
  ) {
    Deno.writeTextFileSync(vectors, "the 1 2 3\n");
    await interrupt(base, 1);
    if (change === "vectors") Deno.writeTextFileSync(vectors, "the 1 2 4\n");
    const epochs: number[] = [], warnings: string[] = [];
    await trainOnCorpora({
      ...base,
      ...change === "vectors" ? {} : change,
      onEpoch: ({ epoch }) => epochs.push(epoch),
      onWarning: (warning) => warnings.push(warning),
    });
    assert.deepEqual(epochs, [1, 2]);
    assert.match(warnings.join(), /other data or settings/);
    assert.deepEqual(checkpointsBeside(out), []);
  }
});

testWithPermissions("the model knows pretrained words that training never met", async (folder) => {
  const vectors = join(folder, "vectors.txt"), out = join(folder, "model");
  const spare = Array.from({ length: 5000 }, (_, i) => `spare${i} ${i} 1 2\n`).join("");
  Deno.writeTextFileSync(vectors, `${spare}binds 7 8 9\n`);
  const options = { ...BRIEF, vectors, out, spareWords: 4000 }, warnings: string[] = [];
  await interrupt(options, 1);
  const { groups } = decodeCheckpoint(Deno.readFileSync(checkpointsBeside(out)[0]), "it");
  assert(groups.current.get("words")!.length < 3 * 300);

  await trainOnCorpora({ ...options, onWarning: (warning) => warnings.push(warning) });
  const { vocabulary: { words }, wordTable } = await loadModel(out);
  const vectorOf = (word: string) => [...wordTable.subarray(3 * words.get(word)!).slice(0, 3)];
  assert.deepEqual(vectorOf("spare3999"), [3999, 1, 2]);
  assert(!words.has("spare4000"));
  assert.deepEqual(vectorOf("binds").map(Math.round), [7, 8, 9]);
  assert.match(warnings.join(), /Only \d% of the words in corpus 1 have a pretrained vector/);
});

testWithPermissions("a model that could not be written is refused first", async (folder) => {
  const corpus = join(folder, "corpus.tsv"), link = join(folder, "link");
  Deno.writeTextFileSync(corpus, "Tat\tB-X\n");
  const links = tryToLink(corpus, link) ? [link] : [];
  for (const out of [folder, `${folder}/new/`, corpus, ...links, join(corpus, "model"), ""]) {
    const onStart = () => assert.fail(`Training began for ${out}`);
    await assert.rejects(trainOnCorpora({ ...BRIEF, corpora: [corpus], out, onStart }), {
      name: "UserError",
      message: /^Cannot write/,
    });
  }
  assert.deepEqual(readdirSync(folder).sort().map((name) => join(folder, name)), [
    corpus,
    ...links,
  ]);
});
