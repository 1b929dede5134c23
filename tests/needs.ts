/**
 * What some tests need and a machine may lack: a program, a corpus, a model. By default such a test
 * is ignored. With CI=true, it is ignored only if the machine has tried to get the thing and cannot.
 */
import assert from "node:assert/strict";
import ky from "ky";
import type { Dataset } from "../lib/corpus/parts.ts";
import { type DatasetName, loadDataset } from "../lib/datasets/datasets.ts";
import { CorpusUnavailable } from "../lib/datasets/fetch.ts";
import { granted, testWithPermissions } from "./support.ts";

const inCi = granted && Deno.env.get("CI") === "true";

// The package reads the environment as it loads.
const which = granted ? (await import("which")).default : undefined;

/** Chromium's build with no windows takes a fifth less processor time, so it serves if it is there. */
export function findProgram(name: string): string | undefined {
  const find = (program: string) => which?.sync(program, { nothrow: true }) ?? undefined;
  return name === "chromium" ? find("chromium-headless-shell") ?? find(name) : find(name);
}

/** In CI on Linux, where `.ci/run` installs every program, the test fails for want of one. */
export function testWithPrograms(
  name: string,
  programs: string[],
  body: Parameters<typeof testWithPermissions>[1],
): void {
  const missing = programs.filter((program) => !findProgram(program));
  const required = inCi && Deno.build.os === "linux";
  testWithPermissions(name, async (folder, context) => {
    assert.deepEqual(missing, [], `Not on the PATH: ${missing}`);
    await body(folder, context);
  }, { ignore: missing.length > 0 && !required });
}

/** A public corpus that is at hand, or in CI one that can be downloaded into the cache. */
export async function obtainDataset(name: DatasetName): Promise<Dataset | undefined> {
  if (!granted) return;
  try {
    return await loadDataset(name, { download: inCi });
  } catch (error) {
    if (!(error instanceof CorpusUnavailable)) throw error;
    if (inCi) console.error(`The tests that need ${name} are ignored. ${error.message}`);
  }
}

/** Whether the hub, or its mirror in HF_ENDPOINT, serves a model. CI asks several times. */
export async function hubServes(model: string): Promise<boolean> {
  if (!granted) return false;
  const endpoint = Deno.env.get("HF_ENDPOINT")?.replace(/\/+$/, "") || "https://huggingface.co";
  try {
    await ky.head(`${endpoint}/${model}/resolve/main/config.json`, {
      timeout: 20_000,
      retry: { limit: inCi ? 3 : 0, retryOnTimeout: true },
    });
    return true;
  } catch (error) {
    if (inCi) console.error(`The tests that need ${model} are ignored. ${error}`);
    return false;
  }
}
