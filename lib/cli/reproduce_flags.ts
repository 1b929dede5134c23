/** The flags of `deno task reproduce`, and which of them go together. */
import { type Command, Option } from "commander";
import { availableParallelism } from "node:os";
import { UserError } from "../base/errors.ts";
import type { Resources } from "../executors/slurm/executor.ts";
import type { Experiment, Request } from "../experiments/experiment.ts";
import { type ExperimentName, EXPERIMENTS } from "../experiments/experiments.ts";
import { TABLE2_METHODS } from "../experiments/table2/data.ts";
import { RECIPES } from "../training/recipes.ts";
import { defineCommand, refuseFlags, wholeNumber } from "./command.ts";
import { READING_FLAGS, type ReadingFlags, withReadingFlags } from "./reading.ts";
import { typeList } from "./type_list.ts";

export interface Options extends Pick<Request, "recipe">, Resources, ReadingFlags {
  corpus?: "jnlpba" | "toy";
  train?: string;
  dev?: string;
  test?: string;
  types?: string[];
  method?: string[];
  seeds?: number;
  full?: boolean;
  experiment?: ExperimentName;
  vectors?: string;
  encoder?: string;
  jobs: number;
  executor: "local" | "slurm";
  wait?: boolean;
  notebooks: boolean;
  dryRun?: boolean;
  out?: string;
}

export function reproduceCommand(): Command {
  const experiments = Object.entries<Experiment>(EXPERIMENTS).map((
    [name, { description, seeds }],
  ) => `  ${name.padEnd(12)}  ${description}${seeds ? ` (${seeds} seeds by default)` : ""}`);
  const command = defineCommand("reproduce", {
    example: "--experiment table2 --seeds 3 --no-notebooks",
  })
    .option("--full", "every split on the fast recipe, and espa (default: the 5-split on quick)")
    .option("--seeds <n>", "run seeds 1 to n", wholeNumber(1, 1000))
    .addOption(new Option("--recipe <name>", "how to train").choices(Object.keys(RECIPES)))
    .addOption(
      new Option("--experiment <name>", "see below (default: table2)").choices(
        Object.keys(EXPERIMENTS),
      ),
    )
    .addOption(
      new Option("--corpus <name>", "the data (default: jnlpba, or toy with no network)")
        .choices(["jnlpba", "toy"]),
    )
    .addOption(new Option("--method <name...>", "only these rows").choices(TABLE2_METHODS))
    .option("--vectors <file>", "word2vec or GloVe vectors, or none (default: the shipped ones)")
    .option("--encoder <name|folder>", "a pretrained encoder, for the experiments that ask for one")
    .addOption(
      new Option("--jobs <n>", "runs, and then notebooks, at a time")
        .argParser(wholeNumber(1, 1024))
        .default(availableParallelism(), "one a core"),
    )
    .addOption(
      new Option("--executor <name>", "where runs go").choices(["local", "slurm"]).default("local"),
    )
    .option("--no-notebooks", "do not execute the notebooks")
    .option("--dry-run", "list the runs that are missing, and stop")
    .option("--out <folder>", "where results go (default: outputs/local in the checkout)")
    .optionsGroup("On a fully typed corpus of your own:")
    .option("--train <file>", "the sentences to deal into folds; FILE=A,B states their types")
    .option("--dev <file>", "chooses each run's epoch")
    .option("--test <file>", "is scored once a run")
    .option("--types <a,b>", "the split's types (default: all, commonest first)", typeList)
    .optionsGroup("With --executor slurm:")
    .option("--partition <name>", "sbatch's --partition")
    .option("--time <limit>", "sbatch's --time, for each run")
    .option("--memory <size>", "sbatch's --mem, for each run")
    .option(
      "--sbatch <option>",
      "any other option, as in --sbatch=--account=lab; may be repeated",
      (option, earlier: string[] = []) => [...earlier, option],
    )
    .option("--wait", "stay until the runs end, and then write the tables")
    .addHelpText("after", `\nExperiments:\n${experiments.join("\n")}`);
  return withReadingFlags(command);
}

const SLURM_FLAGS = ["--partition", "--time", "--memory", "--sbatch", "--wait"];

/** An experiment's `plan` refuses, in its turn, a corpus or recipe that it cannot use. */
export function refuseIgnoredFlags(options: Options, command: Command): void {
  const { experiment = "table2", executor, notebooks, train } = options;
  if (executor !== "slurm") refuseFlags(command, SLURM_FLAGS, "needs --executor slurm");
  else if (!notebooks) {
    refuseFlags(command, ["--jobs"], "has no use with --executor slurm and --no-notebooks");
  }
  if (!train) refuseFlags(command, READING_FLAGS, "needs --train, --dev and --test");

  const { kind, needsEncoder, refuses }: Experiment = EXPERIMENTS[experiment];
  const hasNoUse = `has no use in the ${experiment} experiment`;
  if (refuses) refuseFlags(command, refuses.flags, `${hasNoUse}, which ${refuses.reason}`);
  if (kind !== "table2") refuseFlags(command, ["--method"], hasNoUse);
  // In the bridge, all that --full does is to choose the recipe.
  if (kind === "bridge" && options.recipe) {
    refuseFlags(command, ["--full"], `${hasNoUse} with --recipe`);
  }
  if (kind !== "bridge" && experiment !== "table2") refuseFlags(command, ["--full"], hasNoUse);
  if (!needsEncoder !== (options.encoder === undefined)) {
    const need = needsEncoder ? "needs an" : "takes no";
    throw new UserError(`The ${experiment} experiment ${need} --encoder; see docs/encoders.md`);
  }
}
