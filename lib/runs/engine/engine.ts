/**
 * V8 options for the processes that train. They nearly double the speed and change no bit of any
 * result, but a program cannot set them for itself, and V8 does not promise to keep them.
 */
import { pathToFileURL } from "node:url";
import { projectPath } from "../../base/files.ts";

/** As a URL, since a path that starts with a drive letter can be taken for one. */
const here = (file: string) => pathToFileURL(projectPath("lib", "runs", "engine", file)).href;

/**
 * Deno has V8 test the address of every load and store of a kernel. The ops check their shapes
 * first, as native libraries do, and the tests run the same kernels with V8's checks on.
 */
const UNCHECKED = "--v8-flags=--no-liftoff,--no-wasm-bounds-checks";

/** Fastest first. The first fuses pairs of 128-bit operations into AVX2's, on x86-64 only. */
const CANDIDATES = [
  [`${UNCHECKED},--experimental-wasm-revectorize`, `--preload=${here("wide_tiles.ts")}`],
  [UNCHECKED],
];

/** A hash of a short training run, or undefined if Deno refuses these arguments. */
async function digestWith(engine: string[]): Promise<string | undefined> {
  const args = ["run", "--quiet", ...engine, here("digest.ts")];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  return success ? new TextDecoder().decode(stdout) : undefined;
}

/** The first candidate that gives exactly the results of V8's defaults, or else those defaults. */
export async function chooseEngine(candidates: string[][] = CANDIDATES): Promise<string[]> {
  const expected = digestWith([]);
  for (const engine of candidates) {
    const [digest, reference] = await Promise.all([digestWith(engine), expected]);
    if (digest !== undefined && digest === reference) return engine;
  }
  return [];
}

let chosen: Promise<string[]> | undefined;

/** Arguments for `deno run`, tried out once a process. PARTIAL_NER_PLAIN_V8=1 gives none. */
export function engineArguments(): Promise<string[]> {
  return Deno.env.get("PARTIAL_NER_PLAIN_V8") === "1"
    ? Promise.resolve([])
    : chosen ??= chooseEngine();
}
