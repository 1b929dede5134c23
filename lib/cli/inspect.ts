/** `deno task inspect`: the counts, scheme and faults of an annotated file. */
import { textTable } from "../base/markdown.ts";
import { splitWords } from "../corpus/character_spans.ts";
import { requireSentences } from "../corpus/conll.ts";
import { findFaults, refuseFaults, type TagFault } from "../corpus/faults.ts";
import { readAnnotated } from "../corpus/read.ts";
import { detectScheme, tagsToSpans } from "../corpus/schemes.ts";
import { countTokens } from "../corpus/sentence.ts";
import { quoted } from "../corpus/text.ts";
import { defineCommand, runCommand } from "./command.ts";
import { writeOutput } from "./output.ts";

const FAULTS_SHOWN = 10;
const FAULT_NAMES: Record<TagFault["kind"], string> = {
  cut: "is cut off from the rest of its entity by a sentence break",
  unopened: "continues no entity",
  unclosed: "leaves its entity open",
};

async function inspect(path: string, { json }: { json?: true }): Promise<void> {
  const { name, passages, rows } = await readAnnotated(path);
  requireSentences(name, rows.length);
  const scheme = detectScheme(rows.map(({ tags }) => tags)), faults = findFaults(rows, scheme);
  const byType = Map.groupBy(rows.flatMap(({ tags }) => tagsToSpans(tags)), ({ type }) => type);
  const counts = [...byType.keys()].sort().map((type) => [type, byType.get(type)!.length] as const);
  const report = {
    sentences: rows.length,
    tokens: countTokens(rows),
    scheme,
    entities: Object.fromEntries(counts),
    longest: rows.reduce((most, { tokens }) => Math.max(most, tokens.length), 0),
    faults,
  };
  const table = [["Type", "Entities"], ...counts.map((row) => row.map(String))];
  const lines = json ? [JSON.stringify(report)] : [
    `Sentences: ${report.sentences}`,
    `Tokens: ${report.tokens} (at most ${report.longest} in a sentence)`,
    `Scheme: ${scheme.toUpperCase()}`,
    `Faults: ${faults.length || "none"}`,
    ...faults.slice(0, FAULTS_SHOWN)
      .map(({ kind, line, tag }) => `  line ${line}: ${tag} ${FAULT_NAMES[kind]}`),
    ...faults.length > FAULTS_SHOWN ? ["  … (--json lists them all)"] : [],
    "",
    counts.length > 0 ? textTable(table) : "No entities",
  ];
  await writeOutput([`${lines.join("\n")}\n`]);
  refuseFaults(name, faults, scheme);
  const split = passages.flatMap((passage) =>
    splitWords(passage).map((word) => `${quoted(word)} on line ${passage.sentences[0].lines[0]}`)
  );
  if (split.length > 0) {
    console.error(`warning: words cut by a span: ${split.length}, such as ${split[0]}`);
  }
}

await runCommand(
  defineCommand("inspect", "Count a file's sentences, tokens and entities, and list its faults.")
    .argument("<file>", "a CoNLL or JSON Lines file, or - for standard input")
    .option("--json", "print one JSON object")
    .action(inspect),
);
