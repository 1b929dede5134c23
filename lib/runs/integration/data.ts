/** Four corpora that were annotated apart, each for one type. */
import { fetchSentences } from "../../corpus/datasets.ts";
import type { FetchOptions } from "../../corpus/fetch.ts";
import { corpusFile } from "../../corpus/manifest.ts";
import { byPart, type Dataset } from "../../corpus/parts.ts";
import { typedCorpus } from "../../corpus/sentence.ts";
import { toyDataset } from "../../corpus/toy.ts";

export interface Member {
  readonly name: string;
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
export interface MemberData extends Member, Dataset {
  readonly name: string;
}

const typesOf = ({ type, hidden }: Member) => hidden ? [type, hidden] : [type];

function toyMember(member: Member, i: number): MemberData {
  const toy = toyDataset({ seed: i + 1, train: 200, devel: 40, test: 60 }), types = typesOf(member);
  return { ...toy, ...member, types, ...byPart((part) => typedCorpus(toy[part], types).sentences) };
}

async function realMember(member: Member, options?: FetchOptions): Promise<MemberData> {
  const paths = byPart((part) => `${member.name}/${part}.tsv`);
  return {
    ...member,
    types: typesOf(member),
    train: await fetchSentences(paths.train, options),
    devel: await fetchSentences(paths.devel, options),
    test: await fetchSentences(paths.test, options),
    hashes: byPart((part) => corpusFile(paths[part]).sha256),
  };
}

/** Throws `CorpusUnavailable` if a file cannot be had. */
export async function loadCollection(
  name: CollectionName,
  options?: FetchOptions,
): Promise<MemberData[]> {
  if (name === "toy") return COLLECTIONS.toy.map(toyMember);
  const members = [];
  for (const member of COLLECTIONS[name]) members.push(await realMember(member, options));
  return members;
}
