import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { decodeSafetensors, encodeSafetensors } from "../../lib/base/safetensors.ts";
import { biLstmEncoder, type CreateEncoder } from "../../lib/tagger/encoder.ts";
import { tf } from "../../lib/ops/tf.ts";
import { tagText } from "../../lib/tagger/entities.ts";
import { loadModel, readModel, saveModel } from "../../lib/tagger/model_file.ts";
import { createTagger, disposeTagger, type Tagger } from "../../lib/tagger/tagger.ts";
import { bestSpans, tagWithLattices } from "../../lib/tagger/tagging.ts";
import { buildVocabulary } from "../../lib/tagger/vocabulary.ts";
import type { PretrainedId } from "../../lib/features/features.ts";
import { asCorpus, atLevel } from "../../lib/tagger/views.ts";
import { encodeCheckpoint } from "../../lib/training/checkpoint.ts";
import { subwordVector } from "../../lib/vectors/enrich.ts";
import { cosine } from "../../lib/vectors/word_vectors.ts";
import { testWithPermissions } from "../support.ts";
import { TINY, tinyProblem } from "../training/support.ts";

const fixture = (name: string) => projectPath("tests", "fixtures", name);
const TOKENS = ["The", "p53", "gene", "binds", "ünseen", "東京", "constructor", "."];
const potentials = (tagger: Tagger) => [...tagWithLattices(tagger, [TOKENS])][0].lattice;
const refusal = (message: RegExp) => ({ name: "UserError", message });

testWithPermissions("a saved tagger gives the very same lattices when loaded", async (folder) => {
  const path = join(folder, "new folder", "model.safetensors");
  for (
    const architecture of [
      {},
      { characterUnits: 0, wordLayers: 1 },
      { potential: "emission-transition", constrained: false } as const,
    ]
  ) {
    const { tagger } = tinyProblem(30, { architecture });
    await saveModel(path, tagger, { provenance: { note: "μ" } });
    const model = await readModel(path);
    assert.deepEqual(potentials(model.tagger), potentials(tagger));
    assert.deepEqual(model.provenance, { note: "μ" });
  }
});

testWithPermissions("types and words may be any text", async (folder) => {
  const path = join(folder, "model"), types = ["__proto__", "=A1", "地名", "two words"];
  const tokens = ["__proto__", "\ud800", '"', "a\nb", "😀", "İ", "\ufeff"];
  const vocabulary = buildVocabulary([{ tokens }, { tokens }]);
  await saveModel(path, createTagger({ types, vocabulary, architecture: TINY.architecture }));
  const loaded = await loadModel(path);
  assert.deepEqual([loaded.types, loaded.vocabulary], [types, vocabulary]);
});

testWithPermissions("quantising shrinks the word table and barely turns it", async (folder) => {
  const { tagger } = tinyProblem(100, { architecture: { wordDimensions: 199 } });
  const [full, small] = ["full", "small"].map((name) => join(folder, name));
  await saveModel(full, tagger);
  await saveModel(small, tagger, { quantise: true });
  const saving = Deno.statSync(full).size - Deno.statSync(small).size;
  assert(saving > 0.85 * tagger.wordTable.byteLength);
  assert(cosine((await loadModel(small)).wordTable, tagger.wordTable) > 0.99);
});

testWithPermissions("version 1 models still tag as they did", async () => {
  const tokens = "The p53 gene is activated by NF-7 , which binds the Zork9 promoter .".split(" ");
  for (const name of ["model-v1.safetensors", "model-v1-quantised.safetensors"]) {
    const { tagger, provenance } = await readModel(fixture(name));
    assert.deepEqual(bestSpans(tagger, [tokens]), [[
      { start: 1, end: 3, type: "DNA" },
      { start: 6, end: 7, type: "protein" },
      { start: 11, end: 13, type: "DNA" },
    ]]);
    assert.equal(provenance.method, "partial");
  }
});

testWithPermissions("a version 2 model keeps its convention and its subword vectors", async () => {
  const tagger = await loadModel(fixture("model-v2.safetensors"));
  const entities = tagText(tagger, "The p53 gene is p53-induced, and binds the Zork9 promoter.");
  assert.deepEqual(entities.map(({ text }) => text), ["p53 gene", "Zork9 promoter"]);
  assert.ok(tagger.convention!.cut.includes("a|-"));
  // Its pieces are (3, 0) and (3, 8) at four bits a number, so their mean points near (3, 4).
  assert.ok(cosine(subwordVector(tagger.subwords!, "zork9")!, Float32Array.of(3, 4)) > 0.99);
});

testWithPermissions(
  "a version 3 model keeps its subtypes, guidelines and pretrained encoder",
  async () => {
    const features = (id: PretrainedId) => ({
      id,
      rows: (sentences: readonly (readonly string[])[]) =>
        Float32Array.from(
          sentences.flat().flatMap((token) => [token.length / 10, +/\d/.test(token)]),
        ),
    });
    const tagger = await loadModel(fixture("model-v3.safetensors"), { features });
    assert.deepEqual(tagger.features!.id, { name: "shape", revision: "sha256:00", width: 2 });
    const found = (view: Tagger) =>
      tagText(view, "Tax binds the p53 promoter.").map(({ text, type }) => `${text}: ${type}`).at(
        -1,
      );
    assert.equal(found(asCorpus(tagger, "whole")), "p53 promoter: DNA");
    assert.equal(found(atLevel(asCorpus(tagger, "short"), "coarse")), "p53: molecule");
    await assert.rejects(
      loadModel(fixture("model-v3.safetensors")),
      refusal(/Cannot find the encoder shape/),
    );
  },
);

testWithPermissions("a model that is cut short or changed anywhere is refused", async (folder) => {
  const whole = Deno.readFileSync(fixture("model-v1.safetensors")), path = join(folder, "model");
  for (const length of [0, 5, 100, whole.length >> 1, whole.length - 1]) {
    Deno.writeFileSync(path, whole.subarray(0, length));
    await assert.rejects(loadModel(path), refusal(/cut short|not a safetensors file/));
  }
  const type = new TextDecoder("latin1").decode(whole).indexOf("protein");
  for (const place of [type, whole.length >> 1, whole.length - 1]) {
    Deno.writeFileSync(path, whole.with(place, whole[place] ^ 1));
    await assert.rejects(loadModel(path), refusal(/checksum/));
  }
});

testWithPermissions("a file of another kind or version is named as such", async (folder) => {
  const at = (name: string) => join(folder, name);
  const { metadata, arrays } = decodeSafetensors(
    Deno.readFileSync(fixture("model-v1.safetensors")),
    "the fixture",
  );
  const write = (name: string, metadata: Record<string, string>) =>
    Deno.writeFileSync(at(name), encodeSafetensors({ metadata, arrays }));
  write("newer", { ...metadata, version: "4" });
  write("torch", { format: "pt" });
  write("bare", {});
  Deno.writeTextFileSync(at("text"), "Tat\tB-protein\nbinds\tO\n");
  Deno.writeFileSync(
    at("checkpoint"),
    encodeCheckpoint({ history: [], steps: 0, groups: {} }),
  );
  for (
    const [path, message] of [
      [at("newer"), /version 4 model, and this release reads up to version 3/],
      [at("torch"), /not a partial-ner model/],
      [at("bare"), /not a partial-ner model/],
      [at("text"), /not a safetensors file/],
      [at("checkpoint"), /a checkpoint file, not a model/],
      [fixture("vectors-v1.safetensors"), /a word vectors file, not a model/],
      [at("missing"), /no such file/],
    ] as const
  ) await assert.rejects(loadModel(path), refusal(message));
});

testWithPermissions(
  "a model with an extra layer never opens as the plain network",
  async (folder) => {
    const path = join(folder, "model");
    const encoder: CreateEncoder = (parts) => {
      const { width, encode } = biLstmEncoder(parts);
      return { width, encode: (...inputs) => encode(...inputs).relu() };
    };
    await saveModel(path, tinyProblem(10, { encoder }).tagger);
    await assert.rejects(loadModel(path), refusal(/encoder is a program's own code/));
  },
);

testWithPermissions("saving and loading leave no tensor behind", async (folder) => {
  const { tagger } = tinyProblem(10), path = join(folder, "model"), before = tf.memory().numTensors;
  await saveModel(path, tagger);
  disposeTagger(await loadModel(path));
  assert.equal(tf.memory().numTensors, before);
});
