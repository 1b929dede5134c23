/** `deno task vectors`: learns word vectors the way that the shipped ones were learnt. */
import { checkDestination, safetensorsKind, saveFile } from "../base/destination.ts";
import { projectPath } from "../base/files.ts";
import { checkInterrupt } from "../base/interrupt.ts";
import { duration, ProgressBar } from "../base/progress.ts";
import { encodeVectors } from "../vectors/format.ts";
import { describeRun, fetchTrainingText } from "../vectors/recipe.ts";
import { learnVectors, SKIP_GRAM } from "../vectors/skipgram.ts";
import { learnSubwords, SUBWORDS } from "../vectors/subwords.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

const VECTORS_FILE = safetensorsKind("a file of our word vectors", "partial-ner word vectors");

/** Moves the bar at each thousandth of the work, and prints a line at each tenth. */
function showProgress(bar: ProgressBar): (share: number) => void {
  const started = performance.now();
  let shown = 0;
  return (share) => {
    checkInterrupt();
    const step = Math.floor(1000 * share);
    if (step === shown || share === 1) return;
    const text = `learnt, ${
      duration((performance.now() - started) / 1000 * (1 - share) / share)
    } left`;
    if (Math.floor(step / 100) > Math.floor(shown / 100)) {
      bar.clear();
      console.error(`${Math.floor(100 * share)}% ${text}`);
    }
    bar.show(text, share);
    shown = step;
  };
}

async function learn(options: { out?: string; passes: number; seed: number; subwords?: boolean }) {
  const { passes, seed, subwords } = options;
  const name = subwords ? "subwords" : "vectors";
  const out = options.out ?? projectPath("outputs", "local", `${name}.safetensors`);
  await checkDestination(out, VECTORS_FILE);
  const settings = { ...subwords ? SUBWORDS : SKIP_GRAM, passes, seed };
  const text = await fetchTrainingText();
  const provenance = describeRun(text, settings);
  using bar = new ProgressBar();
  const vectors = subwords
    ? learnSubwords(text, { ...SUBWORDS, ...settings }, showProgress(bar))
    : learnVectors(text, settings, showProgress(bar));
  bar.clear();
  await saveFile(out, VECTORS_FILE, encodeVectors(vectors, provenance));
  console.log(
    `Learnt ${vectors.words.length} ${subwords ? "pieces" : "words"} from ` +
      `${provenance.tokens} tokens in ${provenance.sentences} sentences, and wrote ${out}`,
  );
}

await runCommand(
  defineCommand("vectors", { example: "--passes 5 --out vectors.safetensors" })
    .option("--out <file>", "where to write them (default: in outputs/local)")
    .option("--subwords", "learn the vectors for pieces of words instead")
    .option("--passes <n>", "passes over the text", wholeNumber(1, 1000), SKIP_GRAM.passes)
    .option("--seed <n>", "the random seed", wholeNumber(0, 2 ** 32 - 1), SKIP_GRAM.seed)
    .action(learn),
);
