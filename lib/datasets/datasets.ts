/** The data sets that experiments run on, by name. */
import { parseConll, parsePassages } from "../formats/conll.ts";
import { CorpusUnavailable, fetchCorpusFile, type FetchOptions } from "./fetch.ts";
import { corpusFile } from "./manifest.ts";
import { byPart, type Dataset, JNLPBA_TYPES, type Part } from "../corpus/parts.ts";
import { type Sentence, typedCorpus, type TypeSet } from "../corpus/sentence.ts";
import { decodeText } from "../base/text.ts";
import { toyDataset, type ToyOptions } from "../corpus/toy.ts";

/** A folder of the manifest. By default its files are `train.tsv`, `devel.tsv` and `test.tsv`. */
interface Folder {
  folder: string;
  files?: Record<Part, string>;
  /** Where train and devel are one file, this many sentences at its end are the devel set. */
  heldOut?: number;
}

/** A folder of the manifest, or generated sentences. */
type DatasetSource = { types: TypeSet } & (Folder | { toy: ToyOptions });

const partPath = ({ folder, files }: Folder, part: Part) =>
  `${folder}/${files?.[part] ?? `${part}.tsv`}`;

const smallToy = (seed: number) => ({ seed, train: 200, devel: 40, test: 60 });

const DATASETS = {
  jnlpba: { folder: "JNLPBA", types: JNLPBA_TYPES },
  BC2GM: { folder: "BC2GM", types: ["GENE"] },
  BC5CDR: { folder: "BC5CDR", types: ["Chemical", "Disease"] },
  "NCBI-disease": { folder: "NCBI-disease", types: ["Disease"] },
  linnaeus: { folder: "linnaeus", types: ["Species"] },
  CRAFT: { folder: "CRAFT", types: ["GGP", "CHEBI", "Taxon", "SO", "CL", "GO"] },
  BioNLP11ID: {
    folder: "BioNLP11ID",
    types: ["Protein", "Organism", "Chemical", "Regulon-operon"],
  },
  BioNLP09: { folder: "BioNLP09", types: ["Protein"] },
  BioNLP11EPI: { folder: "BioNLP11EPI", types: ["Protein"] },
  BioNLP13GE: { folder: "BioNLP13GE", types: ["Protein"] },
  "Ex-PTM": { folder: "Ex-PTM", types: ["Protein"] },
  "CoNLL-2000": {
    folder: "CoNLL-2000",
    files: { train: "train.txt", devel: "train.txt", test: "test.txt" },
    heldOut: 1000,
    types: ["NP", "VP", "PP", "ADVP", "SBAR", "ADJP", "PRT", "CONJP", "INTJ", "LST", "UCP"],
  },
  toy: { toy: {}, types: JNLPBA_TYPES },
  "toy-1": { toy: smallToy(1), types: ["protein"] },
  "toy-2": { toy: smallToy(2), types: ["DNA", "cell_type"] },
  "toy-3": { toy: smallToy(3), types: ["cell_type"] },
  "toy-4": { toy: smallToy(4), types: ["cell_line"] },
} satisfies Record<string, DatasetSource>;

export type DatasetName = keyof typeof DATASETS;

export function isDatasetName(name: string): name is DatasetName {
  return Object.hasOwn(DATASETS, name);
}

/** How a table's caption names a data set. One that is not ours is a user's. */
export function datasetTitle(name: string): string {
  if (!isDatasetName(name)) return `your corpus ${name}`;
  const source: DatasetSource = DATASETS[name];
  return "toy" in source
    ? "the TOY corpus (generated; not comparable with the paper)"
    : source.folder;
}

const fetchText = async (path: string, options?: FetchOptions) =>
  decodeText(await fetchCorpusFile(path, options), path);

/** The sentences of a CoNLL file of the manifest, such as `BC2GM/train.tsv`. */
export async function fetchSentences(path: string, options?: FetchOptions): Promise<Sentence[]> {
  return parseConll(await fetchText(path, options), path).sentences;
}

const toyHashes = new Map<DatasetName, Dataset["hashes"]>();

/** The SHA-256 of each part of a data set. It reads no file. */
export function datasetHashes(name: DatasetName, options?: FetchOptions): Dataset["hashes"] {
  const source: DatasetSource = DATASETS[name];
  if ("folder" in source) {
    return byPart((part) => corpusFile(partPath(source, part), options?.manifest).sha256);
  }
  if (!toyHashes.has(name)) toyHashes.set(name, toyDataset(source.toy).hashes);
  return toyHashes.get(name)!;
}

/** A data set in its three parts. Throws `CorpusUnavailable` if a file cannot be had. */
export async function loadDataset(name: DatasetName, options?: FetchOptions): Promise<Dataset> {
  const source: DatasetSource = DATASETS[name];
  const { types } = source;
  if ("toy" in source) {
    const toy = toyDataset(source.toy);
    return { ...toy, name, types, ...byPart((part) => typedCorpus(toy[part], types).sentences) };
  }
  const read = (part: Part) => fetchSentences(partPath(source, part), options);
  const train = await read("train");
  const test = await read("test");
  const devel = source.heldOut ? train.splice(-source.heldOut) : await read("devel");
  return { name, types, train, devel, test, hashes: datasetHashes(name, options) };
}

/** The number of the abstract that each training sentence is from. */
export async function documentsOf(name: DatasetName): Promise<number[]> {
  const source: DatasetSource = DATASETS[name];
  if ("toy" in source) return toyDataset(source.toy).train.map((_, i) => Math.floor(i / 9));
  const path = partPath(source, "train");
  const { passages } = parsePassages(await fetchText(path), path);
  return passages.map(({ document = 0 }) => +document);
}

/** The data set if it can be had without downloading from its pinned URLs, or else undefined. */
export async function findDataset(
  name: DatasetName,
  options?: FetchOptions,
): Promise<Dataset | undefined> {
  try {
    return await loadDataset(name, { ...options, download: false });
  } catch (error) {
    if (!(error instanceof CorpusUnavailable)) throw error;
  }
}
