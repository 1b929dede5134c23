/** The tasks on the corpora of the manifest. */
import { fetchCorpusFile, type FetchOptions } from "../datasets/fetch.ts";
import { type CorpusFile, MANIFEST } from "../datasets/manifest.ts";
import { decodeText } from "../base/text.ts";
import { parseChunks } from "./readers/chunks.ts";
import { parseDenseDocuments, parseMatres } from "./readers/matres.ts";
import { parsePropositions } from "./readers/propositions.ts";
import { parseTimeMl } from "./readers/timeml.ts";
import type { Task, TaskName } from "./task.ts";
import { chunkingTask } from "./tasks/chunking.ts";
import { rolesTask } from "./tasks/roles.ts";
import { type EventGraph, temporalTask } from "./tasks/temporal.ts";

const CORPORA = {
  chunking: "CoNLL-2000",
  roles: "UP-English-EWT",
  temporal: "MATRES",
  "temporal-small": "MATRES",
};

/** Parses a file of one corpus. */
export type ReadFile = <T>(file: string, parse: (text: string, source: string) => T) => Promise<T>;

export interface LoadedTask extends Task {
  /** What the files hold and the task cannot use: counts, by description. */
  readonly leftOut: Record<string, number>;
  /** The rest of the authors' initial set, where the task starts from only a part of it. */
  readonly withheld?: Task["initial"];
}

/** The sizes of the initial set and the pool, in sentences, that the authors' scripts take. */
const INITIAL_SENTENCES = 78;
const POOL_SENTENCES = 565;

async function loadChunking(read: ReadFile): Promise<LoadedTask> {
  const train = await read("train.txt", parseChunks);
  const task = chunkingTask({
    initial: train.slice(0, INITIAL_SENTENCES),
    pool: train.slice(INITIAL_SENTENCES, INITIAL_SENTENCES + POOL_SENTENCES),
    test: await read("test.txt", parseChunks),
  });
  return { ...task, leftOut: {} };
}

async function loadRoles(read: ReadFile): Promise<LoadedTask> {
  let bare = 0;
  async function withArguments(file: string) {
    const all = await read(file, parsePropositions);
    const usable = all.filter(({ args }) => args.length);
    bare += all.length - usable.length;
    return usable;
  }
  const dev = await withArguments("dev.conllu");
  const test = await withArguments("test.conllu");
  const tenth = Math.round(dev.length / 10);
  const task = rolesTask({ initial: dev.slice(0, tenth), pool: dev.slice(tenth), test });
  return { ...task, leftOut: { "predicates without arguments": bare } };
}

async function loadTemporal(read: ReadFile): Promise<LoadedTask> {
  let unmatched = 0;
  async function graphsOf(part: string): Promise<EventGraph[]> {
    const graphs: EventGraph[] = [];
    const rows = await read(`${part}.txt`, parseMatres);
    for (const [document, all] of Map.groupBy(rows, ({ document }) => document)) {
      const text = await read(`${part}/${document}.tml`, parseTimeMl);
      const pairs = all.filter(({ events }) => events.every((id) => text.events.has(id)));
      unmatched += all.length - pairs.length;
      if (pairs.length > 0) graphs.push({ ...text, pairs });
    }
    return graphs;
  }
  const dense = await read("TimebankDense.full.txt", parseDenseDocuments);
  const timebank = await graphsOf("timebank");
  const test = await graphsOf("platinum");
  const { initial = [], pool = [] } = Object.groupBy(
    timebank,
    ({ pairs }) => dense.has(pairs[0].document) ? "initial" : "pool",
  );
  const task = temporalTask({ initial, pool, test });
  return { ...task, leftOut: { "pairs with an event that the text lacks": unmatched } };
}

/** The learning curve is nearly flat past the authors' initial set, so this starts from a tenth. */
async function loadSmallTemporal(read: ReadFile): Promise<LoadedTask> {
  const task = await loadTemporal(read);
  const tenth = Math.ceil(task.initial.length / 10);
  return { ...task, initial: task.initial.slice(0, tenth), withheld: task.initial.slice(tenth) };
}

/** Each task from the files of its corpus, wherever `read` finds them. */
export const TASK_LOADERS = {
  chunking: loadChunking,
  roles: loadRoles,
  temporal: loadTemporal,
  "temporal-small": loadSmallTemporal,
};

export function taskFiles(name: TaskName): readonly CorpusFile[] {
  return MANIFEST.find((corpus) => corpus.name === CORPORA[name])!.files;
}

/** Throws `CorpusUnavailable` if a file cannot be had. */
export function loadTask(name: TaskName, options?: FetchOptions): Promise<LoadedTask> {
  return TASK_LOADERS[name](async (file, parse) => {
    const path = `${CORPORA[name]}/${file}`;
    return parse(decodeText(await fetchCorpusFile(path, options), path), path);
  });
}
