import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { spansToTags } from "../../lib/corpus/schemes.ts";
import type { Sentence } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { readModel } from "../../lib/tagger/model_file.ts";
import { testWithPermissions } from "../support.ts";

const conll = (sentences: readonly Sentence[]) =>
  sentences.map(({ tokens, spans }) =>
    spansToTags(spans, tokens.length, "iob2").map((tag, t) => `${tokens[t]}\t${tag}\n`).join("")
  ).join("\n");

/** As `deno task train` runs it for a user who stands in `folder`. */
async function train(folder: string, args: string) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--quiet", "-A", "lib/cli/train.ts", ...args.split(" ")],
    cwd: projectPath(),
    env: { INIT_CWD: folder },
  }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, out, err };
}

testWithPermissions("train says who supervises what, and writes one model", async (folder) => {
  const { train: sentences } = toyDataset({ train: 120, devel: 1, test: 1 });
  const texts = { a: conll(sentences.slice(0, 60)), b: conll(sentences.slice(60)) };
  texts.b = texts.b.replaceAll("-protein", "-GENE").replaceAll("-DNA", "-dna");
  for (const [name, text] of Object.entries(texts)) {
    Deno.mkdirSync(join(folder, name));
    Deno.writeTextFileSync(join(folder, name, "k=1,x.tsv"), text);
  }
  const { code, out, err } = await train(
    folder,
    "--corpus a/k=1,x.tsv=protein,DNA --corpus b/k=1,x.tsv=GENE,dna --rename GENE=protein " +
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
    const { code, out, err } = await train(folder, `${args} --out model`);
    assert.deepEqual([code, out, err.trim().split("\n").length], [1, "", 1], err);
    assert.match(err, message);
  }
  assert.deepEqual(readdirSync(folder).sort(), Object.keys(files).sort());
  assert.equal(Deno.readTextFileSync(join(folder, "model")), "old");
});
