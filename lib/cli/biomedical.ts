/** `deno task biomedical`: makes the shipped biomedical model again, and scores it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type FileKind, saveFile } from "../base/destination.ts";
import { readBytes } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { Corpus, Sentence } from "../corpus/sentence.ts";
import { loadDataset } from "../datasets/datasets.ts";
import {
  BIOMEDICAL,
  biomedicalCorpora,
  forShipping,
  helpfulAdditions,
} from "../experiments/biomedical.ts";
import { loadRuns } from "../experiments/experiment.ts";
import { merged } from "../experiments/members.ts";
import { formatModelCard, MODEL_CARD, type ModelCard } from "../tools/model_card.ts";
import { scoreOutsideCorpora } from "../tools/outside_corpora.ts";
import { ownFolder, REFERENCE_FOLDER } from "../jobs/records.ts";
import { scoreOn } from "../experiments/arms.ts";
import { isBarePunctuation } from "../scoring/punctuation.ts";
import { loadModel, readModel, saveModel } from "../tagger/model_file.ts";
import { runningTextF1 } from "../tagger/running_text.ts";
import { modelFile } from "../tagger/shipped.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { bestSpans } from "../tagger/tagging.ts";
import { trainOnCorpora } from "../training/train_on_corpora.ts";
import { defineCommand, runCommand } from "./command.ts";
import { showProgress } from "./train_progress.ts";

const CARD: FileKind = {
  name: "a model's scores",
  matches: (opening) => /^\{\s+"version": \d+,\s+"sha256": /.test(opening),
};

type Corpora = Awaited<ReturnType<typeof biomedicalCorpora>>;

/** Trains as `train` does by default, with guidelines. Returns the path of the model to ship. */
async function makeModel({ members, judges }: Corpora, out: string): Promise<string> {
  const [whole, path] = ["biomedical-whole", "biomedical"].map((name) =>
    join(out, `${name}.safetensors`)
  );
  if (existsSync(whole)) console.error(`Using ${whole}. Delete it to train again.`);
  else {
    using progress = showProgress();
    await trainOnCorpora({
      ...progress,
      corpora: members.map(({ name, train }) => ({ name, ...train })),
      devel: judges.map(({ name, devel }) => ({ name, ...devel })),
      guidelines: true,
      quantise: true,
      out: whole,
    });
  }
  const { tagger, provenance } = await readModel(whole);
  await saveModel(path, forShipping(tagger, judges), { provenance, quantise: true });
  console.log(`Wrote ${path}`);
  return path;
}

/** Scores the file as users will have it: quantised. */
async function cardOf(path: string, { members, judges, test }: Corpora): Promise<ModelCard> {
  const tagger = await loadModel(path), { test: craft } = await loadDataset("CRAFT");
  const scores = (set: Corpus) => ({
    tokens: scoreOn("", tagger, set).score.f1,
    text: runningTextF1({ ...tagger, guideline: set.guideline }, set),
  });
  const datasets = await Array.fromAsync(members, ({ name }) => loadDataset(name));
  const known = datasets.flatMap(({ train, devel, test }) => [train, devel, test].flat());
  const outside = await scoreOutsideCorpora(tagger, known);
  const tokenised = [
    ...judges.map(({ name, test }) => ({ name, sentences: test.sentences })),
    { name: "CRAFT", sentences: craft },
  ];
  return {
    version: 2,
    sha256: sha256(await readBytes(path)),
    corpora: members.map(({ name, train, removed }) => ({
      name,
      sentences: train.sentences.length,
      removed,
    })),
    tests: test.map(([name, set]) => ({
      name,
      guideline: scores(set),
      consensus: scores(merged(set)),
    })),
    outside: outside.map(({ found: _, ...scored }) => scored),
    punctuation: [
      ...tokenised.map(({ name, sentences }) => ({ name, found: entityTexts(tagger, sentences) })),
      ...outside,
    ].map(({ name, found }) => ({
      name,
      entities: found.length,
      bare: found.filter(isBarePunctuation).length,
    })),
  };
}

function entityTexts(tagger: Tagger, sentences: readonly Sentence[]): string[] {
  return bestSpans(tagger, sentences.map(({ tokens }) => tokens)).flatMap((spans, s) =>
    spans.map(({ start, end }) => sentences[s].tokens.slice(start, end).join(" "))
  );
}

async function make({ out = ownFolder(), train }: { out?: string; train: boolean }): Promise<void> {
  const added = helpfulAdditions(await loadRuns(BIOMEDICAL, REFERENCE_FOLDER));
  const corpora = await biomedicalCorpora(added);
  const path = train ? await makeModel(corpora, out) : modelFile("biomedical");
  const card = await cardOf(path, corpora), cardPath = join(out, MODEL_CARD);
  await saveFile(cardPath, CARD, JSON.stringify(card, null, 2) + "\n");
  console.log(`${formatModelCard(card)}\nWrote ${cardPath}`);
}

await runCommand(
  defineCommand("biomedical", { example: "--no-train" })
    .option("--no-train", "only score the model that is shipped")
    .option("--out <folder>", "for the model and its scores (default: outputs/local)")
    .action(make),
);
