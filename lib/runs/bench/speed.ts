/** Training and tagging speed: alone, two at once, and beside the PyTorch peer. */
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { fileError, projectPath } from "../../base/files.ts";
import type { Dataset } from "../../corpus/datasets.ts";
import { spansToTags } from "../../corpus/schemes.ts";
import { RECIPES } from "../../training/recipes.ts";
import type { EpochSpeed } from "./epoch.ts";

/** A script that trains the same network, and the Python that has its packages. */
export interface Peer {
  script: string;
  python: string;
}

export interface Round {
  alone: EpochSpeed;
  together: EpochSpeed[];
  peer?: Pick<EpochSpeed, "trained" | "tagged">;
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

async function timeOurs({ name }: Dataset): Promise<EpochSpeed> {
  const script = projectPath("lib", "runs", "bench", "epoch.ts");
  return await resultOf(Deno.execPath(), ["run", "-A", script, name]) as EpochSpeed;
}

const PeerResult = z.object({ tokens_per_second: z.number(), tagged_per_second: z.number() });

async function timePeer(dataset: Dataset, { script, python }: Peer): Promise<Round["peer"]> {
  const folder = await Deno.makeTempDir();
  try {
    for (const part of ["train", "devel", "test"] as const) {
      const blocks = dataset[part].map(({ tokens, spans }) =>
        spansToTags(spans, tokens.length, "iob2").map((tag, t) => `${tokens[t]}\t${tag}\n`).join("")
      );
      await Deno.writeTextFile(join(folder, `${part}.tsv`), blocks.join("\n"));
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

/** The three measurements follow one another, so that a slow minute touches them alike. */
export async function timeRound(
  dataset: Dataset,
  peer: Peer | undefined,
  announce: (step: string) => void,
): Promise<Round> {
  if (peer) announce("the peer");
  const peerSpeed = peer && await timePeer(dataset, peer);
  announce("one job");
  const alone = await timeOurs(dataset);
  announce("two jobs at once");
  return {
    alone,
    together: await Promise.all([timeOurs(dataset), timeOurs(dataset)]),
    peer: peerSpeed,
  };
}

/** Each figure of a round under its name, with the digits that it deserves. */
export function figuresOf({ alone, together, peer }: Round): [string, number, number][] {
  const pair = together[0].trained + together[1].trained;
  const beside = (task: "trained" | "tagged", name: string): [string, number, number][] => [
    [`${name}, tokens/s`, alone[task], 0],
    ...peer
      ? [
        [`${name}, PyTorch, tokens/s`, peer[task], 0],
        [`${name}, ours / PyTorch`, alone[task] / peer[task], 2],
      ] satisfies [string, number, number][]
      : [],
  ];
  return [
    ...beside("trained", "Training"),
    ...beside("tagged", "Tagging"),
    ["Two jobs / one job", pair / alone.trained, 2],
    ["Matrix arithmetic a token, MFLOP", alone.flopsPerToken / 1e6, 2],
    ["Whole training step, GFLOP/s", alone.gigaflops, 1],
    ["Bare matrix product, GFLOP/s", alone.bareGigaflops, 1],
    ["Training step / bare product", alone.gigaflops / alone.bareGigaflops, 2],
    ["Peak memory, MB", alone.peakMegabytes, 0],
  ];
}
