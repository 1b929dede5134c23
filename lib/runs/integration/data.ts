/** Four corpora that were annotated apart, each for one type. */
import { type Dataset, type DatasetName, loadDataset } from "../../corpus/datasets.ts";

export interface Member {
  readonly name: DatasetName;
  /** The one type that a tagger sees, in train and in devel. */
  readonly type: string;
  /** A type that its files mark too, and that only its test set is scored on. */
  readonly hidden?: string;
}

/** The toy collection has the real one's shape, and proves the pipeline in seconds. */
export const COLLECTIONS = {
  biomedical: [
    { name: "BC2GM", type: "GENE" },
    { name: "BC5CDR", type: "Chemical", hidden: "Disease" },
    { name: "NCBI-disease", type: "Disease" },
    { name: "linnaeus", type: "Species" },
  ],
  toy: [
    { name: "toy-1", type: "protein" },
    { name: "toy-2", type: "DNA", hidden: "cell_type" },
    { name: "toy-3", type: "cell_type" },
    { name: "toy-4", type: "cell_line" },
  ],
} as const satisfies Record<string, readonly Member[]>;

export type CollectionName = keyof typeof COLLECTIONS;

/** A member's files, with its hidden type still marked in all three. */
export type MemberData = Member & Omit<Dataset, "name">;

/** Throws `CorpusUnavailable` if a file cannot be had. */
export async function loadCollection(name: CollectionName): Promise<MemberData[]> {
  const members = [];
  for (const member of COLLECTIONS[name]) {
    members.push({ ...await loadDataset(member.name), ...member });
  }
  return members;
}
