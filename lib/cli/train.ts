/** `deno task train`: one model from the user's corpora. */
import { InvalidArgumentError, Option } from "commander";
import { UserError } from "../base/errors.ts";
import { peakMegabytes } from "../base/usage.ts";
import { parseSubtypes } from "../corpus/subtypes.ts";
import { TRAIN_METHODS } from "../training/method.ts";
import type { TrainOptions } from "../training/options.ts";
import { RECIPES } from "../training/recipes.ts";
import { supervisionOf } from "../training/sources.ts";
import { dryRun, trainOnCorpora } from "../training/train_on_corpora.ts";
import { SPARE_WORDS } from "../training/vectors.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";
import { type ReadingFlags, readOptionsOf, withReadingFlags } from "./reading.ts";
import { withRecallFlags } from "./recall_flag.ts";
import { threadsOption } from "./threads_option.ts";
import { describeStage, showProgress } from "./train_progress.ts";
import { formatInit, formatOverlap, formatScores, formatSupervision } from "./train_tables.ts";
import { subtypesOption } from "./type_list.ts";

/** The flags that `trainOnCorpora` takes under the same names. */
const PASSED_ON = [
  "text",
  "init",
  "method",
  "entityRatio",
  "guidelines",
  "recipe",
  "epochs",
  "seed",
  "encoder",
  "subwords",
  "spareWords",
  "quantise",
  "out",
] as const;

interface Options extends ReadingFlags, Pick<TrainOptions, typeof PASSED_ON[number]> {
  corpus?: string[];
  terms?: string[];
  dev?: string[];
  recall?: string[];
  subtypes?: string[];
  vectors?: string;
  json?: boolean;
  dryRun?: true;
  threads: number;
}

function share(text: string): number {
  if (+text > 0 && +text < 1) return +text;
  throw new InvalidArgumentError("Expected a number between 0 and 1, such as 0.15.");
}

function checkFlags({ spareWords, vectors, init, json, dryRun, out }: Options): void {
  if (spareWords !== undefined && (vectors === "none" || init !== undefined)) {
    const cause = init === undefined ? "--vectors none" : "--init, which keeps its own words";
    throw new UserError(`Cannot use --spare-words with ${cause}`);
  }
  if (dryRun && json) throw new UserError("Cannot use --json with --dry-run, which trains nothing");
  if (!dryRun && out === undefined) {
    throw new UserError("Cannot train without --out, the model to write");
  }
}

/** The flags as `trainOnCorpora` takes them. `say` prints the report on the corpora. */
function trainOptionsOf(options: Options, say: (text: string) => void): TrainOptions {
  const { rename, ...reading } = readOptionsOf(options);
  return {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, options[name]])),
    ...withRecallFlags(options),
    devel: options.dev,
    subtypes: options.subtypes && parseSubtypes(options.subtypes),
    rename,
    reading,

    vectors: options.vectors === "none" ? null : options.vectors,
    onStart(corpora, devel, known, taught, overlap) {
      const table = formatSupervision(corpora.map(supervisionOf), devel.map(supervisionOf));
      say(table + formatOverlap(devel, overlap));
      if (options.init) say(formatInit(options.init, known, taught));
    },
    onWarning: (message) => console.error(`warning: ${message}`),
  };
}

async function train(options: Options): Promise<void> {
  checkFlags(options);
  const say = options.json ? console.error : console.log;
  const settings = trainOptionsOf(options, say);
  if (options.dryRun) {
    const { teachers, model } = await dryRun(settings);
    const stages = [...teachers, model];
    stages.forEach((stage, index) => say(describeStage(stage, index, stages.length)));
    return say("This was a dry run, so nothing was trained or written.");
  }

  using _thread = options.threads > 1
    ? await (await import("../ops/fused/second_thread.ts")).startSecondThread()
    : undefined;
  using progress = showProgress();
  const { provenance, history } = await trainOnCorpora({ ...progress, ...settings });
  say(`${formatScores(provenance)}\nWrote ${options.out}`);
  if (options.json) {
    console.log(
      JSON.stringify({ provenance, history, peakMegabytes: Math.round(peakMegabytes()) }),
    );
  }
}

await runCommand(withReadingFlags(
  defineCommand("train", {
    example: "--corpus genes.tsv drugs.tsv=Chemical --out model.safetensors",
  })
    .option(
      "--corpus <file...>",
      "a file or folder. FILE annotates the types that it marks; FILE=TYPE,TYPE just those",
    )
    .option(
      "--dev <file...>",
      "annotated files that choose the epoch (default: a tenth of each corpus is held out)",
    )
    .option("--text <file...>", "unannotated text, to self-train on or for --terms to mark")
    .option("--terms <file=type...>", "names of one type, one a line, to find in --text")
    .option(
      "--init <model>",
      "continue from this model, which keeps the types that no corpus annotates",
    )
    .option(
      "--recall <file=share...>",
      "the share of true mentions that a corpus marks, as in a.tsv=0.5 or a.tsv=DNA:0.5,RNA:0.8",
    )
    .addOption(
      new Option(
        "--method <name>",
        "what an O may hide; guarded is partial, but takes no bare punctuation for an entity; " +
          "incomplete estimates each --recall",
      )
        .choices(TRAIN_METHODS)
        .default("guarded"),
    )
    .option(
      "--entity-ratio <share>",
      "for incomplete: the true share of tokens inside entities, in place of a fully marked --dev",
      share,
    )
    .addOption(subtypesOption())
    .option("--guidelines", "learn how each corpus's rules differ, for tag --as")
    .addOption(
      new Option("--recipe <name>", "how to train").choices(Object.keys(RECIPES)).default("fast"),
    )
    .option("--encoder <name|folder>", "a frozen Hugging Face encoder for the tagger to read too")
    .option("--subwords", "give each word a subword vector too (default, except for paper)")
    .option("--no-subwords", "word vectors alone: a smaller model, and usually a worse one")
    .option("--epochs <n>", "exactly this many, of which the best is kept", wholeNumber(1, 10_000))
    .option("--seed <n>", "the random seed", wholeNumber(0, 2 ** 32 - 1), 1)
    .option("--vectors <file>", "word2vec or GloVe vectors, or none (default: the shipped ones)")
    .option(
      "--spare-words <n>",
      `pretrained words to keep beyond those of the corpora (default: ${SPARE_WORDS})`,
      wholeNumber(0, 1_000_000),
    )
    .option("--quantise", "store word vectors at four bits a number: about a sixth of the size")
    .addOption(threadsOption(2))
    .option("--json", "print the provenance, every epoch's report and the peak memory as JSON")
    .option("--dry-run", "read and check everything, print the plan, and stop")
    .option("--out <model>", "the model to write; the same command resumes a stopped run")
    .action(train),
));
