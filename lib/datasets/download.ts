/** One file over HTTP, from a server that may be busy, slow or out of reach. */
import { Buffer } from "node:buffer";
import ky, { HTTPError } from "ky";
import type { CorpusFile } from "./manifest.ts";

export interface DownloadOptions {
  /** How long a server may send nothing. Default: 20. */
  stallSeconds?: number;
  /** The least wait before the first retry. Each later one is twice as long. Default: 1. */
  backOffSeconds?: number;
  /** Where progress and warnings go. */
  progress: NodeJS.WritableStream;
}

/** A server that asks for a longer wait is tried again after this one. */
const LONGEST_WAIT_SECONDS = 60;

/** A failure that trying again would not mend. */
class PermanentFailure extends Error {}

/** The request never left this machine: the host's name was not found, or there is no route. */
export class Unreachable extends PermanentFailure {}

/**
 * Tells the kinds of failed connection apart. Deno gives them no code, only a message with the
 * reason last.
 */
function connectionError(error: Error, isRetry: boolean): Error {
  const words = (error.cause instanceof Error ? error.cause : error).message;
  const reason = words.replace(/ \(os error.*/s, "").split(": ").at(-1)!;
  if (!isRetry && /dns error|network is (unreachable|down)|unreachable network/i.test(words)) {
    return new Unreachable(reason);
  }
  const remedy = "behind a proxy with its own certificates, set DENO_TLS_CA_STORE=system";
  return /certificate/i.test(words)
    ? new PermanentFailure(`${reason}; ${remedy}`)
    : new Error(reason);
}

/**
 * A `fetch` that answers only once the whole body has arrived, so that a download that breaks off
 * is retried too.
 */
async function fetchWhole(
  url: string,
  file: CorpusFile,
  options: DownloadOptions,
  isRetry: boolean,
) {
  const { stallSeconds = 20, progress } = options;
  // Imported here because it asks for permissions on loading.
  const { ProgressBar } = await import("../base/progress.ts");
  using bar = new ProgressBar(progress);
  const request = new AbortController();
  const chunks: Uint8Array[] = [];
  const giveUp = () => request.abort(new Error(`stalled for ${stallSeconds} s`));
  let timer = setTimeout(giveUp, stallSeconds * 1000);
  let received = 0;
  let response;
  try {
    response = await fetch(url, { signal: request.signal });
    if (!response.ok) return new Response(null, response);
    progress.write(`Downloading ${file.path} (${Math.ceil(file.bytes / 1000)} kB)\n`);
    for await (const chunk of response.body ?? []) {
      received += chunk.length;
      if (received > file.bytes) {
        throw new PermanentFailure(`corrupt: longer than ${file.bytes} bytes`);
      }
      chunks.push(chunk);
      bar.show("downloaded", received / file.bytes);
      clearTimeout(timer);
      timer = setTimeout(giveUp, stallSeconds * 1000);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // A connection that drops half way leaves a short file, which is reported below.
    if (!response) throw connectionError(error, isRetry);
  } finally {
    clearTimeout(timer);
    request.abort();
  }
  if (received < file.bytes) throw new Error(`cut off at ${received} of ${file.bytes} bytes`);
  return new Response(Buffer.concat(chunks));
}

/**
 * Downloads a file, with retries. The result has the right length, but its hash is not yet checked.
 * A failure's message is its cause alone.
 */
export async function download(url: string, file: CorpusFile, options: DownloadOptions) {
  const causeOf = (error: Error) =>
    error instanceof HTTPError ? `HTTP ${error.response.status}` : error.message;
  let attempts = 0;
  const body = await ky(url, {
    fetch: () => fetchWhole(url, file, options, attempts++ > 0),
    timeout: false,
    retry: {
      limit: 3,
      delay: (attempt) => (options.backOffSeconds ?? 1) * 1000 * 2 ** (attempt - 1),
      // A class that shares one address should not come back all at once.
      jitter: (delay) => delay * (1 + Math.random()),
      maxRetryAfter: LONGEST_WAIT_SECONDS * 1000,
      shouldRetry: ({ error }) => error instanceof PermanentFailure ? false : undefined,
    },
    hooks: {
      beforeRetry: [
        ({ error }) =>
          void options.progress.write(`${file.path}: ${causeOf(error)}; trying again\n`),
      ],
      beforeError: [(error) => Object.assign(error, { message: causeOf(error) })],
    },
  }).arrayBuffer();
  return new Uint8Array(body);
}
