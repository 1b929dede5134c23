/** How `deno task train` grows with its data: one epoch over a dataset, and over ten times it. */
import { join } from "node:path";
import { type DatasetName, loadDataset } from "../../datasets/datasets.ts";
import { countTokens, type Sentence } from "../../corpus/sentence.ts";
import { splitByType } from "../../corpus/splits.ts";
import { sentencesAsConll } from "../../formats/write.ts";
import { scratchFolder, train } from "./processes.ts";

export interface TrainingCost {
  tokens: number;
  /** The time of the epoch, with scoring a devel set that has grown alike. */
  cpuSeconds: number;
  wallSeconds: number;
  /** The memory of the whole command, from reading the files to writing the model. */
  peakMegabytes: number;
}

export interface TrainingScale {
  times: number;
  once: TrainingCost;
  scaled: TrainingCost;
  /** The scaled epoch's CPU time over the other's. */
  ratio: number;
}

/** More text brings more words, so each copy respells those that occur at most this often. */
const RARE = 2;

function conllCopies(sentences: readonly Sentence[], times: number, rare: Set<string>): string {
  const respelt = (copy: number) =>
    sentences.map(({ tokens, spans }) => ({
      tokens: tokens.map((token) => copy > 0 && rare.has(token) ? token + copy : token),
      spans,
    }));
  return Array.from({ length: times }, (_, copy) => sentencesAsConll(respelt(copy))).join("");
}

/** The 5-split as five files, with `train`'s defaults. */
async function costOf(corpus: DatasetName, times: number): Promise<TrainingCost> {
  const { train: sentences, devel, types } = await loadDataset(corpus);
  using folder = scratchFolder();
  const occurrences = Map.groupBy(sentences.flatMap(({ tokens }) => tokens), (token) => token);
  const rare = new Set(
    occurrences.keys().filter((token) => occurrences.get(token)!.length <= RARE),
  );
  const write = (name: string, part: readonly Sentence[]) =>
    folder.write(name, conllCopies(part, times, rare));
  const files = splitByType(sentences, types, 1).map((fold, i) =>
    write(`${i}.tsv`, fold.sentences)
  );
  const data = ["--corpus", ...files, "--dev", write("devel.tsv", devel)];
  const output = ["--threads", "1", "--out", join(folder.path, "model")];
  const { history: [epoch], peakMegabytes } = await train(1, ...data, ...output);
  return {
    tokens: times * countTokens(sentences),
    cpuSeconds: epoch.cpuSeconds,
    wallSeconds: epoch.seconds + epoch.develSeconds,
    peakMegabytes,
  };
}

export async function measureTrainingScale(
  corpus: DatasetName = "jnlpba",
  times = 10,
): Promise<TrainingScale> {
  const once = await costOf(corpus, 1);
  const scaled = await costOf(corpus, times);
  return { times, once, scaled, ratio: scaled.cpuSeconds / once.cpuSeconds };
}
