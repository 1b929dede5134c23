/** A Hugging Face encoder, run by Transformers.js. */
import { AutoModel, AutoTokenizer, env, Tensor } from "@huggingface/transformers";
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { isAbsolute, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import type { Order } from "../order.ts";
import type { PieceModel } from "../pieces.ts";

const exportAdvice = (name: string) =>
  `make a folder with \`optimum-cli export onnx --task feature-extraction --model ${name} FOLDER\`, ` +
  "and give that to --encoder";

async function findInFolder(folder: string) {
  const subfolder = ["onnx", ""].find((place) => existsSync(join(folder, place, "model.onnx")));
  if (subfolder === undefined) throw new UserError(`it has no model.onnx; ${exportAdvice("NAME")}`);
  const hash = createHash("sha256");
  for (const file of [join(subfolder, "model.onnx"), "config.json", "tokenizer.json"]) {
    if (!existsSync(join(folder, file))) {
      throw new UserError(`it has no ${file}; ${exportAdvice("NAME")}`);
    }
    for await (const chunk of createReadStream(join(folder, file))) hash.update(chunk);
  }
  return { revision: `sha256:${hash.digest("hex")}`, subfolder };
}

/** The commit that `NAME` or `NAME@REVISION` stands for today. */
async function findOnHub(source: string): Promise<string> {
  const [name, revision = "main"] = source.split("@"), token = Deno.env.get("HF_TOKEN");
  const ask = (file: string) =>
    fetch(`${env.remoteHost}${name}/resolve/${encodeURIComponent(revision)}/${file}`, {
      method: "HEAD",
      redirect: "manual",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(30_000),
    }).catch(() => {
      throw new UserError(
        `${env.remoteHost} cannot be reached; with no network, give --encoder a folder`,
      );
    });
  const config = await ask("config.json"), commit = config.headers.get("x-repo-commit");
  if (config.status === 429 || config.status >= 500) {
    throw new UserError(`the hub answered ${config.status}; try again later`);
  }
  if (config.status >= 400 || !commit) {
    throw new UserError(
      `there is no such folder, and the hub answered ${config.status}; check the name, as in ` +
        "OWNER/MODEL, and if the model is gated, accept its terms and set HF_TOKEN",
    );
  }
  if ((await ask("onnx/model.onnx")).status >= 400) {
    throw new UserError(`the hub has no onnx/model.onnx for it; ${exportAdvice(name)}`);
  }
  return commit;
}

export async function loadModel(order: Order): Promise<PieceModel & { revision: string }> {
  const { source, downloads } = order, local = isAbsolute(source);
  env.remoteHost = Deno.env.get("HF_ENDPOINT")?.replace(/\/?$/, "/") ?? env.remoteHost;
  env.useBrowserCache = false; // Deno has one, and would hide the files in it.
  env.allowLocalModels = local;
  const { revision, subfolder } = local
    ? await findInFolder(source)
    : { revision: order.revision ?? await findOnHub(source), subfolder: "onnx" };
  if (revision !== (order.revision ?? revision)) {
    throw new UserError("its files have changed since the tagger was trained");
  }
  // Transformers.js looks for a tokeniser at `main` whatever revision it is given, so both are pinned here.
  env.remotePathTemplate = `{model}/resolve/${revision}/`;
  env.cacheDir = join(downloads, revision.replace(":", "-"));
  env.allowRemoteModels = !local;
  const name = local ? source : source.split("@")[0];
  const tokenizer = await AutoTokenizer.from_pretrained(name);
  const model = await AutoModel.from_pretrained(name, {
    subfolder,
    dtype: "fp32",
    session_options: { intraOpNumThreads: availableParallelism() },
  });

  // The space tells a byte-level tokeniser that a word starts here. Others ignore it.
  const encode = (token: string) => tokenizer.encode(` ${token}`, { add_special_tokens: false });
  const framed = tokenizer.encode(" a"), word = encode("a"), opening = framed.indexOf(word[0]);
  const [before, after] = [framed.slice(0, opening), framed.slice(opening + word.length)];
  const known = new Map<string, number[]>();
  function piecesOf(token: string): number[] {
    const pieces = known.get(token) ?? encode(token);
    // A tokeniser drops control characters and lone accents, which may be all that a token has.
    if (pieces.length === 0) pieces.push(tokenizer.unk_token_id);
    known.set(token, pieces);
    return pieces;
  }

  async function run(windows: readonly (readonly number[])[]): Promise<Float32Array[]> {
    const ids = BigInt64Array.from(
      windows.flatMap((pieces) => [...before, ...pieces, ...after]),
      BigInt,
    );
    const length = ids.length / windows.length, shape = [windows.length, length];
    const { last_hidden_state: output } = await model({
      input_ids: new Tensor("int64", ids, shape),
      attention_mask: new Tensor("int64", ids.map(() => 1n), shape),
    });
    if (!output) {
      throw new UserError(
        `its ONNX file gives no hidden states; ${exportAdvice(local ? "NAME" : name)}`,
      );
    }
    const width = output.dims[2];
    return windows.map((_, w) =>
      output.data.subarray(
        (w * length + before.length) * width,
        ((w + 1) * length - after.length) * width,
      )
    );
  }

  // RoBERTa counts two positions that it never uses, so its tokeniser's limit is the lower.
  const most = Math.min(tokenizer.model_max_length, model.config.max_position_embeddings ?? 512);
  const width = (await run([word]))[0].length / word.length;
  return { revision, width, mostPieces: most - before.length - after.length, piecesOf, run };
}
