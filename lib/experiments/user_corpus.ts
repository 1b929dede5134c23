/** A user's own fully typed corpus, in the place of JNLPBA. */
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { readBytes, writeAtomically } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { isDatasetName, loadDataset } from "../datasets/datasets.ts";
import { MAX_TYPES } from "../corpus/limits.ts";
import { byPart, type Dataset, type Part } from "../corpus/parts.ts";
import { countEntities, keepTypes, type Sentence, type TypeSet } from "../corpus/sentence.ts";
import { quoted } from "../base/text.ts";
import type { JobPaths } from "../jobs/job.ts";

/** The training file's name, or its folder's if the file is only called "train". */
function nameOf(path: string): string {
  const stem = basename(path).split(".")[0].replace(/[-_ ]?train(ing)?/i, "").replace(/^[-_ ]/, "");
  return (stem || basename(dirname(resolve(path)))).slice(0, 40);
}

/**
 * A data set from a user's three files. Its types are the `stated` ones, or else all that the
 * training set marks, commonest first. Its name ends in a hash of the sentences, so that no two
 * corpora, or versions of one, share a table.
 */
export function userDataset(
  paths: Record<Part, string>,
  read: Record<Part, readonly Sentence[]>,
  stated?: TypeSet,
): Dataset {
  const count = (part: Part, types: TypeSet) =>
    countEntities([{ types, sentences: read[part] }], types);
  const marked = [...Map.groupBy(read.train.flatMap(({ spans }) => spans), ({ type }) => type)]
    .sort(([, a], [, b]) => b.length - a.length).map(([type]) => type);
  const types = [...new Set(stated ?? marked)];
  const absent = types.find((t) => !marked.includes(t));
  const refusal = (part: Part, cause: string) =>
    new UserError(`Cannot use ${paths[part]}: ${cause}`);
  if (absent !== undefined) {
    throw refusal(
      "train",
      `it never marks ${quoted(absent)}, only ${marked.map(quoted).join(", ")}`,
    );
  }
  if (types.length < 2 || types.length > Math.min(MAX_TYPES, read.train.length)) {
    throw refusal(
      "train",
      `a split needs 2 to ${MAX_TYPES} types and a sentence for each, and it has ` +
        `${types.length} and ${read.train.length}`,
    );
  }
  for (const part of ["devel", "test"] as const) {
    if (count(part, types) === 0) throw refusal(part, "it marks none of the training set's types");
  }
  const parts = byPart((part) =>
    read[part].map((sentence) => ({ ...sentence, ...keepTypes(sentence, types) }))
  );
  const hashes = byPart((part) => sha256(JSON.stringify(parts[part])));
  const name = `${nameOf(paths.train)}-${sha256(JSON.stringify(hashes)).slice(0, 6)}`;
  return { name, types, ...parts, hashes };
}

const copyPath = (out: string, hash: string) => join(out, "corpora", `${hash}.json`);

/** Jobs read this copy, so that they need no reading options and outlast an edit of the files. */
export async function saveUserDataset(dataset: Dataset, out: string): Promise<void> {
  for (const part of ["train", "devel", "test"] as const) {
    await writeAtomically(copyPath(out, dataset.hashes[part]), JSON.stringify(dataset[part]));
  }
}

/** The sentences that a job's settings name. */
export async function datasetOf(
  { corpus, hashes }: { corpus: string; hashes: Dataset["hashes"] },
  { out }: JobPaths,
): Promise<Record<Part, readonly Sentence[]>> {
  if (isDatasetName(corpus)) return await loadDataset(corpus);
  async function read(part: Part): Promise<Sentence[]> {
    const path = copyPath(out, hashes[part]);
    const bytes = await readBytes(path);
    if (sha256(bytes) === hashes[part]) return JSON.parse(new TextDecoder().decode(bytes));
    throw new UserError(`Cannot read ${path}: it is damaged. The same command writes it again.`);
  }
  return { train: await read("train"), devel: await read("devel"), test: await read("test") };
}
