/** F1 against processor time, beside spaCy's default recogniser. Both learn every type. */
import { join } from "node:path";
import jstat from "jstat";
import { z } from "zod";
import { asMarkdown } from "../../base/grid.ts";
import { sum } from "../../base/numbers.ts";
import type { Dataset } from "../../corpus/parts.ts";
import { linesOf, type Peer, runTask, scratchFolder, train } from "./processes.ts";

/** A tagger after some epochs of training. */
interface Point {
  epochs: number;
  cpuSeconds: number;
  testF1: number;
}

export interface Curves {
  /** By the name of the tagger. */
  curves: Record<string, Point[]>;
  /** Tokens a processor second, measured after each of spaCy's epochs. */
  spacyTagged: number[];
}

/** A recipe's rate falls over the whole run, so each of our points is a run of its own. */
const OUR_EPOCHS = [1, 2, 4];
const SPACY_EPOCHS = 6;

/** spaCy's recogniser starts with no word vectors, so one of ours does too. */
const OUR_FLAGS = {
  "train": [],
  "train --vectors none --no-subwords": ["--vectors", "none", "--no-subwords"],
};

/** Otherwise NumPy's idle threads spin, and count against spaCy's processor time. */
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

const SpacyEpoch = z.object({
  epoch: z.number(),
  cpu_seconds: z.number(),
  test_f1: z.number(),
  tagged_per_second: z.number(),
});

export async function measureCurves(dataset: Dataset, spacy: Peer): Promise<Curves> {
  using folder = scratchFolder();
  const [corpus, devel, test] = (["train", "devel", "test"] as const)
    .map((part) => folder.write(`${part}.tsv`, dataset[part]));
  const model = join(folder.path, "model");
  const predicted = join(folder.path, "predicted.tsv");

  async function ourPoint(flags: string[], epochs: number): Promise<Point> {
    console.error(`Training for ${epochs} epoch${epochs > 1 ? "s" : ""}`, ...flags);
    const files = ["--corpus", corpus, "--dev", devel, "--out", model];
    const { history } = await train(epochs, ...files, "--threads", "1", ...flags);
    await runTask("tag", test, "--model", model, "--out", predicted);
    const { micro } = JSON.parse(await runTask("evaluate", test, predicted, "--json"));
    return { epochs, cpuSeconds: sum(history.map((each) => each.cpuSeconds)), testF1: micro.f1 };
  }

  console.error(`Training spaCy for ${SPACY_EPOCHS} epochs`);
  const args = [spacy.script, folder.path, `${SPACY_EPOCHS}`];
  const lines = await linesOf(spacy.python, args, ONE_THREAD);
  const reports = lines.map((line) => SpacyEpoch.parse(JSON.parse(line)));
  const curves: Curves["curves"] = {};
  for (const [name, flags] of Object.entries(OUR_FLAGS)) {
    curves[name] = await Array.fromAsync(OUR_EPOCHS, (epochs) => ourPoint(flags, epochs));
  }
  curves.spaCy = reports.map((report) => (
    { epochs: report.epoch, cpuSeconds: report.cpu_seconds, testF1: report.test_f1 }
  ));
  return { curves, spacyTagged: reports.map((report) => report.tagged_per_second) };
}

export function formatCurves(title: string, { curves, spacyTagged }: Curves): string {
  const table = asMarkdown({
    caption: `${title}, one seed`,
    header: ["Tagger", "Epochs", "CPU seconds", "Test F1"],
    rows: Object.entries(curves).flatMap(([name, points]) =>
      points.map(({ epochs, cpuSeconds, testF1 }) => [
        name,
        `${epochs}`,
        cpuSeconds.toFixed(0),
        testF1.toFixed(1),
      ])
    ),
    textColumns: 1,
  });
  const thousands = (jstat.median(spacyTagged) / 1000).toFixed(0);
  return `${table}\nspaCy tagged the test set at ${thousands},000 tokens a processor second.\n`;
}
