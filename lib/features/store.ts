/** An encoder's features: from the cache on disk, which all runs share, or else computed. */
import { basename, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { attempt, filesIn, scratchFolder, writeAtomically } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { host } from "../base/host.ts";
import { extract, pretrainedCache } from "./extract.ts";
import { type Features, PretrainedId } from "./features.ts";
import type { Shard } from "./protocol.ts";
import { locationsIn, readRows, type RowsLocation } from "./shards.ts";

type Sentences = readonly (readonly string[])[];

export interface StoredFeatures extends Features {
  /** Caches these sentences' rows. `rows` computes those of any others afresh, and keeps nothing. */
  prepare(sentences: Sentences): Promise<void>;
  /** Tokens a second, on every core, when `prepare` last had work to do. 0 if it never had. */
  speed(): number;
  /** Another revision by which a model's file may name this folder. See `ExtractResponse`. */
  readonly graphRevision?: string;
}

/** A kill loses at most this many tokens' work. */
const SHARD_TOKENS = 8000;

const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?(@[\w./-]+)?$/;

const shortHash = (value: unknown) => sha256(JSON.stringify(value)).slice(0, 24);
const folderOf = ({ revision }: PretrainedId) =>
  join(pretrainedCache(), "features", shortHash(revision));
const isFromFolder = ({ revision }: PretrainedId) => revision.startsWith("sha256:");

/** The JSON in one of the cache's small files, if that is there. */
function readMemo<T>(path: string): T | undefined {
  return host.exists(path) ? JSON.parse(Deno.readTextFileSync(path)) : undefined;
}

/** Sentences of like length share a shard, and so a batch. */
function planShards(sentences: Sentences, folder: string): Shard[] {
  const distinct = [...new Map(sentences.map((tokens) => [shortHash(tokens), tokens]))]
    .sort(([, a], [, b]) => a.length - b.length);
  let tokens = 0;
  const groups = Map.groupBy(distinct, ([, { length }]) => {
    tokens += length;
    return Math.floor(tokens / SHARD_TOKENS);
  });
  return [...groups.values()].map((group) => {
    const entries = group.map(([key, { length }]) => [key, length] as const);
    return {
      path: join(folder, `${shortHash(entries)}.f16`),
      entries,
      sentences: group.map(([, s]) => s),
    };
  });
}

/**
 * The features of one pretrained encoder. `source`, a folder or a name on the hub, is needed only
 * for sentences that the cache lacks.
 */
export function featureStoreOf(id: PretrainedId, source: string = id.name): StoredFeatures {
  const folder = folderOf(id);
  const speedFile = join(folder, "speed");
  const { revision, width } = id;
  const index = (paths: string[]) => new Map(paths.flatMap((path) => locationsIn(path, width)));
  const readCache = () => index(filesIn(folder, /\.f16$/));
  let cached = readCache();
  const lacking = (sentences: Sentences) =>
    sentences.filter((tokens) => !cached.has(shortHash(tokens)));

  function gather(sentences: Sentences, fresh?: Map<string, RowsLocation>): Float32Array {
    const locations = sentences.map(shortHash).map((key) => cached.get(key) ?? fresh!.get(key)!);
    const rows = new Float32Array(locations.reduce((sum, { length }) => sum + length / 2, 0));
    let end = 0;
    for (const location of locations) {
      rows.set(readRows(location), end);
      end += location.length / 2;
    }
    return rows;
  }

  return {
    id,
    async prepare(sentences) {
      const shards = planShards(lacking(sentences), folder);
      if (shards.length === 0) return;
      await attempt("create", folder, () => Deno.mkdir(folder, { recursive: true }));
      const { tokensASecond } = extract({ source, revision, shards, showProgress: true });
      if (tokensASecond > 0) await writeAtomically(speedFile, `${Math.round(tokensASecond)}`);
      cached = readCache();
    },
    speed: () => readMemo<number>(speedFile) ?? 0,
    rows(sentences) {
      const missing = lacking(sentences);
      if (missing.length === 0) return gather(sentences);
      using scratch = scratchFolder();
      const shards = planShards(missing, scratch.path);
      extract({ source, revision, shards, showProgress: false });
      return gather(sentences, index(shards.map(({ path }) => path)));
    },
  };
}

/** What this machine remembers: the commit that a name stood for, and where a folder's encoder was. */
const memoPath = (subject: string) =>
  join(pretrainedCache(), "known", `${shortHash(subject)}.json`);

/**
 * Opens a pretrained encoder: one in a folder, or on the Hugging Face hub as `NAME` or
 * `NAME@REVISION`. A name keeps the commit that it first had on this machine, so that runs resume,
 * and need the network only once.
 */
export async function openEncoder(given: string): Promise<StoredFeatures> {
  const local = host.exists(given);
  const source = local ? resolve(given) : given;
  if (!local && !HUB_NAME.test(given)) {
    throw new UserError(
      `Cannot use the encoder ${given}: it is neither a folder nor a name such as OWNER/MODEL`,
    );
  }
  const known = !local && readMemo(memoPath(source));
  if (known) return featureStoreOf(PretrainedId.parse(known), source);
  const { revision, graphRevision, width } = extract({ source, shards: [], showProgress: false });
  const id = { name: local ? basename(source) : source.split("@")[0], revision, width };
  await writeAtomically(
    memoPath(local ? id.revision : source),
    JSON.stringify(local ? source : id),
  );
  return { ...featureStoreOf(id, source), graphRevision };
}

/** The encoder that a model names. `given` is where the user says that it is, and must be that one. */
export function reopenPretrained(id: PretrainedId, given?: StoredFeatures): StoredFeatures {
  const describe = ({ name, revision }: PretrainedId) => `${name} at ${revision.slice(0, 19)}`;
  if (given && ![given.id.revision, given.graphRevision].includes(id.revision)) {
    throw new UserError(
      `Cannot use the encoder ${describe(given.id)}: the model learnt from ${describe(id)}`,
    );
  }
  if (given) return given;
  if (!isFromFolder(id) && HUB_NAME.test(id.name)) return featureStoreOf(id);
  const folder = readMemo<string>(memoPath(id.revision));
  if (folder && host.exists(folder)) return featureStoreOf(id, folder);
  throw new UserError(
    `Cannot find the encoder ${describe(id)}: name its folder with tag --encoder FOLDER`,
  );
}
