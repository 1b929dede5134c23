/** How a file gets onto the page: fetched from the manifest's address, or chosen by the reader. */
import { sha256 } from "../../../base/hash.ts";
import { type CorpusFile, MANIFEST } from "../../../datasets/manifest.ts";
import { MIRROR_FOLDER } from "../jnlpba.ts";
import { fetchOk, siteUrl } from "../protocol.ts";

const MOST_MEGABYTES = 200;
/** How long one source has to send one file. */
const TIMEOUT_MS = 180_000;

/** The files of the manifest that have these very bytes. */
export async function recognise(blob: Blob): Promise<CorpusFile[]> {
  const sized = MANIFEST.flatMap(({ files }) => files).filter(({ bytes }) => bytes === blob.size);
  const hash = sized.length && sha256(new Uint8Array(await blob.arrayBuffer()));
  return sized.filter((file) => file.sha256 === hash);
}

/** Fetches a file from the site's mirror, or else from its pinned URL, and checks its hash. */
export async function fetchVerified(file: CorpusFile): Promise<Blob> {
  const tried: string[] = [];
  for (const url of [siteUrl(`${MIRROR_FOLDER}/${file.path}`), file.url]) {
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const blob = await (await fetchOk(url, { referrerPolicy: "no-referrer", signal })).blob();
      if ((await recognise(blob)).includes(file)) return blob;
      throw new Error("its SHA-256 is not the manifest's");
    } catch (error) {
      tried.push(`${new URL(url).host} (${(error as Error).message})`);
    }
  }
  const advice = `Save ${file.url} yourself, and add it here.`;
  throw new Error(`Cannot get ${file.path}: tried ${tried.join(" and ")}. ${advice}`);
}

/** A reader's file, unpacked if it is gzip. Refuses one that is too large, before or after that. */
export async function contentsOf(file: File): Promise<[name: string, contents: Blob]> {
  const name = file.name.replace(/(?<=.)\.gz$/i, "");
  const tooLarge = new Error(`it is over ${MOST_MEGABYTES} MB`);
  if (file.size > MOST_MEGABYTES * 1e6) throw tooLarge;
  const unpacked = name === file.name
    ? file.stream()
    : file.stream().pipeThrough(new DecompressionStream("gzip"));
  // A copy, since a File becomes unreadable when the one on disk is changed.
  const reader = unpacked.getReader();
  const pieces = [];
  let size = 0;
  while (true) {
    const { done, value } = await reader.read();
    if (done) break;
    size += value.length;
    if (size > MOST_MEGABYTES * 1e6) throw tooLarge;
    pieces.push(value);
  }
  return [name, new Blob(pieces)];
}
