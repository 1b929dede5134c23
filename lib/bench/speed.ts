/** Training and tagging speed: alone, two at once, and beside the PyTorch peer. */
import { markdownTable } from "markdown-table";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { fileError, projectPath } from "../base/files.ts";
import type { Dataset } from "../corpus/datasets.ts";
import { sentencesAsConll } from "../corpus/write.ts";
import { RECIPES } from "../training/recipes.ts";
import { argumentsOf, fastestEngine } from "../runs/engine/engine.ts";
import { childPermissions } from "../runs/engine/permissions.ts";
import type { EpochSpeed } from "./epoch.ts";
import { type Shares, sharesOf } from "./profile.ts";

/** A script that trains the same network, and the Python that has its packages. */
export interface Peer {
  script: string;
  python: string;
}

export type BrowserSpeed = Pick<EpochSpeed, "trained" | "tagged">;

export interface Round {
  alone: EpochSpeed;
  together: EpochSpeed[];
  /** Without the options of runs/engine, as in a notebook or a program of one's own. */
  plain: EpochSpeed;
  peer?: Pick<EpochSpeed, "trained" | "tagged">;
  chromium?: BrowserSpeed;
}

/** The JSON on a program's last line. */
async function resultOf(program: string, args: string[]): Promise<unknown> {
  let output;
  try {
    output = await new Deno.Command(program, { args }).output();
  } catch (error) {
    throw fileError("run", program, error);
  }
  const lastLine = (bytes: Uint8Array) =>
    new TextDecoder().decode(bytes).trim().split("\n").at(-1)!;
  if (!output.success) throw new UserError(`${program} failed: ${lastLine(output.stderr)}`);
  return JSON.parse(lastLine(output.stdout));
}

async function timeOurs({ name }: Dataset, engine: string[]): Promise<EpochSpeed> {
  const script = projectPath("lib", "bench", "epoch.ts");
  const args = ["run", ...childPermissions("bench"), ...engine, script, name];
  return await resultOf(Deno.execPath(), args) as EpochSpeed;
}

/** One more job, under V8's profiler. */
export async function profileOurs(dataset: Dataset): Promise<Shares> {
  const folder = await Deno.makeTempDir(), name = "epoch.cpuprofile";
  try {
    const profiler = ["--cpu-prof", `--cpu-prof-dir=${folder}`, `--cpu-prof-name=${name}`];
    await timeOurs(dataset, [...argumentsOf(await fastestEngine()), ...profiler]);
    return sharesOf(JSON.parse(await Deno.readTextFile(join(folder, name))));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

const PeerResult = z.object({ tokens_per_second: z.number(), tagged_per_second: z.number() });

async function timePeer(dataset: Dataset, { script, python }: Peer): Promise<Round["peer"]> {
  const folder = await Deno.makeTempDir();
  try {
    for (const part of ["train", "devel", "test"] as const) {
      await Deno.writeTextFile(join(folder, `${part}.tsv`), sentencesAsConll(dataset[part]));
    }
    const { rate, wordRate, wordDropout, averaging } = RECIPES.fast;
    const flags = Object.entries({
      method: "partial",
      epochs: 1,
      threads: 1,
      optimizer: "adam",
      rate,
      "vector-rate": wordRate,
      "word-dropout": wordDropout,
      average: averaging,
    }).map(([name, value]) => `--${name}=${value}`);
    const result = PeerResult.parse(await resultOf(python, [script, folder, ...flags]));
    return { trained: result.tokens_per_second, tagged: result.tagged_per_second };
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** The measurements follow one another, so that a slow minute touches them alike. */
export async function timeRound(
  dataset: Dataset,
  peer: Peer | undefined,
  announce: (step: string) => void,
  timeChromium?: () => Promise<BrowserSpeed>,
): Promise<Round> {
  const engine = argumentsOf(await fastestEngine());
  announce("one job on V8's defaults");
  const plain = await timeOurs(dataset, []);
  if (timeChromium) announce("one job in Chromium");
  const chromium = await timeChromium?.();
  if (peer) announce("the peer");
  const peerSpeed = peer && await timePeer(dataset, peer);
  announce("one job");
  const alone = await timeOurs(dataset, engine);
  announce("two jobs at once");
  const together = await Promise.all([timeOurs(dataset, engine), timeOurs(dataset, engine)]);
  return { alone, together, plain, peer: peerSpeed, chromium };
}

type Figure = [name: string, value: number | undefined, digits: number];

/** What a round shows. Without a peer or Chromium, their figures have no value. */
function figuresOf({ alone, together, plain, peer, chromium }: Round): Figure[] {
  const beside = (task: "trained" | "tagged", name: string): Figure[] => [
    [`${name}, tokens/s`, alone[task], 0],
    [`${name} on V8's defaults, tokens/s`, plain[task], 0],
    [`${name} in Chromium, tokens/s`, chromium?.[task], 0],
    [`${name} in Chromium / on V8's defaults`, chromium && chromium[task] / plain[task], 2],
    [`${name} in PyTorch, tokens/s`, peer?.[task], 0],
    [`${name} / PyTorch`, peer && alone[task] / peer[task], 2],
    [`${name} on V8's defaults / PyTorch`, peer && plain[task] / peer[task], 2],
  ];
  return [
    ...beside("trained", "Training"),
    ...beside("tagged", "Tagging"),
    ["Two jobs / one job", (together[0].trained + together[1].trained) / alone.trained, 2],
    ["Matrix arithmetic a token, MFLOP", alone.flopsPerToken / 1e6, 2],
    ["Whole training step, GFLOP/s", alone.gigaflops, 1],
    ["Bare matrix product, GFLOP/s", alone.bareGigaflops, 1],
    ["Training step / bare product", alone.gigaflops / alone.bareGigaflops, 2],
    ["The same on V8's defaults", plain.gigaflops / plain.bareGigaflops, 2],
    ["Peak memory, MB", alone.peakMegabytes, 0],
  ];
}

/** A column a round, as Markdown. */
export function formatRounds(title: string, rounds: readonly Round[]): string {
  const figures = rounds.map(figuresOf);
  const header = [title, ...rounds.map((_, i) => `Round ${i + 1}`)];
  const rows = figures[0].flatMap(([name, value, digits], i) =>
    value === undefined ? [] : [[name, ...figures.map((round) => round[i][1]!.toFixed(digits))]]
  );
  return markdownTable([header, ...rows], { align: header.map((_, i) => i ? "r" : "l") });
}
