/**
 * Reading the gold entities and the predicted ones. A tagger often writes its predictions beside a
 * copy of the gold tags, so a file may hold several *layers* of annotation: columns of a table, or
 * keys of a record. Scoring the copy would give 100, whatever was predicted.
 */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { isFolder } from "../formats/folder.ts";
import { type Input, isStandardInput, openInput } from "../formats/input.ts";
import { type Layer, UNTYPED } from "../formats/options.ts";
import { type AnnotatedFile, readAnnotated } from "../formats/read.ts";
import type { SourceOptions } from "../formats/source.ts";
import { align } from "./align.ts";

type Read = (options: SourceOptions) => Promise<AnnotatedFile>;

/** A file or folder that can be read once for each layer. */
interface Rereadable {
  readonly name: string;
  readonly read: Read;
}

/** A pipe can be read only once, so its text is kept in memory. */
export async function openRereadable(path: string): Promise<Rereadable> {
  using opened = isStandardInput(path) || !isFolder(path) ? await openInput(path) : undefined;
  const name = opened?.name ?? path;
  const kept = opened && !opened.rereadable ? await Array.fromAsync(opened.pieces()) : undefined;
  async function* pieces() {
    yield* kept!;
  }
  const input: Input | undefined = kept &&
    { name, rereadable: true, pieces, [Symbol.dispose]() {} };
  return { name, read: (options) => readAnnotated(path, { ...options, input }) };
}

/** One attempt to read a file. Its messages and its refusal wait until it is accepted. */
async function tryToRead(read: Read, options: SourceOptions) {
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
  function accept(): AnnotatedFile {
    if (outcome instanceof UserError) throw outcome;
    for (const tell of messages) tell();
    return outcome;
  }
  const file = outcome instanceof UserError ? undefined : outcome;
  return { layers: [...layers.values()], file, accept };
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
  const { place } = align(gold, other);
  const entitiesOf = (file: AnnotatedFile) =>
    JSON.stringify(place(file, file.rows.map(({ spans }) => spans)));
  return entitiesOf(gold) === entitiesOf(other);
}

/** The predictions, with their documents in the gold file's order if they have the same ids. */
function matchedTo(gold: AnnotatedFile, file: AnnotatedFile): AnnotatedFile {
  const [untyped, typed] = gold.untyped ? [gold, file] : [file, gold];
  const types = new Set(typed.rows.flatMap(({ spans }) => spans.map(({ type }) => type)));
  if (untyped.untyped && types.size > 0 && !types.has(UNTYPED)) {
    throw new UserError(
      `Cannot compare the files: the tags of ${typed.name} have types, and those of ${untyped.name} ` +
        `have none; give them one with --rename ${UNTYPED}=TYPE`,
    );
  }
  // A folder lists its documents by name, which need not be the other file's order.
  const byId = new Map(file.passages.map((passage) => [passage.id, passage]));
  const passages = gold.passages.flatMap(({ id }) => id === undefined ? [] : byId.get(id) ?? []);
  const counts = [gold.passages.length, file.passages.length, new Set(passages).size];
  if (counts.some((count) => count !== passages.length)) return file;
  return { ...file, passages, rows: passages.flatMap(({ sentences }) => sentences) };
}

/** Reads a gold file whose predictions are in another. */
export async function readGold({ read }: Rereadable, options: SourceOptions) {
  // `columns` may be meant for the predictions alone.
  const { layers, accept } = await tryToRead(read, { ...options, shared: true });
  if (options.columns?.tag !== undefined) return layers.length > 0 ? accept() : read(options);
  // Beside a layer that is named as a prediction the other is gold, even if it marks nothing.
  const predicted = namedPrediction(layers);
  const others = layers.filter((layer) => layer !== predicted);
  return predicted && others.length === 1 ? read(forLayer(options, others[0])) : accept();
}

/**
 * Reads the predictions in a file of their own. Of several layers, they are the one that `columns`
 * names; or else the one named as a prediction; or else the one that is not a copy of `gold`.
 */
export async function readPredicted(path: string, gold: AnnotatedFile, given: SourceOptions) {
  const { onNote, onWarning = console.warn, columns } = given;
  const { name, read } = await openRereadable(path);
  const readMatched: Read = async (options) => matchedTo(gold, await read(options));
  // The options may be meant for the gold file alone.
  const options = { ...given, shared: true, from: undefined, keepFaults: true };
  const { layers, file, accept } = await tryToRead(readMatched, options);
  if (layers.length < 2) return accept();

  const isCopy = (file?: AnnotatedFile) => file !== undefined && hasSameEntities(gold, file);
  const isStated = columns?.tag !== undefined;
  const named = namedPrediction(layers);
  if (!isCopy(file) && (isStated || file && (!named || isTaggersOutput(layers)))) return accept();

  const attempts = await Array.fromAsync(
    layers,
    (layer) => tryToRead(readMatched, forLayer(options, layer)),
  );
  const others = layers.filter((_, l) => !isCopy(attempts[l].file));
  const described = others.map(describe).join(" and ");
  if (isStated) {
    const copy = `--columns tag=${columns.tag} reads a copy of the gold entities in ${name}`;
    if (others.length > 0) onWarning(`${copy}, and not ${described}`);
    return accept();
  }
  const chosen = named ?? (others.length === 1 ? others[0] : undefined);
  if (chosen) {
    onNote?.(`${name} has its predictions in ${describe(chosen)}`);
    return attempts[layers.indexOf(chosen)].accept();
  }
  if (others.length === layers.length) return accept();
  if (others.length === 0) return attempts.at(-1)!.accept();
  throw new UserError(
    `Cannot tell which predictions to score: beside the gold entities, ${name} has ${described}; ` +
      `name one, as in --columns tag=${others.at(-1)!.column}`,
  );
}

/**
 * Chooses two layers of a file that holds both sides. Unless their names say otherwise, they are the
 * last two, gold and then predicted, as conlleval takes them. `columns.tag` names the gold one.
 */
export async function readSideBySide({ name, read }: Rereadable, options: SourceOptions) {
  const stated = options.columns?.tag;
  const usual = await tryToRead(read, { ...options, keepFaults: true });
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
  return {
    gold: await read(forLayer(quiet, marked)),
    predicted: await read({ ...forLayer(quiet, predicted), keepFaults: true }),
  };
}
