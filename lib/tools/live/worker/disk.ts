/// <reference lib="dom" />
/**
 * The files that a worker sees. The project's are fetched from the site when they are first read.
 * The reader's own, and whatever cells write, are blobs that the page keeps.
 */
import { resolve } from "node:path";
import type { Host } from "../../../base/host.ts";
import { SHIPPED } from "../built.ts";
import { type FileChange, siteUrl } from "../protocol.ts";
import { postToPage } from "./port.ts";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

const own = new Map<string, Blob>();
const fetched = new Map<string, Blob>();

const missing = (path: string): Error =>
  Object.assign(new Error(`no such file: ${path}`), { name: "NotFound" });

const allPaths = () => [...Object.keys(SHIPPED), ...own.keys()];

export const entriesOf: Host["entriesOf"] = (folder) => {
  const start = resolve(folder).replace(/\/?$/, "/");
  const inside = allPaths().filter((path) => path.startsWith(start));
  const names = new Set(inside.map((path) => path.slice(start.length).split("/")[0]));
  return [...names].map((name) => ({ name, isDirectory: () => !inside.includes(start + name) }));
};

/** A folder exists for as long as some file is under it. */
export const stat: Host["stat"] = (path) => {
  const identity = resolve(path);
  const isFile = allPaths().includes(identity);
  if (isFile || entriesOf(path).length) return { isFile, isFolder: !isFile, identity };
};

export function applyChanges(changes: readonly FileChange[]): void {
  for (const [path, contents] of changes) {
    if (contents) own.set(path, contents);
    else own.delete(path);
  }
}

/** Writes a file, or with no contents removes it. */
export function store(path: string, contents: Blob | undefined): void {
  const changes: FileChange[] = [[resolve(path), contents]];
  applyChanges(changes);
  postToPage({ type: "files", changes });
}

const failure = (cause: string) =>
  new Error(`the site did not send it (${cause}). Check the connection, and run the cell again`);

/** A file of the site, by its path from the root. `title` is what the page says is loading. */
export async function download(path: string, title = path): Promise<Blob> {
  postToPage({ type: "loading", path: title });
  try {
    const response = await fetch(siteUrl(path));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.blob();
  } catch (error) {
    throw failure((error as Error).message);
  } finally {
    postToPage({ type: "loading" });
  }
}

/** The bytes at an address, for callers that cannot wait. Only a worker may block like this. */
export function downloadSync(url: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw failure("no answer");
  }
  if (request.status !== 200) throw failure(`HTTP ${request.status}`);
  return request.response;
}

/** Reads a file. The site is asked only for what it has, so the names of the reader's files never reach it. */
export async function read(path: string): Promise<Blob> {
  const whole = resolve(path);
  const found = own.get(whole) ?? fetched.get(whole);
  if (found) return found;
  if (!Object.hasOwn(SHIPPED, whole)) throw missing(path);
  const blob = await download(whole.slice(1));
  fetched.set(whole, blob);
  return blob;
}

export function readSync(path: string): ArrayBuffer {
  const whole = resolve(path);
  const found = own.get(whole);
  if (found) return new FileReaderSync().readAsArrayBuffer(found);
  if (!Object.hasOwn(SHIPPED, whole)) throw missing(path);
  return downloadSync(siteUrl(whole.slice(1)));
}
