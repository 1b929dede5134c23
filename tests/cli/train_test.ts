import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { projectPath } from "../../lib/base/files.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll as conll } from "../../lib/formats/write.ts";
import { readModel } from "../../lib/tagger/model_file.ts";
import { testWithPermissions } from "../support.ts";
import { finish, flagsOf, printed, start, startTask, task } from "./support.ts";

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
  assert.match(err, /^Training on \d+ sentences/m);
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

testWithPermissions("train says when a student turns to the annotation", async (folder) => {
  const { train } = toyDataset({ train: 30, devel: 1, test: 1 });
  Deno.writeTextFileSync(join(folder, "a.tsv"), conll(train.slice(0, 10)));
  Deno.writeTextFileSync(join(folder, "b.tsv"), conll(train.slice(10)));
  const command = "train --corpus a.tsv=protein b.tsv=DNA --recipe strong --vectors none --out m";
  const { code, stderr } = await task(folder, `${command} --epochs 4`);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /student, on those completions up to epoch 2, and then on the annotation\./);
});

testWithPermissions("bad input gets one line, and leaves the old model alone", async (folder) => {
  const files = { "good.tsv": "Tat\tB-X\n", "bad.tsv": "Tat\tO\nbinds\tB_X\n" };
  const old = Deno.readFileSync(projectPath("tests", "fixtures", "model-v1.safetensors"));
  Deno.writeFileSync(join(folder, "model"), old);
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
  assert.deepEqual(readdirSync(folder).sort(), ["bad.tsv", "good.tsv", "model"]);
  assert.deepEqual(Deno.readFileSync(join(folder, "model")), old);
});

testWithPermissions("killing the task ends every process that it started", async (folder) => {
  const corpus = conll(toyDataset({ train: 20, devel: 1, test: 1 }).train);
  Deno.writeTextFileSync(join(folder, "a.tsv"), corpus);
  const command = startTask(folder, "train --corpus a.tsv --epochs 5000 --vectors none --out m");
  await command.stdin.close();
  let log = "", killed = false;
  // The pipe ends only when its last writer has.
  for await (const text of command.stderr.pipeThrough(new TextDecoderStream())) {
    log += text;
    if (killed || !/^epoch/m.test(log)) continue;
    command.kill("SIGKILL");
    killed = true;
  }
  await Promise.all([command.stdout.cancel(), command.status]);
  assert.ok(killed, log);
  assert.doesNotMatch(log, /epoch 5000/);
  await printed(task(folder, "train --corpus a.tsv --epochs 1 --vectors none --out m"));
  assert.deepEqual(readdirSync(folder).sort(), ["a.tsv", "m"]);
}, { ignore: Deno.build.os === "windows" });

testWithPermissions("what a killed --out leaves goes with the next run", async (folder) => {
  const args = ["run", ...flagsOf("tag"), projectPath("lib", "cli", "tag.ts"), "--out", "o.tsv"];
  const command = start(folder, Deno.execPath(), args);
  while (!readdirSync(folder).includes(".o.tsv.unsaved")) await setTimeout(50);
  command.kill("SIGKILL");
  await finish(command);
  assert.equal(readdirSync(folder).length, 1);
  await printed(task(folder, "tag --out o.tsv", "Tat binds."));
  assert.deepEqual(readdirSync(folder), ["o.tsv"]);
});
