/** One file over HTTP, from a server that may be busy, slow or out of reach. */
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import type { CorpusFile } from "./manifest.ts";

export interface DownloadOptions {
  /** How long a server may send nothing. Default: 20. */
  stallSeconds?: number;
  /** The least wait before the first retry. Each later one is twice as long. Default: 1. */
  backOffSeconds?: number;
  /** Where progress and warnings go. */
  progress: NodeJS.WritableStream;
}

const RETRIES = 3;
/** A server that asks for a longer wait is left alone, and the user is told. */
const LONGEST_WAIT_SECONDS = 120;

/** The request never left this machine: the host's name was not found, or there is no route. */
export class Unreachable extends Error {}

/** A failure that may pass. `waitSeconds` is what the server asked for. */
class Transient extends Error {
  constructor(message: string, readonly waitSeconds = 0) {
    super(message);
  }
}

/** Retry-After holds seconds or a date (RFC 9110, 10.2.3). A date is on the server's own clock. */
function requestedWait(headers: Headers): number {
  const value = headers.get("retry-after") ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return +value;
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return Math.max(0, (Date.parse(value) - now) / 1000 || 0);
}

function statusError({ status, headers }: Response): Error {
  const cause = `HTTP ${status}`, wait = requestedWait(headers);
  if (wait > LONGEST_WAIT_SECONDS) {
    return new Error(`${cause}, and the server asks for a wait of ${Math.ceil(wait)} s`);
  }
  const busy = status === 408 || status === 429 || status >= 500 || headers.has("retry-after");
  return busy ? new Transient(cause, wait) : new Error(cause);
}

/** Deno gives a failed connection no code, only words, and puts the reason last. */
function connectionError(error: Error): Error {
  const words = (error.cause instanceof Error ? error.cause : error).message;
  const reason = words.replace(/ \(os error.*/s, "").split(": ").at(-1)!;
  if (/dns error|network is (unreachable|down)|unreachable network/i.test(words)) {
    return new Unreachable(reason);
  }
  return /certificate/i.test(words)
    ? new Error(`${reason}; behind a proxy with its own certificates, set DENO_TLS_CA_STORE=system`)
    : new Transient(reason);
}

async function downloadOnce(url: string, file: CorpusFile, options: DownloadOptions) {
  const { stallSeconds = 20, progress } = options;
  // Imported here because it asks for permissions on loading.
  const { default: { SingleBar } } = await import("cli-progress");
  const bar = new SingleBar({
    format: `Downloading ${file.path} {bar} {percentage}% of ${Math.ceil(file.bytes / 1000)} kB`,
    barsize: 20,
    noTTYOutput: true,
    stream: progress,
  });
  const request = new AbortController();
  const giveUp = () => request.abort(new Transient(`stalled for ${stallSeconds} s`));
  let timer = setTimeout(giveUp, stallSeconds * 1000);
  const chunks: Uint8Array[] = [];
  let received = 0, answered = false;
  try {
    const response = await fetch(url, { signal: request.signal });
    answered = true;
    if (!response.ok) throw statusError(response);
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
    if (!(error instanceof TypeError)) throw error;
    // A connection that drops half way leaves a short file, which is reported below.
    if (!answered) throw connectionError(error);
  } finally {
    clearTimeout(timer);
    request.abort();
    bar.stop();
  }
  if (received < file.bytes) throw new Transient(`cut off at ${received} of ${file.bytes} bytes`);
  return new Uint8Array(Buffer.concat(chunks));
}

/** As many bytes as the file should have, not yet verified. A failure's message is its cause. */
export function download(
  url: string,
  file: CorpusFile,
  options: DownloadOptions,
): Promise<Uint8Array> {
  return pRetry((attempt) =>
    downloadOnce(url, file, options).catch((error) => {
      // There was a network a moment ago.
      throw attempt > 1 && error instanceof Unreachable ? new Transient(error.message) : error;
    }), {
    retries: RETRIES,
    minTimeout: (options.backOffSeconds ?? 1) * 1000,
    // A class that shares one address should not come back all at once.
    randomize: true,
    async shouldRetry({ error, retryDelay }) {
      if (!(error instanceof Transient)) return false;
      const seconds = Math.ceil(error.waitSeconds + retryDelay / 1000);
      options.progress.write(`${file.path}: ${error.message}; trying again in ${seconds} s\n`);
      await sleep(error.waitSeconds * 1000);
      return true;
    },
  });
}
