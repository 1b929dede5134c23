import { SingleBar } from "cli-progress";
import { Option } from "commander";
import { markdownTable } from "markdown-table";
import { existsSync } from "node:fs";
import { resourceUsage, stderr } from "node:process";
import { allTypes } from "../corpus/sentence.ts";
import { engineArguments } from "../runs/engine/engine.ts";
import { childPermissions } from "../runs/engine/permissions.ts";
import { duration } from "../runs/progress.ts";
import { isFinished } from "../training/loop.ts";
import { type Method, METHODS } from "../training/methods.ts";
import { SPARE_WORDS } from "../training/pretrained.ts";
import type { Provenance } from "../training/provenance.ts";
import { type RecipeName, RECIPES } from "../training/recipes.ts";
import { bestEpoch } from "../training/reports.ts";
import { type NamedCorpus, parseCorpusSpec, parseRenaming } from "../training/sources.ts";
import type { Stage } from "../training/stages.ts";
import { supervisionOf } from "../training/supervision.ts";
import { trainOnCorpora, type TrainOptions } from "../training/train_on_corpora.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

interface Options extends Pick<TrainOptions, "epochs" | "seed" | "spareWords" | "quantise"> {
  corpus: string[];
  dev?: string[];
  method: Method;
  rename?: string[];
  recipe: RecipeName;
  vectors?: string;
  json?: boolean;
  out: string;
}

/** Numbers to the right of `textColumns` columns of text. */
function formatTable(rows: string[][], textColumns: number): string {
  return markdownTable(rows, { align: rows[0].map((_, i) => i < textColumns ? "l" : "r") });
}

function formatSupervision(corpora: readonly NamedCorpus[], devel: readonly NamedCorpus[]): string {
  const types = allTypes([...corpora, ...devel]);
  const rowOf = (use: string) => (corpus: NamedCorpus) => {
    const { name, sentences, entities, hidden } = supervisionOf(corpus);
    const cell = (type: string) =>
      entities.find((own) => own.type === type)?.count ?? (hidden.includes(type) ? "hidden" : "-");
    return [name, use, sentences, ...types.map(cell)].map(String);
  };
  const rows = [...corpora.map(rowOf("train")), ...devel.map(rowOf("devel"))];
  const hiding = [...corpora, ...devel].filter(({ hidden }) => hidden.length > 0)
    .map(({ name, hidden }) => `Hidden in ${name}: ${hidden.join(", ")}`);
  return [
    'Entities that each corpus supervises ("-": it says nothing about the type):',
    formatTable([["Corpus", "Use", "Sentences", ...types], ...rows], 2),
    hiding.join("\n"),
  ].filter(Boolean).join("\n\n") + "\n";
}

function formatScores({ develScores, keptEpoch, epochs, selection }: Provenance): string {
  const rows = [...Object.entries(develScores.types), ["micro", develScores.micro] as const]
    .map(([type, { gold, predicted, precision, recall, f1 }]) => [
      type,
      `${gold}`,
      ...[precision, recall, f1].map((score) => gold + predicted > 0 ? score.toFixed(2) : "-"),
    ]);
  const judge = {
    given: "the devel sets",
    "held-out": "held-out sentences",
    training: "its own training sentences",
  };
  return `Kept epoch ${keptEpoch} of ${epochs}. Its scores on ${judge[selection]}:\n\n` +
    `${formatTable([["Type", "Entities", "Precision", "Recall", "F1"], ...rows], 1)}\n`;
}

function describeStage({ corpora, devel, selection, recipe }: Stage): string {
  const count = (side: Stage["corpora"]) => side.reduce((n, own) => n + own.sentences.length, 0);
  const held = selection === "held-out" ? ` (${count(devel)} more are held out as devel)` : "";
  const length = recipe.patience === null
    ? `${recipe.epochs}`
    : `at most ${recipe.epochs}, stopping after ${recipe.patience} without progress`;
  const size = count(corpora) === 1 ? "1 sentence" : `${count(corpora)} sentences`;
  return `${size}${held}, in batches of ${recipe.batchSize}. Epochs: ${length}.`;
}

/** On standard error: a line an epoch and, in a terminal, a bar within each. */
function showProgress(): Pick<TrainOptions, "onStage" | "onStep" | "onEpoch"> & Disposable {
  // One bar redraws when it is updated. Several need a timer, and training never yields to one.
  const bar = new SingleBar({
    format: "{bar} {percentage}% of epoch {epoch}, {left}",
    barsize: 20,
    clearOnComplete: true,
    // Or Ctrl-C would leave the terminal with its wrapping turned off.
    linewrap: true,
  });
  let recipe: Stage["recipe"], later: string, best: number;
  /** The first step of this stage in this process, which sets the pace from then on. */
  let origin: { time: number; epochs: number } | undefined;

  function timeLeft(epochs: number): string {
    if (!origin || epochs === origin.epochs) return "time left unknown";
    const pace = (performance.now() - origin.time) / 1000 / (epochs - origin.epochs);
    const soonest = Math.min(recipe.epochs, Math.max(1, best) + (recipe.patience ?? Infinity));
    const [least, most] = [soonest, recipe.epochs].map((end) => duration((end - epochs) * pace));
    return `${least === most ? `about ${most}` : `${least} to ${most}`} left${later}`;
  }

  return {
    onStage(stage, { index, count, resumed }) {
      const teacher = index < count - 1;
      recipe = stage.recipe, origin = undefined, best = 0;
      later = teacher ? " for this teacher" : "";
      const title = teacher
        ? `Teacher ${index + 1} of ${count - 1}, from ${stage.corpora[0].name}`
        : `Training by ${stage.method}`;
      console.error(`${title}: ${describeStage(stage)}`);
      if (resumed) console.error("Resuming from its checkpoint.");
    },
    onStep(epochs) {
      origin ??= { time: performance.now(), epochs };
      if (!stderr.isTTY) return;
      const epoch = Math.ceil(epochs), payload = { epoch, left: timeLeft(epochs) };
      if (bar.isActive) bar.update(epochs - epoch + 1, payload);
      else bar.start(1, 0, payload);
    },
    onEpoch({ epoch, loss, devel }, history) {
      bar.stop();
      best = bestEpoch(history).epoch;
      const left = isFinished(history, recipe) ? "" : ` (${timeLeft(epoch)})`;
      console.error(
        `epoch ${epoch}, loss ${loss.toFixed(2)}, devel F1 ${devel.micro.f1.toFixed(2)}${left}`,
      );
    },
    [Symbol.dispose]: () => bar.stop(),
  };
}

/** Set in a process that `relaunch` started: the id of the one that waits for it. */
const LAUNCHER = "PARTIAL_NER_LAUNCHER";

/** Trying V8's options out takes a few seconds, which smaller corpora would not win back. */
const RELAUNCH_BYTES = 200_000;

/** Hands a long run to a process with V8's faster options, if any work here, and exits with it. */
async function relaunch(specs: readonly string[]): Promise<void> {
  // Neither the installed package nor the process started here may start another.
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return;
  const paths = specs.map((spec) => parseCorpusSpec(spec).path).filter((p) => existsSync(p));
  const bytes = paths.reduce((sum, path) => sum + Deno.statSync(path).size, 0);
  const engine = bytes < RELAUNCH_BYTES || Deno.env.has(LAUNCHER) ? [] : await engineArguments();
  if (engine.length === 0) return;
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", ...childPermissions("train"), ...engine, import.meta.url, ...Deno.args],
    env: { [LAUNCHER]: `${Deno.pid}`, INIT_CWD: Deno.cwd() },
  }).spawn();
  Deno.exit((await child.status).code);
}

async function train(options: Options): Promise<void> {
  await relaunch(options.corpus);
  const launcher = Deno.env.get(LAUNCHER), say = options.json ? console.error : console.log;
  using progress = showProgress();
  const { provenance, history } = await trainOnCorpora({
    ...options,
    ...progress,
    corpora: options.corpus,
    devel: options.dev,
    rename: parseRenaming(options.rename ?? []),
    vectors: options.vectors === "none" ? null : options.vectors,
    onStart: (corpora, devel) => say(formatSupervision(corpora, devel)),
    onStep(epochs, loss) {
      // Whoever killed the launcher meant to stop the training.
      if (launcher && +launcher !== Deno.ppid) Deno.exit(1);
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

await runCommand(
  defineCommand("train", "Train one tagger from corpora that each annotate only some types.")
    .requiredOption(
      "--corpus <file...>",
      "CoNLL or JSON Lines. FILE annotates the types that it marks; FILE=TYPE,TYPE just those",
    )
    .option("--dev <file...>", "likewise; chooses the epoch (default: a tenth is held out)")
    .addOption(
      new Option("--method <name>", "what an O may hide").choices(Object.keys(METHODS))
        .default("partial"),
    )
    .option("--rename <old=new...>", "renames a type in every file; several may share a name")
    .addOption(
      new Option("--recipe <name>", "how to train").choices(Object.keys(RECIPES)).default("fast"),
    )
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
);
