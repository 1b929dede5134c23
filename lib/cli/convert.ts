/** `deno task convert`: an annotated file in another tag scheme, or as JSON Lines. */
import { Option } from "commander";
import { requireSentences } from "../corpus/conll.ts";
import { findFaults, refuseFaults } from "../corpus/faults.ts";
import { readAnnotated } from "../corpus/read.ts";
import { detectScheme, type Scheme, SCHEMES, tagsToSpans } from "../corpus/schemes.ts";
import { formatConll, formatJsonLine } from "../corpus/write.ts";
import { defineCommand, runCommand } from "./command.ts";
import { outOption, writeOutput } from "./output.ts";

interface Options {
  to: Scheme | "jsonl";
  repair?: true;
  out?: string;
}

async function convert(path: string, { to, repair, out }: Options): Promise<void> {
  const { name, passages, rows } = await readAnnotated(path);
  requireSentences(name, rows.length);
  const scheme = detectScheme(rows.map(({ tags }) => tags)), faults = findFaults(rows, scheme);
  // Where a cut entity belongs is not for us to guess.
  refuseFaults(name, repair ? faults.filter(({ kind }) => kind === "cut") : faults, scheme);
  // All is converted before any is written, so a fault leaves no output.
  const converted = passages.map((passage) => {
    const spans = passage.sentences.map(({ tags }) => tagsToSpans(tags));
    return to === "jsonl" ? formatJsonLine(passage, spans) : formatConll(passage, spans, to, name);
  });
  if (faults.length > 0) {
    console.error(
      `warning: faults repaired: ${faults.length}, the first on line ${faults[0].line}`,
    );
  }
  await writeOutput([converted.join("")], out);
}

await runCommand(
  defineCommand("convert", "Rewrite an annotated file in another tag scheme, or as JSON Lines.")
    .argument("<file>", "a CoNLL or JSON Lines file, or - for standard input")
    .addOption(
      new Option("--to <form>", "what to write").choices([...SCHEMES, "jsonl"])
        .makeOptionMandatory(),
    )
    .option("--repair", "read tags that break their scheme as conlleval does")
    .addOption(outOption())
    .action(convert),
);
