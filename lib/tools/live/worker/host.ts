/** The browser's host. A bundle has it in place of `base/host.ts`. */
import { resolve } from "node:path";
import { inspect } from "node:util";
import { UserError } from "../../../base/errors.ts";
import type { Host, OpenFile } from "../../../base/host.ts";
import { RECORD_LISTS } from "../built.ts";
import { unpackRecords } from "../packs.ts";
import { LIVE_FOLDER, siteUrl } from "../protocol.ts";
import { download, downloadSync, entriesOf, read, readSync, stat, store } from "./disk.ts";
import { display } from "./display.ts";

const PIECE_BYTES = 2 ** 20;

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

function opened(blob: Blob): OpenFile {
  let position = 0;
  async function take(most: number): Promise<Uint8Array> {
    const bytes = await bytesOf(blob.slice(position, position + most));
    position += bytes.length;
    return bytes;
  }
  return {
    async read(buffer) {
      const bytes = await take(buffer.length);
      buffer.set(bytes);
      return bytes.length || null;
    },
    readable: (async function* () {
      while (position < blob.size) yield await take(PIECE_BYTES);
    })(),
    seek: (offset) => Promise.resolve(position = Number(offset)),
    stat: () => Promise.resolve({ isFile: true }),
    close() {},
  };
}

async function referenceRecords(kind: string): Promise<object[]> {
  const refuse = (error: unknown): never => {
    throw new UserError(`Cannot read a file of the stored runs: ${(error as Error).message}`);
  };
  const list = await download(`${LIVE_FOLDER}/${RECORD_LISTS[kind]}`, "the stored runs")
    .catch(refuse);
  return unpackRecords(JSON.parse(await list.text()), (file) => {
    try {
      return JSON.parse(new TextDecoder().decode(downloadSync(siteUrl(`${LIVE_FOLDER}/${file}`))));
    } catch (error) {
      return refuse(error);
    }
  });
}

export const host: Host = {
  root: "/",
  // Only the page fetches a corpus, and only when the reader asks.
  setting: (name) => name === "PARTIAL_NER_OFFLINE" ? "1" : undefined,
  machine: () => ({ cpu: "unknown", os: navigator.userAgent, deno: "none" }),
  cores: () => 1, // Jobs share the cells' one thread.
  hasProcesses: false,
  exists: (path) => !!stat(path),
  stat,
  entriesOf,
  readFileSync: (path) => new Uint8Array(readSync(path)),
  readFile: async (path) => bytesOf(await read(path)),
  openFile: async (path) => opened(await read(path)),
  writeFile: (path, bytes) =>
    Promise.resolve(store(path, new Blob([bytes as Uint8Array<ArrayBuffer>]))),
  probe() {},
  remove: (path) => store(path, undefined),
  // One thread has these files to itself.
  tryLock: () => ({ exclusive: true, [Symbol.dispose]() {} }),
  corpusAdvice({ path, url }) {
    const step = path.startsWith("JNLPBA/")
      ? 'press "Get JNLPBA"'
      : `add the file that is at ${url}`;
    return `Under "Data and files", at the top of the page, ${step}`;
  },
  packedRecords: (out, kind) =>
    resolve(out) === "/outputs/reference" ? referenceRecords(kind) : undefined,
  inNotebook: () => true,
  display,
  redrawsFigures: true,
  inspect,
};
