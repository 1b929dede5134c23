/** The extractor on an encoder of four words, in folders and on a hub that the test serves. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { platformFault } from "../../lib/features/extract.ts";
import { featureStoreOf, openEncoder, reopenPretrained } from "../../lib/features/store.ts";
import { assertRefused, finish, printed, startTask, writeFiles } from "../cli/support.ts";
import { testWithPermissions, withSettings } from "../support.ts";

type Files = Record<string, Uint8Array | string>;

const special = (id: string) => ({ SpecialToken: { id, type_id: 0 } });

/** `tiny_encoder.py` makes the graphs. In `split`, the feature of the word `a` is `weight`. */
function encoderFiles(graph: "whole" | "sentence" | "split", weight = 3): Files {
  const weights = new Uint8Array(Float32Array.of(0, 1, 2, weight).buffer);
  return {
    "onnx/model.onnx": readFileSync(
      projectPath("tests", "fixtures", "tiny-encoder", `${graph}.onnx`),
    ),
    "config.json": JSON.stringify({
      model_type: "roberta",
      max_position_embeddings: 10,
      pad_token_id: 1,
    }),
    "tokenizer.json": JSON.stringify({
      added_tokens: [],
      normalizer: null,
      pre_tokenizer: { type: "WhitespaceSplit" },
      post_processor: {
        type: "TemplateProcessing",
        single: [special("<s>"), { Sequence: { id: "A", type_id: 0 } }, special("<s>")],
      },
      decoder: null,
      model: {
        type: "WordPiece",
        unk_token: "<unk>",
        continuing_subword_prefix: "##",
        vocab: { "<s>": 0, "<pad>": 1, "<unk>": 2, "a": 3 },
      },
    }),
    // With no `model_max_length`, only the network's configuration limits a window.
    "tokenizer_config.json": JSON.stringify({ unk_token: "<unk>" }),
    ...graph === "split" && { "onnx/model.onnx_data": weights },
  };
}

function save(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The revision that stored runs and the first release's models know a folder by. */
function firstRevision(files: Files): string {
  const hash = createHash("sha256");
  for (const name of ["onnx/model.onnx", "config.json", "tokenizer.json"]) hash.update(files[name]);
  return `sha256:${hash.digest("hex")}`;
}

testWithPermissions("an encoder in a folder", async (folder, t) => {
  using _ = withSettings({ PARTIAL_NER_ENCODERS: join(folder, "cache") });

  await t.step("is told from another by its external data alone", async () => {
    for (const weight of [5, 7]) {
      const features = await openEncoder(
        save(join(folder, `${weight}`), encoderFiles("split", weight)),
      );
      await features.prepare([["a"]]);
      assert.deepEqual([...features.rows([["a"]])], [weight]);
    }
  });

  await t.step("still serves a model that named it without its external data", async () => {
    const files = encoderFiles("split", 9), path = save(join(folder, "old"), files);
    const id = { name: "old", revision: firstRevision(files), width: 1 };
    for (
      const features of [featureStoreOf(id, path), reopenPretrained(id, await openEncoder(path))]
    ) {
      assert.deepEqual([...features.rows([["a"]])], [9]);
    }
  });

  await t.step(
    "keeps its revision if it has none, and keeps within RoBERTa's positions",
    async () => {
      const files = encoderFiles("whole"),
        features = await openEncoder(save(join(folder, "w"), files));
      assert.equal(features.id.revision, firstRevision(files));
      assert.deepEqual([...features.rows([Array(20).fill("a")])], Array(20).fill(3));
    },
  );

  await t.step("may be an export of a sentence-transformers model", async () => {
    const features = await openEncoder(save(join(folder, "s"), encoderFiles("sentence")));
    assert.deepEqual([...features.rows([["a", "b"]])], [3, 2]);
  });
});

testWithPermissions("an encoder on a mirror of the hub", async (folder, t) => {
  const files = encoderFiles("split"), token = "made-up", tokensAtStore: (string | null)[] = [];
  const serve = (answer: (request: Request) => Response) =>
    Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
  const moved = (status: number, location: string, headers = {}) =>
    new Response(null, { status, headers: { location, ...headers } });

  await using store = serve(({ url, headers }) => {
    tokensAtStore.push(headers.get("authorization"));
    return new Response(files[new URL(url).pathname.slice(1)] as BodyInit);
  });
  await using mirror = serve(({ url, headers }) => {
    const { pathname } = new URL(url),
      [, model, file] = /^\/a\/(\w+)\/resolve\/\w+\/(.*)/.exec(pathname)!;
    if (model === "renamed") return moved(307, pathname.replace(model, "mirrored"));
    if (model === "mirrored") return moved(308, url.replace(model, "gated"));
    if (model === "loop") return moved(307, url);
    if (headers.get("authorization") !== `Bearer ${token}`) {
      return new Response(null, { status: 401 });
    }
    if (model === "torch" && file.endsWith(".onnx")) return new Response(null, { status: 404 });
    return moved(302, `http://127.0.0.1:${store.addr.port}/${file}`, { "x-repo-commit": "abc" });
  });
  await writeFiles(folder, { corpus: "a\tB-X\nb\tO\n" });
  const task = (command: string, HF_TOKEN = token) =>
    finish(startTask(folder, command, {
      PARTIAL_NER_ENCODERS: join(folder, "cache"),
      HF_ENDPOINT: `http://127.0.0.1:${mirror.addr.port}`,
      HF_TOKEN,
    }));
  const train = "train --corpus corpus --vectors none --epochs 1 --out m --encoder";

  await t.step("that cannot be had gets one line with the way out", async () => {
    await assertRefused(task(`${train} a/gated`, ""), /401.*set HF_TOKEN/);
    await assertRefused(task(`${train} a/torch`), /--library-name transformers --model a\/torch/);
    await assertRefused(task(`${train} a/loop`), /redirected it over 10 times/);
  });

  await t.step("is fetched through redirects, with its token and its external data", async () => {
    await printed(task(`${train} a/renamed`));
    assert.deepEqual(tokensAtStore, Object.keys(files).map(() => null));
  });

  await t.step("is fetched only once", async () => {
    await writeFiles(folder, { text: "b\na\na\n" });
    assert.match(await printed(task("tag --model m --from conll text", "")), /^b\t/);
  });

  await t.step("lets inspect judge a file", async () => {
    // No model can agree with both.
    await writeFiles(folder, { other: "b\tB-X\na\tO\n\nb\tO\na\tB-X\n" });
    const { doubts } = JSON.parse(await printed(task("inspect other --model m --json", "")));
    assert.ok(doubts.length > 0);
  });
});

Deno.test("of the platforms that Deno runs on, only an Intel Mac is refused an encoder", () => {
  assert.match(platformFault({ os: "darwin", arch: "x86_64" })!, /no build for Intel Macs/);
  assert.equal(platformFault({ os: "darwin", arch: "aarch64" }), undefined);
  assert.equal(platformFault({ os: "linux", arch: "x86_64" }), undefined);
});
