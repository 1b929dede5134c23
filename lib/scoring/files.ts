/** From the names of files to a report on them: all that `deno task evaluate` finds. */
import { type ReadOptions, UNTYPED } from "../formats/options.ts";
import { readAnnotated, sentencesIn } from "../formats/read.ts";
import { renamer } from "../formats/renaming.ts";
import type { SourceOptions } from "../formats/source.ts";
import { keepTypes, type Sentence, type TypeSet } from "../corpus/sentence.ts";
import { evaluate, type EvaluationOptions } from "./evaluate.ts";
import { openRereadable, readGold, readPredicted, readSideBySide } from "./layers.ts";
import { type Findings, findingsOf, type Report } from "./report.ts";

export interface FileEvaluationOptions extends Partial<EvaluationOptions> {
  /** A file of other predictions, to compare with on the same resamples. */
  against?: string;
  /** The model's training files. Entities that they lack are scored apart, as unseen. */
  train?: readonly (string | { path: string; types?: TypeSet })[];
  /** How to read the files, as for `readSentences`. */
  reading?: ReadOptions;
}

/** The gold file and the predictions, and the options that read them. */
async function readSides(
  goldPath: string,
  predictedPath: string | undefined,
  { types, reading: given = {} }: FileEvaluationOptions,
) {
  const source = await openRereadable(goldPath);
  const rename = renamer(given.rename);
  const wanted = types && ((type: string) => types.includes(rename(type)));
  const read = async (reading: SourceOptions) =>
    predictedPath === undefined
      ? await readSideBySide(source, { ...reading, wanted })
      : { gold: await readGold(source, { ...reading, wanted }), predicted: undefined };

  let reading = given;
  let sides = await read(reading);
  // As in training, tags with no type take the one that is stated.
  if (sides.gold.untyped && types?.length === 1) {
    reading = { ...given, rename: { ...given.rename, [UNTYPED]: types[0] } };
    sides = await read({ ...reading, onNote() {}, onWarning() {} });
  }
  const { gold } = sides;
  const predicted = sides.predicted ??
    await readPredicted(predictedPath!, gold, reading);
  return { gold, predicted, reading };
}

async function readTraining(
  source: NonNullable<FileEvaluationOptions["train"]>[number],
  reading: ReadOptions,
): Promise<Sentence[]> {
  const { path, types: stated } = typeof source === "string" ? { path: source } : source;
  const rename = renamer(reading.rename);
  const types = stated?.map(rename);
  const wanted = types && ((type: string) => types.includes(rename(type)));
  const file = await readAnnotated(path, { ...reading, from: undefined, shared: true, wanted });
  const sentences = sentencesIn(file);
  return types && !file.untyped ? sentences.map((each) => keepTypes(each, types)) : sentences;
}

export async function reportOnFiles(
  goldPath: string,
  predictedPath: string | undefined,
  given: FileEvaluationOptions,
): Promise<Report> {
  const { against, train, mode = "conlleval" } = given;
  const options = { ...given, mode, types: given.types?.map(renamer(given.reading?.rename)) };
  const { gold, predicted, reading } = await readSides(goldPath, predictedPath, options);
  const files = [predicted];
  if (against !== undefined) files.push(await readPredicted(against, gold, reading));
  const systems = files.map((file) => evaluate(gold, file, options));

  const training = train &&
    (await Array.fromAsync(train, (source) => readTraining(source, reading))).flat();
  const { onWarning = console.warn } = reading;
  for (const warning of new Set(systems.flatMap(({ warnings }) => warnings))) onWarning(warning);
  const findings = findingsOf(sentencesIn(gold), systems, training);
  return { findings, goldName: gold.name, systems };
}

/**
 * Scores a file of predictions against a gold file, and returns what `evaluate --json` prints.
 * Without `predicted`, the gold file holds both, side by side.
 */
export async function evaluateFiles(
  gold: string,
  predicted?: string,
  options: FileEvaluationOptions = {},
): Promise<Findings> {
  return (await reportOnFiles(gold, predicted, options)).findings;
}
