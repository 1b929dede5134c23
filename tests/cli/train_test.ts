import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll as conll } from "../../lib/corpus/write.ts";
import { readModel } from "../../lib/tagger/model_file.ts";
import { testWithPermissions } from "../support.ts";
import { task } from "./support.ts";

testWithPermissions("train says who supervises what, and writes one model", async (folder) => {
  const { train: sentences } = toyDataset({ train: 120, devel: 1, test: 1 });
  const texts = { a: conll(sentences.slice(0, 60)), b: conll(sentences.slice(60)) };
  texts.b = texts.b.replaceAll("-protein", "-GENE").replaceAll("-DNA", "-dna");
  for (const [name, text] of Object.entries(texts)) {
    Deno.mkdirSync(join(folder, name));
    Deno.writeTextFileSync(join(folder, name, "k=1,x.tsv"), text);
  }
  const { code, stdout: out, stderr: err } = await task(
    folder,
    "train --corpus a/k=1,x.tsv=protein,DNA --corpus b/k=1,x.tsv=GENE,dna --rename GENE=protein " +
      "--epochs 2 --out models/m",
  );
  assert.equal(code, 0, err);
  const genes = texts.b.split("B-GENE").length - 1;
  assert.match(out, new RegExp(`b/k=1,x.tsv \\| train \\| +60 \\| +${genes} \\| +- \\|`));
  assert.match(err, /warning: The types "DNA", "dna" differ only in case/);
  assert.deepEqual(err.match(/^epoch \d+/gm), ["epoch 1", "epoch 2"]);
  assert.deepEqual(readdirSync(join(folder, "models")), ["m"]);

  const { tagger, provenance } = await readModel(join(folder, "models", "m"));
  assert.deepEqual(tagger.types, ["protein", "DNA", "dna"]);
  assert(tagger.vocabulary.words.has("interleukin-2"), "a shipped word that the toy corpus lacks");
  assert.match(
    JSON.stringify(provenance),
    /"name":"a\/k=1,x.tsv".*"vectors":"vectors.safetensors"/,
  );
});

testWithPermissions("train says if a student will stop before the annotation", async (folder) => {
  const { train } = toyDataset({ train: 10, devel: 1, test: 1 });
  Deno.writeTextFileSync(join(folder, "a.tsv"), conll(train));
  const command = "train --corpus a.tsv=protein a.tsv=DNA --recipe strong --vectors none --out m";
  for (
    const [epochs, message] of [
      [12, /student, on those completions alone: the annotation would follow epoch 12\./],
      [13, /student, on those completions up to epoch 12, and then on the annotation\./],
    ] as const
  ) {
    const { code, stderr } = await task(folder, `${command} --epochs ${epochs}`);
    assert.equal(code, 0, stderr);
    assert.match(stderr, message);
  }
});

testWithPermissions("bad input gets one line, and leaves the old model alone", async (folder) => {
  const files = { "good.tsv": "Tat\tB-X\n", "bad.tsv": "Tat\tO\nbinds\tB_X\n", model: "old" };
  for (const [name, text] of Object.entries(files)) {
    Deno.writeTextFileSync(join(folder, name), text);
  }
  for (
    const [args, message] of [
      ["--corpus good.tsv --dev bad.tsv", /bad.tsv, line 2.*B-X/],
      ["--corpus good.tsv=x", /"x", which never occurs/],
      ["--corpus good.tsv --vectors missing.txt", /missing.txt: no such file/],
      ["--corpus good.tsv --epochs 0", /whole number/],
    ] as const
  ) {
    const { code, stdout: out, stderr: err } = await task(folder, `train ${args} --out model`);
    assert.deepEqual([code, out, err.trim().split("\n").length], [1, "", 1], err);
    assert.match(err, message);
  }
  assert.deepEqual(readdirSync(folder).sort(), Object.keys(files).sort());
  assert.equal(Deno.readTextFileSync(join(folder, "model")), "old");
});
