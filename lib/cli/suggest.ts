/** `deno task suggest`: what to annotate next, as files for an annotator. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { SuggestOptions } from "../active/suggest.ts";
import { UserError } from "../base/errors.ts";
import { checkFolder } from "../base/folders.ts";
import { ProgressBar } from "../base/progress.ts";
import { isStandardInput } from "../formats/input.ts";
import { modelFile } from "../tagger/shipped.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";
import { readModelBytes } from "./model_bytes.ts";
import { readOptionsOf, withReadingFlags } from "./reading.ts";
import { SHEET_FORMATS, sheetsOf, writeSheets } from "./suggest_files.ts";
import { formatReport, reportOf, type Round } from "./suggest_report.ts";
import { typeList } from "./type_list.ts";

interface Options extends Round, Pick<SuggestOptions, "ask" | "types" | "mentionCost" | "lines"> {
  json?: true;
}

function numberFromZero(text: string): number {
  if (/^\d{1,9}(\.\d+)?$/.test(text)) return +text;
  throw new InvalidArgumentError("Expected a number from 0, such as 5.");
}

async function suggest(pool: string, options: Options, command: Command): Promise<void> {
  const { budget, known, ask, types, mentionCost, lines, encoder, format, out } = options;
  const { rename, ...reading } = readOptionsOf(options);
  if (out === "-") throw new UserError("Cannot write to standard output: --out names a folder");
  await checkFolder(out);
  const bytes = await readModelBytes(modelFile(options.model), encoder);
  // tfjs takes a second to load, which help and refusals are spared.
  const { openModel } = await import("../tagger/model_file.ts");
  const { suggestQuestions } = await import("../active/suggest.ts");
  const { tagger } = await openModel(bytes, options.model, { encoder });
  if (isStandardInput(pool) && Deno.stdin.isTerminal()) {
    console.error("Reading standard input. Ctrl-D ends it.");
  }

  // A stream has no known length, so there is a count and no bar.
  const progress = new ProgressBar();
  const suggestions = await suggestQuestions({
    tagger,
    pool,
    budget,
    known,
    ask,
    types,
    mentionCost,
    lines,
    rename,
    reading,
    onProgress: (tokens) => progress.show(`${tokens} tokens ranked`),
    onWarning: reading.onWarning,
  }).finally(() => progress.clear());
  if (suggestions.questions.length === 0) {
    throw new UserError(
      `Cannot ask anything about ${pool}: its sentences have all been answered, or are too long`,
    );
  }

  const sheets = sheetsOf(suggestions.questions, tagger.types, format);
  await writeSheets(sheets, format, out);
  const report = reportOf(
    suggestions,
    sheets,
    options,
    command.name().replace(/suggest$/, "train"),
  );
  console.log(options.json ? JSON.stringify(report) : formatReport(report, format));
}

await runCommand(withReadingFlags(
  defineCommand("suggest", { example: "abstracts.txt --model jnlpba --budget 5000 --out round1" })
    .argument("<pool>", "the text to choose from: any file or folder that tag reads, or -")
    .requiredOption("--model <name|file>", "a file from deno task train, jnlpba or biomedical")
    .requiredOption(
      "--budget <decisions>",
      "the most to ask; a decision is one token, looked at for one type",
      wholeNumber(1, 1_000_000_000),
    )
    .option(
      "--known <file...>",
      "what is annotated already, as for train --corpus: FILE or FILE=TYPE,TYPE",
    )
    .addOption(
      new Option("--ask <what>", "one type in each question, or all types at once")
        .choices(["type", "all"]).default("type"),
    )
    .option("--types <a,b>", "ask only about these (default: all of the model's)", typeList)
    .option(
      "--mention-cost <decisions>",
      "what marking a mention costs, in ranking the questions (default: 0)",
      numberFromZero,
    )
    .addOption(
      new Option("--format <format>", "for a text editor (conll), Label Studio or brat")
        .choices(SHEET_FORMATS).default("conll"),
    )
    .option("--lines", "take each line of plain text as one sentence")
    .option("--encoder <folder>", "where the model's pretrained encoder is, if it has moved")
    .option("--json", "print the report as JSON")
    .requiredOption("--out <folder>", "a new or empty folder, which gets a file for each type")
    .action(suggest),
));
