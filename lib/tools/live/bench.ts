/** The benchmark's epoch in a worker of headless Chromium, bundled as the lessons are. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { UserError } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files.ts";
import type { Speed } from "../bench/epoch.ts";
import type { DatasetName } from "../../datasets/datasets.ts";
import { mirrorJnlpba } from "./build.ts";
import { bundleForBrowser, livePath } from "./bundle.ts";
import { LIVE_FOLDER } from "./protocol.ts";
import { filesOf, serve } from "./serve.ts";

const pageFor = (corpus: DatasetName) =>
  `<!doctype html><script>
const report = (result) => fetch("result", { method: "POST", body: JSON.stringify(result) });
const worker = new Worker("${LIVE_FOLDER}/bench.js", { type: "module", name: "${corpus}" });
worker.onmessage = ({ data }) => data.event || report(data);
worker.onerror = ({ message }) => report({ error: message ?? "its worker did not load" });
</script>`;

/** With these, Chromium opens only our own page, and asks no other host for anything. */
const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--no-first-run",
  "--no-proxy-server",
  ...["gpu", "background-networking", "component-update", "sync", "renderer-backgrounding"]
    .map((feature) => `--disable-${feature}`),
];

export async function timeInChromium(program: string, corpus: DatasetName): Promise<Speed> {
  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir();
  // Chromium's helpers may write to its profile for a moment after it has ended.
  stack.defer(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  await bundleForBrowser({ bench: livePath("worker", "bench.ts") }, join(folder, LIVE_FOLDER));
  await writeAtomically(join(folder, "index.html"), pageFor(corpus));
  if (corpus === "jnlpba") await mirrorJnlpba(folder);

  const { promise, resolve } = Promise.withResolvers<unknown>();
  const files = filesOf(folder);
  const { url } = stack.use(
    await serve((request, response) => {
      if (request.method === "POST") resolve(json(request).finally(() => response.end()));
      else files(request, response);
    }),
  );
  const browser = spawn(program, [...FLAGS, `--user-data-dir=${join(folder, "profile")}`, url], {
    stdio: "ignore",
  });
  const ended = once(browser, "exit").then(
    () => ({ error: "it ended early" }),
    ({ message }) => ({ error: message }),
  );
  stack.defer(async () => {
    browser.kill();
    await ended;
  });
  const result = await Promise.race([promise, ended]) as Speed | { error: string };
  if ("error" in result) throw new UserError(`Cannot time ${program}: ${result.error}`);
  return result;
}
