/** `deno task evaluate`: how good one file's entities are, how sure that is, and what went wrong. */
import { Option } from "commander";
import type { FileKind } from "../base/destination.ts";
import { UserError } from "../base/errors.ts";
import { textTable } from "../base/markdown.ts";
import { SCHEMES } from "../corpus/schemes.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import { parseSubtypes } from "../corpus/subtypes.ts";
import { quoted } from "../base/text.ts";
import { errorsPage } from "./errors_page.ts";
import { type EvaluationOptions, MODES } from "../scoring/evaluate.ts";
import { reportOnFiles } from "../scoring/files.ts";
import { describeMode, describeUncertainty, type Report, tablesOf } from "../scoring/report.ts";
import { parseCorpusSpec } from "../training/sources.ts";
import { defineCommand, runCommand } from "./command.ts";
import { checkOutput, writeOutput } from "./output.ts";
import { type ReadingFlags, readOptionsOf, requireOnePipe, withReadingFlags } from "./reading.ts";
import { levelOption, subtypesOption, typeList } from "./type_list.ts";
import { giveUp } from "./permissions.ts";

interface Options extends Omit<EvaluationOptions, "subtypes">, ReadingFlags {
  subtypes?: string[];
  against?: string;
  errors?: string;
  train?: string[];
  json?: true;
}

const ERRORS_PAGE: FileKind = {
  name: "a page of errors",
  matches: (opening) => /^<!doctype html>\n.*\n<title>Errors in /.test(opening),
};

function describe(report: Report): string {
  const tables = Object.values(tablesOf(report.findings)).flatMap((rows) =>
    rows ? textTable(rows) : []
  );
  return [describeMode(report.findings), ...tables, describeUncertainty(report).join("\n")].join(
    "\n\n",
  );
}

function checkFlags({ scheme, mode, errors }: Options): void {
  if (scheme && mode !== "strict") {
    throw new UserError("Cannot use --scheme without --mode strict: conlleval reads any scheme");
  }
  if (errors !== undefined && !/\.html?$/i.test(errors)) {
    throw new UserError(`Cannot write ${errors}: --errors must name a .html file`);
  }
}

/** `GOLD=A,B` states the types that the file annotates, and `--types` may choose among those. */
function typesToScore(stated?: TypeSet, chosen?: TypeSet): TypeSet | undefined {
  if (stated?.length === 0) throw new UserError("Cannot score: no type follows the gold file's =");
  const outside = stated && chosen?.find((type) => !stated.includes(type));
  if (!outside) return chosen ?? stated;
  throw new UserError(`Cannot score ${quoted(outside)}: the gold file annotates ${stated}`);
}

async function run(spec: string, predicted: string | undefined, options: Options): Promise<void> {
  const { against, errors } = options;
  const { path: gold, types } = parseCorpusSpec(spec);
  const train = options.train?.map((each) => parseCorpusSpec(each));
  const inputs = [gold, predicted ?? [], against ?? [], train?.map(({ path }) => path) ?? []]
    .flat();
  checkFlags(options);
  requireOnePipe(inputs);
  if (errors) await checkOutput(errors, ERRORS_PAGE, inputs);
  else giveUp("write");
  const report = await reportOnFiles(gold, predicted, {
    ...options,
    train,
    types: typesToScore(types, options.types),
    subtypes: parseSubtypes(options.subtypes ?? []),
    reading: readOptionsOf(options),
  });
  if (errors) {
    await writeOutput([errorsPage(report)], errors);
    console.error(`Wrote ${errors}`);
  }
  await writeOutput([`${options.json ? JSON.stringify(report.findings) : describe(report)}\n`]);
}

await runCommand(withReadingFlags(
  defineCommand("evaluate", { example: "test.tsv predicted.tsv --errors errors.html" })
    .argument("<gold>", "an annotated file or folder; FILE=TYPE,TYPE states the types it annotates")
    .argument(
      "[predicted]",
      "the same text with predicted tags, or - for standard input (default: the gold file's last column, as in conlleval)",
    )
    .option("--against <other>", "other predictions, to compare with on the same resamples")
    .option("--errors <file.html>", "write one page that shows the errors by kind, in context")
    .option(
      "--train <file...>",
      "the model's training files, as train took them, to score unseen entities apart",
    )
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
