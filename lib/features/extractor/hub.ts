/**
 * Fetching an encoder from the Hugging Face hub, or a mirror of it, into a folder. Transformers.js
 * could, but it sends no token to a mirror, pins no tokeniser, and does not look for external data.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startDraft } from "../../base/drafts.ts";
import { UserError } from "../../base/errors.ts";
import { type EncoderFiles, exportAdvice, externalData } from "./folder.ts";

const HUB = "https://huggingface.co";
const GRAPH = "onnx/model.onnx";
const MOST_REDIRECTS = 10;
const HEAD_MILLISECONDS = 30_000;

const endpoint = Deno.env.get("HF_ENDPOINT")?.replace(/\/+$/, "") || HUB;

/** The token goes to the hub and the user's mirror alone, and not to the hosts that store files. */
function send(url: URL, method: "HEAD" | "GET"): Promise<Response> {
  const token = Deno.env.get("HF_TOKEN");
  const trusted = [HUB, new URL(endpoint).origin].includes(url.origin);
  return fetch(url, {
    method,
    redirect: "manual",
    headers: token && trusted ? { Authorization: `Bearer ${token}` } : {},
    signal: method === "HEAD" ? AbortSignal.timeout(HEAD_MILLISECONDS) : undefined,
  }).catch(() => {
    throw new UserError(
      `${url.origin} cannot be reached; with no network, give --encoder a folder`,
    );
  });
}

/**
 * Follows redirects, as for a renamed model or a mirror that passes a request on. A HEAD stops at
 * the answer that names the commit, since the file's own host does not.
 */
async function request(method: "HEAD" | "GET", name: string, revision: string, file: string) {
  const path = [revision, ...file.split("/")].map(encodeURIComponent).join("/");
  let url = new URL(`${endpoint}/${name}/resolve/${path}`);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await send(url, method);
    const { status, headers } = response;
    if (status >= 400) throw httpError(status, name, file);
    const location = status >= 300 && headers.get("location");
    if (!location || method === "HEAD" && headers.has("x-repo-commit")) return response;
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new UserError(`the hub redirected it over ${MOST_REDIRECTS} times; check HF_ENDPOINT`);
}

function httpError(status: number, name: string, file: string): UserError {
  if (status === 429 || status >= 500) {
    return new UserError(`the hub answered ${status}; try again later`);
  }
  if (status === 404 && file !== "config.json") {
    return new UserError(`the hub has no ${file} for it; ${exportAdvice(name)}`);
  }
  return new UserError(
    `there is no such folder, and the hub answered ${status}; check the name, as in ` +
      "OWNER/MODEL, and if the model is gated, accept its terms and set HF_TOKEN",
  );
}

/** The commit that a branch or tag stands for today. */
async function commitOf(name: string, revision: string): Promise<string> {
  const { headers } = await request("HEAD", name, revision, "config.json");
  const commit = headers.get("x-repo-commit");
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new UserError(`${endpoint} does not name the model's commit; check HF_ENDPOINT`);
}

/** `source` is `NAME` or `NAME@REVISION`. With `commit`, and its files at hand, nothing is asked. */
export async function findOnHub(
  source: string,
  downloads: string,
  commit?: string,
): Promise<EncoderFiles> {
  const [name, branch = "main"] = source.split("@");
  const revision = commit ?? await commitOf(name, branch);
  const folder = join(downloads, revision, name);
  async function download(file: string): Promise<void> {
    const path = join(folder, file);
    if (existsSync(path)) return;
    const { body } = await request("GET", name, revision, file);
    using draft = await startDraft(path);
    for await (const chunk of body ?? []) await draft.append(chunk);
    await draft.finish();
  }
  for (const file of [GRAPH, "config.json", "tokenizer.json", "tokenizer_config.json"]) {
    await download(file);
  }
  for (const file of externalData(join(folder, GRAPH))) await download(`onnx/${file}`);
  return { folder, subfolder: "onnx", revision };
}
