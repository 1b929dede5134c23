/** `deno task evaluate`: entity precision, recall and F1 of one file against another. */
import { Option } from "commander";
import { markdownTable } from "markdown-table";
import { UserError } from "../base/errors.ts";
import { readAnnotated } from "../corpus/read.ts";
import { SCHEMES } from "../corpus/schemes.ts";
import { evaluate, type Evaluation, type EvaluationOptions, MODES } from "../scoring/evaluate.ts";
import type { Score } from "../scoring/f1.ts";
import { defineCommand, runCommand } from "./command.ts";
import { writeOutput } from "./output.ts";
import { typeList } from "./type_list.ts";

function describe({ mode, scheme, micro, types }: Omit<Evaluation, "warnings">): string {
  const row = (name: string, { precision, recall, f1, gold, predicted, correct }: Score) => [
    name,
    ...[precision, recall, f1].map((score) => score.toFixed(2)),
    ...[gold, predicted, correct].map(String),
  ];
  const table = markdownTable([
    ["Type", "Precision", "Recall", "F1", "Gold", "Predicted", "Correct"],
    ...Object.entries(types).map(([type, score]) => row(type, score)),
    row("All (micro)", micro),
  ], { align: [..."lrrrrrr"] });
  const reading = scheme ? `, with predictions read as ${scheme.toUpperCase()}` : "";
  return `Mode: ${mode}${reading}\n\n${table}`;
}

async function run(gold: string, predicted: string, options: EvaluationOptions & { json?: true }) {
  if (options.scheme && options.mode !== "strict") {
    throw new UserError("Cannot use --scheme without --mode strict: conlleval reads any scheme");
  }
  const files = [await readAnnotated(gold), await readAnnotated(predicted)] as const;
  const { warnings, ...result } = evaluate(...files, options);
  for (const warning of warnings) console.error(`warning: ${warning}`);
  await writeOutput([`${options.json ? JSON.stringify(result) : describe(result)}\n`]);
}

await runCommand(
  defineCommand("evaluate", "Score predicted entities against gold ones.")
    .argument("<gold>", "a CoNLL or JSON Lines file")
    .argument("<predicted>", "the same text with predicted tags, or - for standard input")
    .option("--types <a,b>", "score only these types (default: all in either file)", typeList)
    .addOption(
      new Option("--mode <mode>", "strict leaves out ill-formed predictions")
        .choices(MODES).default("conlleval"),
    )
    .addOption(new Option("--scheme <name>", "the predictions' scheme, if strict").choices(SCHEMES))
    .option("--json", "print one JSON object")
    .action(run),
);
