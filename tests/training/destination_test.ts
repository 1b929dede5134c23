/** Real `train` commands that are killed, or that meet at one `--out`. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { draftOf } from "../../lib/base/drafts.ts";
import { projectPath } from "../../lib/base/files.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../lib/formats/write.ts";
import { checkpointBeside } from "../../lib/training/checkpoint_files.ts";
import { flagsOf } from "../cli/support.ts";
import { epochsIn, launch, succeed } from "../executors/support.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions(
  "commands for one model take turns, and the next resumes one that is killed",
  async (folder) => {
    const corpus = join(folder, "corpus.tsv"), at = (name: string) => join(folder, name, "model");
    const { train: sentences } = toyDataset({ train: 40, devel: 1, test: 1 });
    Deno.writeTextFileSync(corpus, sentencesAsConll(sentences));
    const train = (out: string) => [
      ...[Deno.execPath(), "run", ...flagsOf("train"), projectPath("lib", "cli", "train.ts")],
      ...["--corpus", `${corpus}=protein`, `${corpus}=DNA`, "--method", "propagate"],
      ...["--epochs", "6", "--vectors", "none", "--out", out],
    ];
    const calm = epochsIn(await succeed(train(at("calm")))), out = at("shared");

    await using first = launch(train(out));
    await first.says(/Teacher 2[^]*epoch 1/);
    first.signalGroup("SIGSTOP");
    Deno.writeTextFileSync(draftOf(checkpointBeside(out, "0".repeat(16))), "of another killed run");
    await using second = launch(train(out));
    await second.says(/Another run is training .*model/);
    first.signalGroup("SIGKILL");
    const ends = await Promise.all([first, second].map(({ ended }) => ended));

    assert.deepEqual(ends.map(({ code }) => code), [null, 0]);
    assert.ok(ends.flatMap(({ stderr }) => epochsIn(stderr)).length <= calm.length);
    assert.deepEqual(Deno.readFileSync(out), Deno.readFileSync(at("calm")));
    assert.deepEqual(readdirSync(join(folder, "shared")), ["model"]);
  },
  { ignore: Deno.build.os === "windows" },
);
