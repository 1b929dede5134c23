/** `deno task convert`: an annotated file in another format or tag scheme. */
import { Option } from "commander";
import { UserError } from "../base/errors.ts";
import { readAnnotated } from "../formats/read.ts";
import { type Scheme, SCHEMES } from "../corpus/schemes.ts";
import { quoted } from "../base/text.ts";
import { renamer } from "../formats/renaming.ts";
import { parseCorpusSpec } from "../training/sources.ts";
import { defineCommand, runCommand } from "./command.ts";
import { outOption } from "./output.ts";
import {
  checkPassagesOutput,
  formatOfOutput,
  OUTPUT_FORMATS,
  type OutputFormat,
  writePassages,
} from "./output_formats.ts";
import { type ReadingFlags, readOptionsOf, withReadingFlags } from "./reading.ts";

interface Options extends ReadingFlags {
  to?: Scheme | OutputFormat;
  out?: string;
}

async function convert(spec: string, options: Options): Promise<void> {
  const { out, offsets, to = formatOfOutput(out, "--to") } = options;
  if (!to) throw new UserError("Cannot tell what to write: give --to, or --out with an extension");
  const scheme = SCHEMES.find((scheme) => scheme === to);
  if (scheme) formatOfOutput(out, "--to conll"); // A scheme does not excuse a name such as x.csv.
  const destination = { format: scheme ? "conll" : to as OutputFormat, scheme, out, offsets };
  const { path, types } = parseCorpusSpec(spec);
  if (types?.length === 0) throw new UserError(`Cannot convert ${spec}: no type follows its =`);
  const reading = readOptionsOf(options);
  const rename = renamer(reading.rename);
  const kept = types?.map(rename);
  const wanted = kept && ((type: string) => kept.includes(type) || kept.includes(rename(type)));
  const { name, source, passages } = await readAnnotated(path, { ...reading, wanted });
  const input = { name, ...source };
  await checkPassagesOutput(destination, input);
  const marked = passages.map((passage) => ({
    passage,
    spans: passage.sentences.map(({ spans }) =>
      spans.filter(({ type }) => kept?.includes(type) ?? true)
    ),
  }));
  const written = new Set(marked.flatMap(({ spans }) => spans.flat().map(({ type }) => type)));
  const absent = kept?.find((type) => !written.has(type));
  if (absent !== undefined) console.error(`warning: ${name} never marks ${quoted(absent)}`);
  // As one batch, so that a fault leaves no output.
  await writePassages([marked], input, destination, true);
}

await runCommand(withReadingFlags(
  defineCommand("convert", { example: "abstracts.pubtator --out abstracts.tsv" })
    .argument(
      "<file>",
      "an annotated file or folder, or - for standard input; FILE=A,B keeps only those types",
    )
    .addOption(
      new Option(
        "--to <form>",
        "a tag scheme for CoNLL, or a format (default: by --out's extension)",
      )
        .choices([...SCHEMES, ...OUTPUT_FORMATS]),
    )
    .addOption(outOption())
    .action(convert),
));
