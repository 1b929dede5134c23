import { Option } from "commander";
import { readBytes, writeAtomically } from "../base/files.ts";
import { type DatasetName, loadDataset } from "../corpus/datasets.ts";
import { formatRounds, type Round, timeRound } from "../runs/bench/speed.ts";
import { currentCommit, describeMachine } from "../runs/records.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

interface Options {
  corpus: DatasetName;
  peer?: string;
  python: string;
  rounds: number;
  out?: string;
}

async function bench({ corpus, peer: script, python, rounds: count, out }: Options): Promise<void> {
  const dataset = await loadDataset(corpus), rounds: Round[] = [];
  if (script) await readBytes(script);
  else console.error("No --peer was given, so PyTorch is left out.");
  for (let round = 1; round <= count; round++) {
    const announce = (step: string) => console.error(`Round ${round} of ${count}: ${step}`);
    rounds.push(await timeRound(dataset, script ? { script, python } : undefined, announce));
  }
  const machine = describeMachine();
  console.log(formatRounds(`${corpus}, ${machine.cpu}`, rounds));
  if (out) {
    const head = {
      format: "partial-ner/bench",
      version: 1,
      commit: await currentCommit(),
      machine,
    };
    await writeAtomically(out, `${JSON.stringify({ ...head, corpus, rounds }, null, 2)}\n`);
  }
}

await runCommand(
  defineCommand("bench", "Time an epoch of training, and tagging, on an otherwise idle machine.")
    .addOption(
      new Option("--corpus <name>", "the data").choices(["jnlpba", "toy"]).default("jnlpba"),
    )
    .option("--peer <script>", "a PyTorch tagger to time in the same run (see docs/speed.md)")
    .option("--python <program>", "the Python that runs the peer", "python3")
    .option("--rounds <n>", "repeat every measurement", wholeNumber(1, 100), 1)
    .option("--out <file>", "also save the measurements as JSON")
    .action(bench),
);
