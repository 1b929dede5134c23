/** `deno task vectors`: learns word vectors the way that the shipped ones were learnt. */
import { SingleBar } from "cli-progress";
import { dirname } from "node:path";
import { UserError } from "../base/errors.ts";
import { fileError, projectPath, writeAtomically } from "../base/files.ts";
import { encodeVectors } from "../vectors/format.ts";
import { describeRun, fetchText } from "../vectors/recipe.ts";
import { learnVectors, SKIP_GRAM } from "../vectors/skipgram.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

/** Learning takes minutes, so find out first whether its result can be saved. */
async function checkWritable(path: string): Promise<void> {
  if ((await Deno.stat(path).catch(() => undefined))?.isDirectory || /(^|[\\/])$/.test(path)) {
    throw new UserError(`Cannot write ${path}: --out must name a file, not a folder`);
  }
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.remove(await Deno.makeTempFile({ dir: dirname(path) }));
  } catch (error) {
    throw fileError("write", path, error);
  }
}

async function learn({ out, passes, seed }: { out: string; passes: number; seed: number }) {
  await checkWritable(out);
  const settings = { ...SKIP_GRAM, passes, seed };
  const text = await fetchText();
  const provenance = describeRun(text, settings);
  const bar = new SingleBar({
    format: "Learning word vectors {bar} {percentage}%, {eta_formatted} left",
    noTTYOutput: true,
    fps: Deno.stderr.isTerminal() ? 5 : 0.2,
    etaBuffer: 200,
    linewrap: true,
  });
  const steps = 1000;
  let shown = 0;
  bar.start(steps, shown);
  const vectors = learnVectors(text, settings, (share) => {
    if (share * steps >= shown + 1) bar.update(shown = Math.floor(share * steps));
  });
  bar.stop();
  await writeAtomically(out, encodeVectors(vectors, provenance));
  console.log(
    `Learnt ${vectors.words.length} words from ${provenance.tokens} tokens in ` +
      `${provenance.sentences} sentences, and wrote ${out}`,
  );
}

await runCommand(
  defineCommand("vectors", "Learn skip-gram word vectors from unlabelled biomedical text.")
    .option("--out <file>", "where to write them", projectPath("outputs/local/vectors.safetensors"))
    .option("--passes <n>", "passes over the text", wholeNumber(1, 1000), SKIP_GRAM.passes)
    .option("--seed <n>", "the random seed", wholeNumber(0, 2 ** 32 - 1), SKIP_GRAM.seed)
    .action(learn),
);
