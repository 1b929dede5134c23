/** A real encoder, the smallest that the hub has in ONNX. Skipped where there is no hub. */
import assert from "node:assert/strict";
import { cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { typedCorpus } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../lib/formats/write.ts";
import { openEncoder } from "../../lib/features/store.ts";
import { assertRefused, finish, printed, startTask, writeFiles } from "../cli/support.ts";
import reference from "../fixtures/features.json" with { type: "json" };
import { testWithPermissions, withSettings } from "../support.ts";
import { hubServes } from "../needs.ts";

const NAME = "Xenova/all-MiniLM-L6-v2", COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9";

const hasHub = await hubServes(NAME);

testWithPermissions(
  "a pretrained encoder from the hub",
  async (folder, t) => {
    const cache = join(folder, "cache"), env = { PARTIAL_NER_ENCODERS: cache };
    const task = (command: string, more = {}) =>
      finish(startTask(folder, command, { ...env, ...more }));
    const shards = () =>
      readdirSync(cache, { recursive: true, encoding: "utf8" }).filter((name) =>
        name.endsWith(".f16")
      );

    await t.step(
      "gives the rows that Python's transformers does, and one for a token that vanishes",
      async () => {
        using _ = withSettings(env);
        const features = await openEncoder(`${NAME}@${COMMIT}`), { width } = features.id;
        const vanishing = [["a", "\u200b", "b"], ["a", "[UNK]", "b"]];
        await features.prepare([...reference.map(({ tokens }) => tokens), ...vanishing]);
        for (const { tokens, rows } of reference) {
          const ours = features.rows([tokens]);
          assert.equal(ours.length, tokens.length * width);
          assert(ours.subarray(-width).some((x) => x !== 0));
          rows.forEach((row, t) =>
            row.forEach((x, d) => assert(Math.abs(ours[t * width + d] - x) < 2e-3, tokens[t]))
          );
        }
        assert.deepEqual(features.rows([vanishing[0]]), features.rows([vanishing[1]]));
      },
    );

    const { train, devel } = toyDataset({ train: 80, devel: 20, test: 1 });
    const conll = (sentences: typeof train, type: string) =>
      sentencesAsConll(typedCorpus(sentences, [type]).sentences);
    await writeFiles(folder, {
      a: conll(train.slice(0, 40), "protein"),
      b: conll(train.slice(40), "DNA"),
      new: conll(devel, "DNA"),
    });
    const command = "train --corpus a b --vectors none --epochs 1 --encoder";

    await t.step(
      "trains from the cache the second time, and tags without adding to it",
      async () => {
        const first = await task(`${command} ${NAME}@${COMMIT} --method propagate --out m`),
          made = shards();
        assert.match(first.stderr, /Encoding [\d,]+ tokens will take about \d+ s, and 1 MB/);
        const again = await task(`${command} ${NAME}@${COMMIT} --method propagate --out again`);
        assert.doesNotMatch(again.stderr, /Encoding/);
        assert.deepEqual(
          Deno.readFileSync(join(folder, "again")),
          Deno.readFileSync(join(folder, "m")),
        );

        await using closed = Deno.serve(
          { hostname: "127.0.0.1", port: 0, onListen() {} },
          () => new Response("", { status: 503 }),
        );
        const offline = { HF_ENDPOINT: `http://127.0.0.1:${closed.addr.port}` };
        assert.match(await printed(task("tag --model m new", offline)), /\tO\n/);
        assert.deepEqual(shards(), made);
        await assertRefused(
          task("train --corpus a --init m --out other"),
          /has a pretrained encoder/,
        );
      },
    );

    await t.step(
      "is read by the runs of an experiment, in workers that cannot start it",
      async () => {
        const search =
          "reproduce --experiment encoders --corpus toy --recipe quick --vectors none --no-notebooks";
        await assertRefused(task(`${search} --out runs`), /encoders experiment needs an --encoder/);
        await assertRefused(
          task(`reproduce --encoder ${NAME}`),
          /table2 experiment takes no --encoder/,
        );
        const { code, stderr } = await task(`${search} --out runs --encoder ${NAME}@${COMMIT}`);
        assert.equal(code, 0, stderr);
        const [, ...rows] = Deno.readTextFileSync(join(folder, "runs", "encoders.csv")).trim()
          .split("\n").map((line) => line.split(","));
        assert.deepEqual(rows.map((row) => row[1]).sort(), [`${NAME}@751bff`, "none"]);
        assert.notEqual(rows[0][4], rows[1][4]);
      },
    );

    await t.step(
      "is compared with the same run without it, by the pretrained experiment",
      async () => {
        await writeFiles(folder, {
          "train.tsv": sentencesAsConll(train.slice(0, 20)),
          "devel.tsv": sentencesAsConll(devel),
          "test.tsv": sentencesAsConll(train.slice(20)),
        });
        const run =
          "reproduce --train train.tsv --dev devel.tsv --test test.tsv --types protein,DNA " +
          "--recipe quick --method partial --no-notebooks --out runs";
        await printed(task(run));
        await printed(task(`${run} --experiment pretrained --seeds 1 --encoder ${NAME}@${COMMIT}`));
        const read = (name: string) => Deno.readTextFileSync(join(folder, "runs", name));
        const [own, plain] = ["pretrained-.*", "quick"].map((recipe) =>
          +read("table2.csv").match(`,partial,${recipe},1,micro,.*,(.*)`)![1]
        );
        const [, f1, gain] = read("pretrained.md").match(/Partial +\| +1 \| +(\S+) \| +(\S+)/)!;
        assert.equal(f1, own.toFixed(2));
        assert.notEqual(own, plain);
        assert(Math.abs(+gain.replace("−", "-") - (own - plain)) < 0.006, gain);
      },
    );

    await t.step("may be a folder, which may move but not change", async () => {
      cpSync(join(cache, "models", COMMIT, NAME), join(folder, "mini"), { recursive: true });
      await printed(task(`${command} mini --out f`));
      assert(!new TextDecoder().decode(Deno.readFileSync(join(folder, "f"))).includes(folder));
      await assertRefused(
        task("tag --model m --encoder mini new"),
        /the model learnt from Xenova.* at 751bff/,
      );
      renameSync(join(folder, "mini"), join(folder, "moved"));
      await assertRefused(task("tag --model f new"), /Cannot find the encoder mini/);
      await printed(task("tag --model f --encoder moved new"));
      Deno.writeTextFileSync(join(folder, "moved", "config.json"), "\n", { append: true });
      await assertRefused(task("tag --model f new"), /files have changed/);
    });
  },
  { ignore: !hasHub },
);
