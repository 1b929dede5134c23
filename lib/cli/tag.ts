/** `deno task tag`: finds the entities of a file or a stream. */
import { Option } from "commander";
import { UserError } from "../base/errors.ts";
import { type Format, formatOfName, formatOfOpening, FORMATS } from "../corpus/formats.ts";
import { isStandardInput, openInput, STANDARD_INPUT } from "../corpus/input.ts";
import { type ReadOptions, streamPassages } from "../corpus/read.ts";
import type { Sentence, TypeSet } from "../corpus/sentence.ts";
import { conllCells } from "../corpus/write.ts";
import { readThrough, surveyGold, tagPassages } from "../tagger/stream.ts";
import { defineCommand, runCommand } from "./command.ts";
import { outOption, writeOutput } from "./output.ts";
import { OUTPUT_FORMATS } from "./tag_formats.ts";
import { typeList } from "./type_list.ts";

interface Options {
  model?: string;
  from?: Format;
  format: keyof typeof OUTPUT_FORMATS;
  lines?: true;
  keepGold?: true;
  annotated?: TypeSet;
  out?: string;
}

/** `--from`, or else the extension, or else the look of the first lines. */
function inputFormat(path: string, name: string, opening: string, options: Options): Format {
  const named = formatOfName(path), apparent = formatOfOpening(opening);
  const refusal = (cause: string) => new UserError(`Cannot read ${name}: ${cause}`);
  if (!options.from && named === "text" && apparent !== "text") {
    throw refusal(`it is named as text but looks otherwise; add --from ${apparent} or --from text`);
  }
  const format = options.from ?? named ?? (options.lines ? "text" : apparent);
  if (options.lines && format !== "text") throw refusal("--lines is only for plain text");
  if (options.keepGold && format === "text") {
    if (!options.from && !named) return "conll";
    throw refusal("plain text has no entities for --keep-gold to keep; is --from conll meant?");
  }
  return format;
}

/** Says what `--keep-gold` will do, since a type's spelling decides it. */
function describeCompletion(marked: TypeSet, annotated: TypeSet, known: TypeSet): string[] {
  const listed = (types: TypeSet) => types.join(", ") || "nothing";
  const added = known.filter((type) => !annotated.includes(type));
  return [
    `Keeping ${listed(marked)}; adding ${listed(added)}.`,
    ...[...new Set([...marked, ...annotated])].flatMap((type) => {
      const alike = added.find((other) => other.toLowerCase() === type.toLowerCase());
      if (!alike || alike === type) return [];
      return `warning: ${type} and the model's ${alike} differ only in case, and count as two types`;
    }),
  ];
}

async function tag(path: string, options: Options): Promise<void> {
  const { keepGold = false, lines, out } = options, output = OUTPUT_FORMATS[options.format];
  if (options.annotated && !keepGold) {
    throw new UserError("Cannot use --annotated without --keep-gold");
  }
  if (isStandardInput(path) && Deno.stdin.isTerminal()) {
    console.error("Reading standard input. Ctrl-D ends it.");
  }
  using input = await openInput(path, { rereadable: keepGold });
  const format = (opening: string) => inputFormat(path, input.name, opening, options);
  const reading: ReadOptions = { format, tags: keepGold, lines };

  // Reading takes a small part of tagging's time, so a file's faults are found before any output.
  const marked = keepGold ? await surveyGold(input, reading) : [];
  if (input.rereadable) {
    const asConll = options.format === "conll";
    await readThrough(input, reading, (rows) => asConll && conllCells(rows, input.name));
  }

  // tfjs takes a second to load, which help and refusals are spared.
  const tagger = await (await import("../tagger/model_file.ts")).loadModel(options.model);
  const { predict, predictWithConfidence } = await import("../tagger/predict.ts");
  const annotated = options.annotated ?? marked;
  if (keepGold) console.error(describeCompletion(marked, annotated, tagger.types).join("\n"));
  const find = (sentences: Sentence[]) =>
    options.format !== "jsonl"
      ? predict(tagger, sentences, annotated)
      : predictWithConfidence(tagger, sentences, annotated).map((spans) =>
        spans.map((span) => ({ ...span, confidence: +span.confidence.toPrecision(4) }))
      );

  async function* pieces(): AsyncGenerator<string> {
    let head = output.head?.(input.name) ?? "", started = false;
    try {
      for await (const tagged of tagPassages(streamPassages(input, reading), find)) {
        if (tagged.length === 0) continue;
        const body = tagged.map(({ passage, spans }) => output.passage(passage, spans, input.name));
        yield head + body.join("");
        head = "", started = true;
      }
    } catch (error) {
      if (started && !out && error instanceof UserError) {
        error.message += " (the output stops short of this line)";
      }
      throw error;
    }
    if (!started) console.error(`warning: ${input.name} holds no text`);
    yield head + (output.foot ?? "");
  }
  await writeOutput(pieces(), out);
}

await runCommand(
  defineCommand("tag", "Find the entities in plain text, CoNLL or JSON Lines.")
    .argument("[file]", "what to tag; - is standard input", STANDARD_INPUT)
    .option("--model <file>", "a model from deno task train (default: the shipped JNLPBA model)")
    .addOption(
      new Option("--from <format>", "the input's format, if its extension does not say")
        .choices(FORMATS),
    )
    .addOption(
      new Option("--format <format>", "what to write").choices(Object.keys(OUTPUT_FORMATS))
        .default("conll"),
    )
    .option("--lines", "take each line of plain text as one sentence")
    .option("--keep-gold", "keep the file's entities, and add those of other types")
    .option(
      "--annotated <a,b>",
      "the types that the file marks in full, or none (default: those found in it)",
      (text) => text === "none" ? [] : typeList(text),
    )
    .addOption(outOption())
    .action(tag),
);
