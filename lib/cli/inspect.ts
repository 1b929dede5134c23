/** `deno task inspect`: what annotated files hold and where they differ, or what a model is. */
import type { Command } from "commander";
import { UserError } from "../base/errors.ts";
import { textTable } from "../base/markdown.ts";
import { sum } from "../base/numbers.ts";
import { countTokens } from "../corpus/sentence.ts";
import { joinSubtypes, parseSubtypes } from "../corpus/subtypes.ts";
import { refuseFaults, type TagFault } from "../formats/faults.ts";
import { isStandardInput } from "../formats/input.ts";
import { type AnnotatedFile, sentenceDocuments } from "../formats/read.ts";
import { renamer } from "../formats/renaming.ts";
import { modelFile } from "../tagger/shipped.ts";
import { compareCorpora } from "../training/comparison.ts";
import { type NamedCorpus, parseCorpusSpec, readCorpusFile } from "../training/sources.ts";
import { defineCommand, refuseFlags, runCommand, wholeNumber } from "./command.ts";
import { comparisonAsJson, formatComparison } from "./inspect_corpora.ts";
import { readModelBytes } from "./model_bytes.ts";
import { writeOutput } from "./output.ts";
import { giveUp, isGranted } from "./permissions.ts";
import { type ReadingFlags, readOptionsOf, requireOnePipe, withReadingFlags } from "./reading.ts";
import { subtypesOption } from "./type_list.ts";

interface Options extends ReadingFlags {
  model?: string;
  encoder?: string;
  as?: string;
  subtypes?: string[];
  top?: number;
  json?: true;
}

interface Inspected {
  readonly file: AnnotatedFile;
  readonly corpus: NamedCorpus;
}

/** One part of the output, as `--json` has it and as text. */
interface Section {
  readonly json: object;
  readonly text: string;
}

const ROWS_SHOWN = 20;
const FAULTS_SHOWN = 10;
const FAULT_NAMES: Record<TagFault["kind"], string> = {
  cut: "is cut off from the rest of its entity by a sentence break",
  unopened: "continues no entity",
  unclosed: "leaves its entity open",
};

/** The counts of one file, or of several together. */
function countsOf(all: readonly Inspected[]) {
  const files = all.map(({ file }) => file);
  const sentences = all.flatMap(({ corpus }) => corpus.sentences);
  const runs = sentences.flatMap(({ unannotated = [] }) => unannotated);
  const byType = Map.groupBy(sentences.flatMap(({ spans }) => spans), ({ type }) => type);
  const types = new Set(all.flatMap(({ corpus }) => corpus.types).sort());
  const hidden = all.length === 1 ? all[0].corpus.hidden : [];
  const faults = files.flatMap(({ source }) => [...source.taggings.values()])
    .flatMap(({ source, faults }) => {
      const file = all.length === 1 && source === files[0].name ? undefined : source;
      return faults.map((fault) => ({ ...fault, file }));
    });
  return {
    documents: sum(files.map((file) => new Set(sentenceDocuments(file)).size)) || undefined,
    sentences: sentences.length,
    tokens: countTokens(sentences),
    unannotated: sum(runs.map(({ start, end }) => end - start)) || undefined,
    scheme: [...new Set(files.map(({ dialect, scheme }) => dialect ?? scheme))].join(", "),
    entities: Object.fromEntries([...types].map((type) => [type, byType.get(type)?.length ?? 0])),
    hidden: hidden.length > 0 ? hidden : undefined,
    longest: sentences.reduce((most, { tokens }) => Math.max(most, tokens.length), 0),
    faults,
  };
}

function formatCounts(counts: ReturnType<typeof countsOf>): string {
  const { documents, unannotated, hidden, faults } = counts;
  return [
    documents && `Documents: ${documents}`,
    `Sentences: ${counts.sentences}`,
    `Tokens: ${counts.tokens} (at most ${counts.longest} in a sentence)`,
    unannotated && `Tokens not looked at (?): ${unannotated}`,
    hidden && `Hidden types: ${hidden.join(", ")}`,
    `Scheme: ${counts.scheme.toUpperCase()}`,
    `Faults: ${faults.length || "none"}`,
    ...faults.slice(0, FAULTS_SHOWN).map(({ file, kind, line, tag }) =>
      `  ${file ? `${file}, ` : ""}line ${line}: ${tag} ${FAULT_NAMES[kind]}`
    ),
    faults.length > FAULTS_SHOWN && "  … (--json lists them all)",
  ].flatMap((line) => line ? `${line}\n` : []).join("");
}

function typesSection(only: Inspected): Section {
  const rows = Object.entries(countsOf([only]).entities).map((row) => row.map(String));
  const table = rows.length > 0 ? textTable([["Type", "Entities"], ...rows]) : "No entities";
  return { json: {}, text: `${table}\n` };
}

function comparisonSection(all: readonly Inspected[], options: Options): Section {
  const corpora = all.map(({ corpus }) => corpus);
  const rename = renamer(readOptionsOf(options).rename);
  const subtypes = joinSubtypes([parseSubtypes(options.subtypes ?? [])], rename);
  const comparison = compareCorpora(corpora, subtypes);
  const files = all.map((each) => ({ name: each.corpus.name, ...countsOf([each]) }));
  return {
    json: { files, ...comparisonAsJson(corpora, comparison, options.top) },
    text: formatComparison(corpora, comparison, options.top ?? ROWS_SHOWN),
  };
}

async function doubtsSection(
  all: readonly Inspected[],
  model: Uint8Array,
  options: Options,
): Promise<Section> {
  // tfjs takes a second to load, which only this section needs.
  const { doubtsIn, formatDoubts, openJudge } = await import("./inspect_doubts.ts");
  const tagger = await openJudge(model, options.model!, options);
  const doubts = all.flatMap(({ file, corpus }) => doubtsIn(tagger, file, corpus))
    .sort((a, b) => a.probability - b.probability);
  return {
    json: { doubts: doubts.slice(0, options.top) },
    text: formatDoubts(doubts, options.top ?? ROWS_SHOWN),
  };
}

function checkFlags(paths: readonly string[], { model, subtypes, top }: Options): void {
  requireOnePipe(paths);
  if (paths.length > 1) return;
  if (subtypes) {
    throw new UserError("Cannot use --subtypes with one file: it is for comparing corpora");
  }
  if (top && model === undefined) {
    throw new UserError("Cannot use --top with one file and no --model");
  }
}

function print({ json }: Options, sections: readonly Section[]): Promise<void> {
  const whole = Object.assign({}, ...sections.map((section) => section.json));
  const text = json ? `${JSON.stringify(whole)}\n` : sections.map(({ text }) => text).join("\n");
  return writeOutput([text]);
}

/** Such a file starts with the length of its header in eight bytes, and then the header's JSON. */
function isSafetensors(path: string): boolean {
  const opening = new Uint8Array(10);
  try {
    // A pipe can be read only once.
    if (isStandardInput(path) || !Deno.statSync(path).isFile) return false;
    using file = Deno.openSync(path);
    file.readSync(opening);
  } catch {
    return false; // The reader of corpora will name the cause.
  }
  return new TextDecoder().decode(opening.subarray(4)) === '\0\0\0\0{"';
}

async function inspectCorpora(specs: readonly string[], options: Options, model?: Uint8Array) {
  const sources = specs.map((spec) => parseCorpusSpec(spec));
  checkFlags(sources.map(({ path }) => path), options);
  const { rename, ...flags } = readOptionsOf(options);
  const reading = { ...flags, keepFaults: true, shared: sources.length > 1 };
  const all = await Array.fromAsync(sources, (source) => readCorpusFile(source, rename, reading));
  const counts = countsOf(all);
  await print(options, [
    { json: counts, text: formatCounts(counts) },
    all.length === 1 ? typesSection(all[0]) : comparisonSection(all, options),
    ...model ? [await doubtsSection(all, model, options)] : [],
  ]);
  for (const { file } of all) [...file.source.taggings.values()].forEach(refuseFaults);
}

async function inspect(specs: string[], options: Options, command: Command): Promise<void> {
  const judge = options.model === undefined
    ? undefined
    : await readModelBytes(modelFile(options.model), options.encoder);
  // Only a pretrained encoder needs these: it is a program, and its features are kept in files.
  if (!judge) giveUp("run");
  if (!isGranted("run")) giveUp("write");

  const model = specs.find((spec) => isSafetensors(modelFile(spec)));
  if (model === undefined) {
    if (!judge) refuseFlags(command, ["--as", "--encoder"], "needs --model");
    return await inspectCorpora(specs, options, judge);
  }
  if (specs.length > 1) {
    throw new UserError(`Cannot compare ${model} with corpora. To check them by it, use --model`);
  }
  const ignored = command.options.find((flag) =>
    flag.long !== "--json" && flag.attributeName() in options
  );
  if (ignored) throw new UserError(`Cannot use ${ignored.long} on a model`);
  const { describeModel, formatModel } = await import("./inspect_model.ts");
  const json = await describeModel(modelFile(model));
  await print(options, [{ json, text: formatModel(json) }]);
}

await runCommand(withReadingFlags(
  defineCommand("inspect", { example: "genes.tsv drugs.jsonl=Chemical test.tsv" })
    .argument(
      "<file...>",
      "annotated files or folders, each as FILE or FILE=TYPE,TYPE; - is standard input; or one model",
    )
    .option("--model <name|file>", "list the annotations that this model most doubts")
    .option("--encoder <folder>", "where the model's pretrained encoder is, if it has moved")
    .option("--as <corpus>", "have the model follow this corpus's guideline")
    .addOption(subtypesOption())
    .option(
      "--top <n>",
      `the most doubts, or rows of a table, to show (default: ${ROWS_SHOWN}; with --json, all)`,
      wholeNumber(1, 1e9),
    )
    .option("--json", "print one JSON object")
    .action(inspect),
));
