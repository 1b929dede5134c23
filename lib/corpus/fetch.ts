/** Finds a file of the manifest, nearest source first, and trusts none until its hash matches. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import process from "node:process";
import { UserError } from "../base/errors.ts";
import { projectPath, writeAtomically } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { type CorpusFile, corpusFile, type PublicCorpus } from "./manifest.ts";

/** No source had a sound copy. */
export class CorpusUnavailable extends UserError {
  override name = "CorpusUnavailable";
}

export interface FetchOptions {
  /** False never touches the pinned URL, and neither does PARTIAL_NER_OFFLINE=1. */
  download?: boolean;
  /** Default: `data/cache` in the checkout. */
  cacheFolder?: string;
  /** A folder or URL laid out like the cache; empty for none. Default: PARTIAL_NER_MIRROR. */
  mirror?: string;
  /** Default: `../shared/corpora`, beside the checkout. */
  sharedFolder?: string;
  /** Other files, hashes and pinned URLs than the project's own. */
  manifest?: readonly PublicCorpus[];
  /** How long a server may send nothing. Default: 20. */
  stallSeconds?: number;
  /** Where progress and warnings go. Default: standard error. */
  progress?: NodeJS.WritableStream;
}

const isUrl = (place: string) => /^https?:\/\//i.test(place);

/** The verified bytes of a file of the manifest, such as `JNLPBA/train.tsv`. */
export async function fetchCorpusFile(
  path: string,
  options: FetchOptions = {},
): Promise<Uint8Array> {
  const {
    cacheFolder = projectPath("data", "cache"),
    mirror = Deno.env.get("PARTIAL_NER_MIRROR"),
    sharedFolder = projectPath("..", "shared", "corpora"),
    stallSeconds = 20,
    progress = process.stderr,
  } = options;
  const file = corpusFile(path, options.manifest);
  const online = options.download !== false && Deno.env.get("PARTIAL_NER_OFFLINE") !== "1";
  const cached = join(cacheFolder, path);
  const places = [cacheFolder, mirror, sharedFolder].flatMap((root) =>
    !root ? [] : isUrl(root) ? `${root.replace(/\/$/, "")}/${path}` : join(root, path)
  );
  if (online) places.push(file.url);

  const tried: string[] = [], warnings: string[] = [];
  for (const place of places) {
    let bytes;
    try {
      bytes = isUrl(place)
        ? await download(place, file, stallSeconds, progress)
        : await Deno.readFile(place);
      verify(bytes, file);
    } catch (error) {
      const failure = `${place} (${causeOf(error as Error)})`;
      tried.push(failure);
      if (!(error instanceof Deno.errors.NotFound)) warnings.push(`Passed over ${failure}`);
      continue;
    }
    // A read-only checkout can still use what it downloaded.
    if (isUrl(place)) await writeAtomically(cached, bytes).catch((e) => warnings.push(e.message));
    for (const warning of warnings) progress.write(`warning: ${warning}\n`);
    return bytes;
  }
  throw new CorpusUnavailable(
    `Cannot get ${path}: tried ${tried.join(", ")}${online ? "" : "; downloading is off"}. ` +
      `Save ${file.url} as ${cached}, or set PARTIAL_NER_MIRROR to a folder or URL that has ${path}`,
  );
}

function verify(bytes: Uint8Array, file: CorpusFile): void {
  if (bytes.length < file.bytes) {
    throw new Error(`cut off at ${bytes.length} of ${file.bytes} bytes`);
  }
  if (sha256(bytes) !== file.sha256) throw new Error("corrupt: its SHA-256 is not the manifest's");
}

/** The last clause of a failure, which is where the runtime puts the reason. */
function causeOf(error: Error): string {
  if (error instanceof Deno.errors.NotFound) return "no such file";
  if (error.cause instanceof Error) return causeOf(error.cause);
  const message = error.message.replace(/ \(os error.*/s, "");
  return error instanceof TypeError || message.includes("://")
    ? message.split(": ").at(-1)!
    : message;
}

async function download(
  url: string,
  file: CorpusFile,
  stallSeconds: number,
  stream: NodeJS.WritableStream,
): Promise<Uint8Array> {
  // Imported here because it asks for permissions on loading.
  const { default: { SingleBar } } = await import("cli-progress");
  const bar = new SingleBar({
    format: `Downloading ${file.path} {bar} {percentage}% of ${Math.ceil(file.bytes / 1000)} kB`,
    barsize: 20,
    noTTYOutput: true,
    stream,
  });
  const request = new AbortController();
  const giveUp = () => request.abort(new Error(`stalled for ${stallSeconds} s`));
  let timer = setTimeout(giveUp, stallSeconds * 1000);
  const chunks: Uint8Array[] = [];
  let received = 0;
  try {
    const response = await fetch(url, { signal: request.signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    bar.start(file.bytes, 0);
    for await (const chunk of response.body ?? []) {
      received += chunk.length;
      if (received > file.bytes) throw new Error(`corrupt: longer than ${file.bytes} bytes`);
      chunks.push(chunk);
      bar.update(received);
      clearTimeout(timer);
      timer = setTimeout(giveUp, stallSeconds * 1000);
    }
  } catch (error) {
    // A connection that drops half way leaves a short file, which `verify` reports.
    if (!(error instanceof TypeError && received > 0)) throw error;
  } finally {
    clearTimeout(timer);
    request.abort();
    bar.stop();
  }
  return new Uint8Array(Buffer.concat(chunks));
}
