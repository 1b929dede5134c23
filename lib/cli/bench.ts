/** `deno task bench`: how fast training and tagging are. */
import { type Command, Option } from "commander";
import which from "which";
import { checkDestination, type FileKind, saveFile } from "../base/destination.ts";
import { readBytes } from "../base/files.ts";
import { type DatasetName, loadDataset } from "../datasets/datasets.ts";
import { formatScale } from "../tools/bench/scale_table.ts";
import { measureTaggingScale } from "../tools/bench/scale_tagging.ts";
import { measureTrainingScale } from "../tools/bench/scale_training.ts";
import { type Round, timeRound } from "../tools/bench/speed.ts";
import { formatCurves, measureCurves } from "../tools/bench/spacy.ts";
import { formatRounds } from "../tools/bench/speed_table.ts";
import { timeInChromium } from "../tools/live/bench.ts";
import { host } from "../base/host.ts";
import { currentCommit } from "../jobs/records.ts";
import { defineCommand, refuseFlags, runCommand, wholeNumber } from "./command.ts";

interface Options {
  corpus: DatasetName;
  peer?: string;
  spacy?: string;
  python: string;
  chromium?: string;
  rounds: number;
  scale?: boolean;
  out?: string;
}

async function benchSpeed({ corpus, peer: script, python, chromium, rounds: count }: Options) {
  const dataset = await loadDataset(corpus);
  const peer = script ? { script, python } : undefined;
  if (peer) await readBytes(peer.script); // A missing script is refused before any timing.
  else console.error("No --peer was given, so PyTorch is left out.");
  const browser = chromium ?? which.sync("chromium", { nothrow: true });
  if (!browser) console.error("No --chromium was given or is on the PATH, so it is left out.");
  const inChromium = browser ? () => timeInChromium(browser, corpus) : undefined;

  const rounds: Round[] = [];
  for (let round = 1; round <= count; round++) {
    const announce = (step: string) => console.error(`Round ${round} of ${count}: ${step}`);
    rounds.push(await timeRound(dataset, peer, inChromium, announce));
  }
  console.log(formatRounds(`${corpus}, ${host.machine().cpu}`, rounds));
  return { rounds };
}

async function benchScale({ corpus }: Options) {
  console.error("Training an epoch on the corpus, and on ten times as much");
  const training = await measureTrainingScale(corpus);
  console.error("Tagging 100 MB of text");
  const tagging = await measureTaggingScale({ corpus });
  console.log(formatScale({ corpus, training, tagging }));
  return { training, tagging };
}

async function benchSpacy({ corpus, spacy, python }: Options) {
  await readBytes(spacy!);
  const curves = await measureCurves(await loadDataset(corpus), { script: spacy!, python });
  console.log(formatCurves(`${corpus}, ${host.machine().cpu}`, curves));
  return curves;
}

const FORMAT = "partial-ner/bench";

/** The benchmarks share a format. `key` is in one's files alone, so that none replaces another's. */
const BENCHMARKS = {
  speed: { measure: benchSpeed, version: 3, key: "rounds" },
  scale: { measure: benchScale, version: 1, key: "training" },
  spaCy: { measure: benchSpacy, version: 1, key: "curves" },
};

async function bench(options: Options, command: Command): Promise<void> {
  const { corpus, scale, spacy, peer, out } = options;
  const ofSpeed = ["--peer", "--chromium", "--rounds"];
  if (scale) refuseFlags(command, [...ofSpeed, "--spacy"], "has no use with --scale");
  if (spacy) refuseFlags(command, ofSpeed, "has no use with --spacy");
  if (!peer && !spacy) refuseFlags(command, ["--python"], "needs --peer or --spacy");
  const name = scale && "scale" || spacy && "spaCy" || "speed";
  const { measure, version, key } = BENCHMARKS[name];
  const kind: FileKind = {
    name: `a file of our measurements of ${name}`,
    matches: (opening) => opening.includes(`"${FORMAT}"`) && opening.includes(`"${key}": `),
  };
  const head = {
    format: FORMAT,
    version,
    commit: await currentCommit(),
    machine: host.machine(),
    corpus,
  };
  if (out) await checkDestination(out, kind);
  const results = await measure(options);
  if (out) await saveFile(out, kind, `${JSON.stringify({ ...head, ...results }, null, 2)}\n`);
}

await runCommand(
  defineCommand("bench", { example: "--corpus toy --out bench.json" })
    .addOption(
      new Option("--corpus <name>", "the data").choices(["jnlpba", "toy"]).default("jnlpba"),
    )
    .option("--peer <script>", "a PyTorch tagger to time in the same run (see docs/speed.md)")
    .option("--python <program>", "the Python that runs either script", "python3")
    .option("--chromium <program>", "the Chromium or Chrome to time (default: chromium, if found)")
    .option("--rounds <n>", "repeat every measurement", wholeNumber(1, 100), 1)
    .option("--scale", "instead, measure ten times the corpus, and tagging a 100 MB file")
    .option("--spacy <script>", "instead, measure F1 against processor time beside spaCy's")
    .option("--out <file>", "also save the measurements as JSON")
    .action(bench),
);
