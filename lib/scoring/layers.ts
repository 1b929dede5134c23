/**
 * Reading the gold entities and the predicted ones. A tagger often writes its predictions beside a
 * copy of the gold tags, so a file may hold several *layers* of annotation: columns of a table, or
 * keys of a record. Scoring the copy would give 100, whatever was predicted.
 */
import { UserError } from "../base/errors.ts";
import { isFolder } from "../formats/folder.ts";
import { type Input, isStandardInput, openInput } from "../formats/input.ts";
import type { Layer } from "../formats/options.ts";
import { type AnnotatedFile, readAnnotated, readPredictions } from "../formats/read.ts";
import type { SourceOptions } from "../formats/source.ts";
import { quoted } from "../base/text.ts";
import { placeSpans, requireAligned, textOf } from "./align.ts";

/** A file or folder that can be read once for each layer. */
export interface Rereadable {
  readonly path: string;
  readonly input?: Input;
}

/** A pipe can be read only once, so its text is kept in memory. */
export async function openRereadable(path: string): Promise<Rereadable> {
  if (!isStandardInput(path) && isFolder(path)) return { path };
  using input = await openInput(path);
  if (input.rereadable) return { path };
  const kept = await Array.fromAsync(input.pieces());
  async function* pieces() {
    yield* kept;
  }
  return { path, input: { name: input.name, rereadable: true, pieces, [Symbol.dispose]() {} } };
}

/** One attempt to read a file. Its messages and its refusal wait until the attempt is accepted. */
interface Attempt {
  readonly layers: readonly Layer[];
  /** Undefined if the file was refused. */
  readonly file?: AnnotatedFile;
  accept(): AnnotatedFile;
}

async function tryToRead(
  options: SourceOptions,
  read: (options: SourceOptions) => Promise<AnnotatedFile>,
): Promise<Attempt> {
  const { onNote, onWarning = console.warn } = options;
  const layers = new Map<Layer["column"], Layer>();
  const messages: (() => void)[] = [];
  const outcome = await read({
    ...options,
    onLayer: (layer) => layers.set(layer.column, layer),
    onNote: (message) => messages.push(() => onNote?.(message)),
    onWarning: (message) => messages.push(() => onWarning(message)),
  }).catch((error) => {
    if (error instanceof UserError) return error;
    throw error;
  });
  return {
    layers: [...layers.values()],
    file: outcome instanceof UserError ? undefined : outcome,
    accept() {
      if (outcome instanceof UserError) throw outcome;
      for (const tell of messages) tell();
      return outcome;
    },
  };
}

const forLayer = (options: SourceOptions, { column }: Layer): SourceOptions => (
  { ...options, columns: { ...options.columns, tag: column }, shared: false }
);

const describe = ({ column, name }: Layer) =>
  typeof column === "string" ? quoted(column) : `column ${column}${name ? ` (${name})` : ""}`;

const PREDICTION = /pred(?!icate)|hypothesis|guess|system|output/i;
const GOLD = /gold|true|truth|reference|^labels?$/i;

/** The one layer that is named as predicted, as `y_pred` is, or else the one not named as gold. */
function namedPrediction(layers: readonly Layer[]): Layer | undefined {
  const named = (pattern: RegExp) =>
    layers.filter(({ column, name = `${column}` }) => pattern.test(name));
  const gold = named(GOLD);
  const others = gold.length > 0 ? layers.filter((layer) => !gold.includes(layer)) : [];
  return [named(PREDICTION), others].find(({ length }) => length === 1)?.[0];
}

/** Whether a record has the keys that `tag` writes. It passes other keys on, whatever their names. */
const isTaggersOutput = (layers: readonly Layer[]) =>
  ["tags", "spans"].every((key) => layers.some(({ column }) => column === key));

function hasSameEntities(gold: AnnotatedFile, other: AnnotatedFile): boolean {
  requireAligned(gold, other);
  const spansOf = ({ rows }: AnnotatedFile) => rows.map(({ spans }) => [...spans]);
  const [first, second] = placeSpans(textOf(gold), [gold, other], [spansOf(gold), spansOf(other)]);
  return JSON.stringify(first) === JSON.stringify(second);
}

/** Reads a gold file whose predictions are in another. */
export async function readGold({ path, input }: Rereadable, given: SourceOptions) {
  const options = { ...given, input };
  const stated = options.columns?.tag;
  // `columns` may be meant for the predictions alone.
  const shared = await tryToRead({ ...options, shared: true }, (each) => readAnnotated(path, each));
  const { layers } = shared;
  const predicted = namedPrediction(layers);
  if (stated !== undefined) {
    return layers.length > 0 ? shared.accept() : readAnnotated(path, options);
  }
  // Beside a layer that is named as a prediction the other is gold, even if it marks nothing.
  const [marked, ...more] = layers.filter((layer) => layer !== predicted);
  if (predicted && marked && more.length === 0) {
    return readAnnotated(path, forLayer(options, marked));
  }
  return shared.accept();
}

/**
 * Reads the predictions in a file of their own. Of several layers, they are the one that `columns`
 * names; or else the one named as a prediction; or else the one that is not a copy of `gold`.
 */
export async function readPredicted(
  { path, input }: Rereadable,
  gold: AnnotatedFile,
  given: SourceOptions,
): Promise<AnnotatedFile> {
  const options = { ...given, input };
  const { onNote, onWarning = console.warn } = given;
  const read = (each: SourceOptions) => readPredictions(path, gold, each);
  const usual = await tryToRead(options, read);
  const { layers } = usual;
  const name = input?.name ?? path;
  if (layers.length < 2) return usual.accept();

  const stated = options.columns?.tag;
  const named = namedPrediction(layers);
  const differs = usual.file && !hasSameEntities(gold, usual.file);
  const settled = stated === undefined
    ? differs && (!named || isTaggersOutput(layers))
    : differs || !usual.file;
  if (settled) return usual.accept();

  const attempts = new Map<Layer, Attempt>();
  for (const layer of layers) attempts.set(layer, await tryToRead(forLayer(options, layer), read));
  const others = layers.filter((layer) => {
    const { file } = attempts.get(layer)!;
    return !file || !hasSameEntities(gold, file);
  });
  const described = others.map(describe).join(" and ");
  if (stated !== undefined) {
    if (others.length > 0) {
      onWarning(
        `--columns tag=${stated} reads a copy of the gold entities in ${name}, and not ${described}`,
      );
    }
    return usual.accept();
  }

  const hasCopy = others.length < layers.length;
  const chosen = named ??
    (hasCopy && others.length === 1 ? others[0] : undefined);
  if (chosen) {
    onNote?.(`${name} has its predictions in ${describe(chosen)}`);
    return attempts.get(chosen)!.accept();
  }
  if (!hasCopy) return usual.accept();
  if (others.length === 0) return attempts.get(layers.at(-1)!)!.accept();
  throw new UserError(
    `Cannot tell which predictions to score: beside the gold entities, ${name} has ${described}; ` +
      `name one, as in --columns tag=${others.at(-1)!.column}`,
  );
}

/**
 * Chooses two layers of a file that holds both sides. Unless their names say otherwise, they are the
 * last two, gold and then predicted, as conlleval takes them. `columns.tag` names the gold one.
 */
export async function readSideBySide({ path, input }: Rereadable, given: SourceOptions) {
  const options = { ...given, input };
  const name = input?.name ?? path;
  const stated = options.columns?.tag;
  const usual = await tryToRead(
    { ...options, keepFaults: true },
    (each) => readAnnotated(path, each),
  );
  if (usual.layers.length < 2) {
    usual.accept();
    throw new UserError(
      `Cannot score ${name} alone: it needs a column of gold tags, and one of predicted tags ` +
        "after it; or else name the file of predictions too",
    );
  }
  const isStated = ({ column, name }: Layer) => column === stated || name && name === stated;
  const free = usual.layers.filter((layer) => !isStated(layer));
  const predicted = namedPrediction(free) ?? free.at(-1)!;
  const others = free.filter((layer) => layer !== predicted);
  const marked = stated === undefined ? others.at(-1)! : { column: stated };
  // This note replaces the reader's own, which would name one column at a time.
  const quiet = { ...options, onNote: undefined };
  options.onNote?.(
    `${name} has its gold entities in ${describe(marked)}, ` +
      `and its predictions in ${describe(predicted)}`,
  );
  const gold = await readAnnotated(path, forLayer(quiet, marked));
  const reading = { ...forLayer(quiet, predicted), keepFaults: true };
  return { gold, predicted: await readAnnotated(path, reading) };
}
