/** `deno task train`: one model from the user's corpora. */
import { InvalidArgumentError, Option } from "commander";
import { existsSync } from "node:fs";
import { resourceUsage } from "node:process";
import { isFolder } from "../corpus/folder.ts";
import { parseSubtypes } from "../corpus/subtypes.ts";
import { type MethodName, METHODS } from "../methods/mod.ts";
import { engineArguments } from "../runs/engine/engine.ts";
import { childPermissions } from "../runs/engine/permissions.ts";
import { SPARE_WORDS } from "../training/pretrained.ts";
import { type RecipeName, RECIPES } from "../training/recipes.ts";
import { parseCorpusSpec } from "../training/sources.ts";
import { trainOnCorpora, type TrainOptions } from "../training/train_on_corpora.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";
import { type ReadingFlags, readOptionsOf, withReadingFlags } from "./reading.ts";
import { showProgress } from "./train_progress.ts";
import { formatInit, formatScores, formatSupervision } from "./train_tables.ts";
import { subtypesOption } from "./type_list.ts";

interface Options extends
  ReadingFlags,
  Pick<
    TrainOptions,
    | "init"
    | "epochs"
    | "subwords"
    | "seed"
    | "spareWords"
    | "quantise"
    | "entityRatio"
    | "guidelines"
  > {
  corpus: string[];
  dev?: string[];
  method: MethodName | "incomplete";
  subtypes?: string[];
  recipe: RecipeName;
  vectors?: string;
  encoder?: string;
  json?: boolean;
  out: string;
}

/** Set in a process that `relaunch` started: the id of the one that waits for it. */
const LAUNCHER = "PARTIAL_NER_LAUNCHER";

/**
 * The process that this one must not outlive: its launcher, or else `deno task`, which sets the
 * variable. Killing either only leaves us with another parent.
 */
const parent = Deno.env.get(LAUNCHER) ?? (Deno.env.has("PARTIAL_NER_TASK") ? Deno.ppid : undefined);

function endIfOrphaned(): void {
  if (parent !== undefined && +parent !== Deno.ppid) Deno.exit(1);
}

/** Trying V8's options out takes a few seconds, which smaller corpora would not win back. */
const RELAUNCH_BYTES = 200_000;

/** Hands a long run to a process with V8's faster options, if any work here, and exits with it. */
async function relaunch(specs: readonly string[]): Promise<void> {
  // Neither the installed package nor the process started here may start another.
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return;
  const paths = specs.map((spec) => parseCorpusSpec(spec).path).filter((p) => existsSync(p));
  const sizeOf = (path: string) => isFolder(path) ? RELAUNCH_BYTES : Deno.statSync(path).size;
  const bytes = paths.reduce((sum, path) => sum + sizeOf(path), 0);
  const engine = bytes < RELAUNCH_BYTES || Deno.env.has(LAUNCHER) ? [] : await engineArguments();
  if (engine.length === 0) return;
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", ...childPermissions("train"), ...engine, import.meta.url, ...Deno.args],
    env: { [LAUNCHER]: `${Deno.pid}`, INIT_CWD: Deno.cwd() },
  }).spawn();
  Deno.exit((await child.status).code);
}

function share(text: string): number {
  if (+text > 0 && +text < 1) return +text;
  throw new InvalidArgumentError("Expected a number between 0 and 1, such as 0.15.");
}

async function train(options: Options): Promise<void> {
  // For while it waits. Training never yields to a timer, so each step looks too.
  Deno.unrefTimer(setInterval(endIfOrphaned, 250));
  await relaunch(options.corpus);
  const say = options.json ? console.error : console.log;
  const { rename, ...reading } = readOptionsOf(options);
  using progress = showProgress();
  const { provenance, history } = await trainOnCorpora({
    ...options,
    ...progress,
    corpora: options.corpus,
    devel: options.dev,
    subtypes: options.subtypes && parseSubtypes(options.subtypes),
    rename,
    reading,
    vectors: options.vectors === "none" ? null : options.vectors,
    onStart(corpora, devel, known, taught) {
      say(formatSupervision(corpora, devel));
      if (options.init) say(formatInit(options.init, known, taught));
    },
    onStep(epochs, loss) {
      endIfOrphaned();
      progress.onStep?.(epochs, loss);
    },
    onWarning: (message) => console.error(`warning: ${message}`),
  });
  say(`${formatScores(provenance)}\nWrote ${options.out}`);
  if (options.json) {
    const peakMegabytes = Math.round(resourceUsage().maxRSS * 1024 / 1e6);
    console.log(JSON.stringify({ provenance, history, peakMegabytes }));
  }
}

await runCommand(withReadingFlags(
  defineCommand("train", "Train one tagger from corpora that each annotate only some types.")
    .requiredOption(
      "--corpus <file...>",
      "a file or folder. FILE annotates the types that it marks; FILE=TYPE,TYPE just those",
    )
    .option("--dev <file...>", "likewise; chooses the epoch (default: a tenth is held out)")
    .option(
      "--init <model>",
      "continue from this model, which keeps the types that no corpus annotates",
    )
    .addOption(
      new Option("--method <name>", "what an O may hide").choices([
        ...Object.keys(METHODS),
        "incomplete",
      ])
        .default("partial"),
    )
    .option(
      "--entity-ratio <share>",
      "for incomplete: the share of tokens inside entities (default: --dev's)",
      share,
    )
    .addOption(subtypesOption())
    .option("--guidelines", "learn how each corpus's rules differ, for tag --as")
    .addOption(
      new Option("--recipe <name>", "how to train").choices(Object.keys(RECIPES)).default("fast"),
    )
    .option("--encoder <name|folder>", "a frozen Hugging Face encoder for the tagger to read too")
    .option("--subwords", "the recipe as Table 2 runs it: unseen words get subword vectors")
    .option("--epochs <n>", "exactly this many, of which the best is kept", wholeNumber(1, 10_000))
    .option("--seed <n>", "draws all that is random", wholeNumber(0, 2 ** 32 - 1), 1)
    .option("--vectors <file>", "word2vec or GloVe vectors, or none (default: the shipped ones)")
    .option(
      "--spare-words <n>",
      "pretrained words to keep beyond those of the corpora",
      wholeNumber(0, 1_000_000),
      SPARE_WORDS,
    )
    .option("--quantise", "store word vectors at four bits a number: about a sixth of the size")
    .option("--json", "print the provenance, every epoch's report and the peak memory as JSON")
    .requiredOption("--out <model>", "the model to write; the same command resumes a stopped run")
    .action(train),
));
