/** Training and tagging speed, wherever users train and tag, and in the PyTorch peer. */
import { join } from "node:path";
import { z } from "zod";
import { projectPath } from "../../base/files.ts";
import type { Dataset } from "../../corpus/parts.ts";
import { countTokens, type Sentence } from "../../corpus/sentence.ts";
import { splitByType } from "../../corpus/splits.ts";
import { type DatasetName, loadDataset } from "../../datasets/datasets.ts";
import { RECIPES } from "../../training/recipes.ts";
import type { Speed } from "./epoch.ts";
import { permissionsOf } from "../tasks.ts";
import { lastLineOf, type Peer, runTask, scratchFolder, train } from "./processes.ts";

export interface Round {
  /** `train` and `tag` themselves, on one thread and on two. */
  commands: Speed[];
  peer?: Speed[];
  /** On V8's defaults, as a notebook cell and a program of one's own are. */
  plain: Speed;
  chromium?: Speed;
}

async function timeProgram({ name }: Dataset): Promise<Speed> {
  const script = projectPath("lib", "tools", "bench", "epoch.ts");
  const args = ["run", ...permissionsOf("bench"), script, name];
  return JSON.parse(await lastLineOf(Deno.execPath(), args));
}

/** Several corpora, since a text with more distinct words is slower to tag. */
const TO_TAG: DatasetName[] = ["jnlpba", "BC2GM", "BC5CDR", "NCBI-disease"];

async function textToTag(dataset: Dataset): Promise<Sentence[]> {
  if (dataset.name !== "jnlpba") return [...dataset.test];
  const datasets = await Promise.all(TO_TAG.map((name) => loadDataset(name)));
  return datasets.flatMap(({ train, test }) => [...train, ...test]);
}

/** Training is timed over its epoch, as the peer's is; tagging from start to exit, file to file. */
async function timeCommands(dataset: Dataset, text: Sentence[], threads: number): Promise<Speed> {
  using folder = scratchFolder();
  const folds = splitByType(dataset.train, dataset.types, 1)
    .map((fold, i) => folder.write(`${i}.tsv`, fold.sentences));
  const writing = (name: string) => ["--threads", `${threads}`, "--out", join(folder.path, name)];
  const data = ["--corpus", ...folds, "--dev", folder.write("devel.tsv", dataset.devel)];
  const { history: [epoch] } = await train(1, ...data, ...writing("model"));
  const input = folder.write("text.tsv", text);
  const started = performance.now();
  await runTask("tag", input, ...writing("tagged.tsv"));
  const seconds = (performance.now() - started) / 1000;
  return {
    trained: countTokens(dataset.train) / epoch.seconds,
    tagged: countTokens(text) / seconds,
  };
}

const PeerResult = z.object({ tokens_per_second: z.number(), tagged_per_second: z.number() });

async function timePeer(dataset: Dataset, peer: Peer, threads: number): Promise<Speed> {
  using folder = scratchFolder();
  for (const part of ["train", "devel", "test"] as const) {
    folder.write(`${part}.tsv`, dataset[part]);
  }
  const { rate, wordRate, wordDropout, averaging } = RECIPES.fast;
  const flags = Object.entries({
    method: "partial",
    epochs: 1,
    threads,
    optimizer: "adam",
    rate,
    "vector-rate": wordRate,
    "word-dropout": wordDropout,
    average: averaging,
  }).map(([name, value]) => `--${name}=${value}`);
  const line = await lastLineOf(peer.python, [peer.script, folder.path, ...flags]);
  const result = PeerResult.parse(JSON.parse(line));
  return { trained: result.tokens_per_second, tagged: result.tagged_per_second };
}

/** The measurements follow one another, so that a slow minute touches them alike. */
export async function timeRound(
  dataset: Dataset,
  peer: Peer | undefined,
  inChromium: (() => Promise<Speed>) | undefined,
  announce: (step: string) => void,
): Promise<Round> {
  const text = await textToTag(dataset);
  const commands: Speed[] = [];
  const peerSpeeds: Speed[] = [];
  function step(name: string, time: () => Promise<Speed>): Promise<Speed> {
    announce(name);
    return time();
  }
  const chromium = inChromium && await step("Chromium", inChromium);
  const plain = await step("a program on V8's defaults", () => timeProgram(dataset));
  for (const n of [1, 2]) {
    if (peer) peerSpeeds.push(await step(`the peer on ${n}`, () => timePeer(dataset, peer, n)));
    commands.push(await step(`train and tag on ${n}`, () => timeCommands(dataset, text, n)));
  }
  return { commands, peer: peer && peerSpeeds, plain, chromium };
}
