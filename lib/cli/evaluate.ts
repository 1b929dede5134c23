/** `deno task evaluate`: how good one file's entities are, how sure that is, and what went wrong. */
import { Option } from "commander";
import { UserError } from "../base/errors.ts";
import { textTable } from "../base/markdown.ts";
import { isStandardInput } from "../corpus/input.ts";
import { readAnnotated, readPredictions, sentencesIn } from "../corpus/read.ts";
import { SCHEMES } from "../corpus/schemes.ts";
import { parseSubtypes } from "../corpus/subtypes.ts";
import { errorsPage } from "../display/errors_page.ts";
import { evaluate, type EvaluationOptions, MODES } from "../scoring/evaluate.ts";
import {
  buildReport,
  describeMode,
  describeUncertainty,
  noveltyRows,
  type Report,
  reportAsJson,
  typeRows,
} from "../scoring/report.ts";
import { defineCommand, runCommand } from "./command.ts";
import { writeOutput } from "./output.ts";
import { type ReadingFlags, readOptionsOf, withReadingFlags } from "./reading.ts";
import { levelOption, subtypesOption, typeList } from "./type_list.ts";

interface Options extends Omit<EvaluationOptions, "subtypes">, ReadingFlags {
  subtypes?: string[];
  against?: string;
  errors?: string;
  train?: string[];
  json?: true;
}

function describe(report: Report): string {
  const tables = [typeRows(report), noveltyRows(report)].flatMap((rows) =>
    rows ? textTable(rows) : []
  );
  return [describeMode(report), ...tables, describeUncertainty(report).join("\n")].join("\n\n");
}

function checkOptions({ scheme, mode, errors }: Options, inputs: string[]): void {
  if (scheme && mode !== "strict") {
    throw new UserError("Cannot use --scheme without --mode strict: conlleval reads any scheme");
  }
  if (inputs.filter(isStandardInput).length > 1) {
    throw new UserError("Cannot read standard input twice: only one file may be -");
  }
  // This also keeps the page from replacing a file of annotations.
  if (errors !== undefined && (!/\.html?$/i.test(errors) || inputs.includes(errors))) {
    throw new UserError(
      `Cannot write ${errors}: --errors must name a .html file that is not an input`,
    );
  }
}

async function run(goldPath: string, predictedPath: string, options: Options): Promise<void> {
  const { against, errors, train } = options;
  checkOptions(options, [goldPath, predictedPath, against ?? [], train ?? []].flat());
  if (!errors) Deno.permissions.revokeSync({ name: "write" });
  const reading = readOptionsOf(options), subtypes = parseSubtypes(options.subtypes ?? []);
  const read = (path: string) => readAnnotated(path, { ...reading, from: undefined, shared: true });

  const gold = await readAnnotated(goldPath, reading);
  async function score(path: string) {
    const predicted = await readPredictions(path, gold, reading);
    return { name: predicted.name, ...evaluate(gold, predicted, { ...options, subtypes }) };
  }
  const system = await score(predictedPath),
    other = against === undefined ? undefined : await score(against);
  const training = train &&
    (await Array.fromAsync(train, read)).flatMap(sentencesIn);
  for (const warning of new Set([...system.warnings, ...other?.warnings ?? []])) {
    console.error(`warning: ${warning}`);
  }

  const report = buildReport(system, other, training);
  if (errors) {
    await writeOutput([errorsPage(report, gold.name)], errors);
    console.error(`Wrote ${errors}`);
  }
  await writeOutput([
    `${options.json ? JSON.stringify(reportAsJson(report)) : describe(report)}\n`,
  ]);
}

await runCommand(withReadingFlags(
  defineCommand("evaluate", "Score predicted entities against gold ones.")
    .argument("<gold>", "an annotated file or folder")
    .argument("<predicted>", "the same text with predicted tags, or - for standard input")
    .option("--against <other>", "other predictions, to compare with on the same resamples")
    .option("--errors <file.html>", "write one page that shows the errors by kind, in context")
    .option("--train <file...>", "the model's training files, to score unseen entities apart")
    .option("--types <a,b>", "score only these types (default: all in either file)", typeList)
    .addOption(subtypesOption())
    .addOption(levelOption("the gold file's"))
    .addOption(
      new Option("--mode <mode>", "strict leaves out ill-formed predictions")
        .choices(MODES).default("conlleval"),
    )
    .addOption(new Option("--scheme <name>", "the predictions' scheme, if strict").choices(SCHEMES))
    .option("--json", "print one JSON object")
    .action(run),
));
