/** The datasets that experiments run on, by name. */
import { parseConll } from "./conll.ts";
import { CorpusUnavailable, fetchCorpusFile, type FetchOptions } from "./fetch.ts";
import { corpusFile } from "./manifest.ts";
import { byPart, type Dataset, JNLPBA_TYPES, type Part } from "./parts.ts";
import type { Sentence } from "./sentence.ts";
import { decodeText } from "./text.ts";
import { toyDataset } from "./toy.ts";

export { type Dataset, JNLPBA_TYPES };

export type DatasetName = "jnlpba" | "toy";

const jnlpbaPath = (part: Part) => `JNLPBA/${part}.tsv`;

/** The sentences of a CoNLL file of the manifest, such as `BC2GM/train.tsv`. */
export async function fetchSentences(path: string, options?: FetchOptions): Promise<Sentence[]> {
  return parseConll(decodeText(await fetchCorpusFile(path, options), path), path).sentences;
}

/** Needs no files. */
export function datasetHashes(name: DatasetName, options?: FetchOptions): Dataset["hashes"] {
  if (name === "toy") return toyDataset().hashes;
  return byPart((part) => corpusFile(jnlpbaPath(part), options?.manifest).sha256);
}

/** Throws `CorpusUnavailable` if a file cannot be had. */
export async function loadDataset(name: DatasetName, options?: FetchOptions): Promise<Dataset> {
  if (name === "toy") return toyDataset();
  const read = (part: Part) => fetchSentences(jnlpbaPath(part), options);
  return {
    name,
    types: JNLPBA_TYPES,
    train: await read("train"),
    devel: await read("devel"),
    test: await read("test"),
    hashes: datasetHashes(name, options),
  };
}

/** The dataset if it is at hand: this never turns to the pinned URLs. */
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
