/** Finds a file of the manifest, nearest source first, and trusts none until its hash matches. */
import { join } from "node:path";
import process from "node:process";
import { UserError } from "../base/errors.ts";
import { causeOf, isNotFound, projectPath, writeAtomically } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { host } from "../base/host.ts";
import { download, type DownloadOptions, Unreachable } from "./download.ts";
import { type CorpusFile, corpusFile, type PublicCorpus } from "./manifest.ts";

/** No source had a sound copy. */
export class CorpusUnavailable extends UserError {
  override name = "CorpusUnavailable";
}

/**
 * The file is unavailable because the machine has no network, or was told not to use it. No
 * download was tried and failed.
 */
export class NoNetwork extends CorpusUnavailable {
  override name = "NoNetwork";
}

/** Where to look for a file. Progress goes to standard error by default. */
export interface FetchOptions extends Partial<DownloadOptions> {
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
}

const isUrl = (place: string) => /^https?:\/\//i.test(place);

/** The verified bytes of a file of the manifest, such as `JNLPBA/train.tsv`. */
export async function fetchCorpusFile(
  path: string,
  options: FetchOptions = {},
): Promise<Uint8Array> {
  const {
    cacheFolder = projectPath("data", "cache"),
    mirror = host.setting("PARTIAL_NER_MIRROR"),
    sharedFolder = projectPath("..", "shared", "corpora"),
    progress = process.stderr,
  } = options;
  const file = corpusFile(path, options.manifest);
  const online = options.download !== false && host.setting("PARTIAL_NER_OFFLINE") !== "1";
  const cached = join(cacheFolder, path);
  const places = [cacheFolder, mirror, sharedFolder].flatMap((root) =>
    !root ? [] : isUrl(root) ? `${root.replace(/\/$/, "")}/${path}` : join(root, path)
  );
  if (online) places.push(file.url);

  const tried: string[] = [];
  const warnings: string[] = [];
  let downloadFailed = false;
  for (const place of places) {
    let bytes;
    try {
      bytes = isUrl(place)
        ? await download(place, file, { ...options, progress })
        : await host.readFile(place);
      verify(bytes, file);
    } catch (error) {
      const failure = `${place} (${causeOf(error)})`;
      tried.push(failure);
      downloadFailed ||= isUrl(place) && !(error instanceof Unreachable);
      if (!isNotFound(error)) warnings.push(`Passed over ${failure}`);
      continue;
    }
    // A read-only checkout can still use what it downloaded.
    if (isUrl(place)) await writeAtomically(cached, bytes).catch((e) => warnings.push(e.message));
    for (const warning of warnings) progress.write(`warning: ${warning}\n`);
    return bytes;
  }
  throw new (downloadFailed ? CorpusUnavailable : NoNetwork)(
    `Cannot get ${path}: tried ${tried.join(", ")}${online ? "" : "; downloading is off"}. ` +
      host.corpusAdvice({ ...file, cached }),
  );
}

function verify(bytes: Uint8Array, file: CorpusFile): void {
  if (bytes.length < file.bytes) {
    throw new Error(`cut off at ${bytes.length} of ${file.bytes} bytes`);
  }
  if (sha256(bytes) !== file.sha256) throw new Error("corrupt: its SHA-256 is not the manifest's");
}
