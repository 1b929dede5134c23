/// <reference lib="dom" />
/**
 * The files that a worker sees. The project's are fetched from the site when they are first read.
 * The reader's own, and whatever cells write, are blobs that the page keeps.
 */
import { resolve } from "node:path";
import type { Host } from "../../../base/host.ts";
import { SHIPPED } from "../built.ts";
import { fetchOk, siteUrl, tellPage } from "../protocol.ts";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

let own = new Map<string, Blob>();
const fetched = new Map<string, Blob>();

const allPaths = () => [...SHIPPED, ...own.keys()];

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

/** Each cell starts from the files that the page has then. */
export function setOwnFiles(files: Map<string, Blob>): void {
  own = files;
}

/** Writes a file, or with no contents removes it. */
export function store(path: string, contents: Blob | undefined): void {
  if (contents) own.set(resolve(path), contents);
  else own.delete(resolve(path));
  tellPage("wrote", resolve(path), contents);
}

const failure = (cause: string) =>
  new Error(`the site did not send it (${cause}). Check the connection, and run the cell again`);

/** A file of the site, by its path from the root. `title` is what the page says is loading. */
export async function download(path: string, title = path): Promise<Blob> {
  tellPage("loading", title);
  try {
    return await (await fetchOk(siteUrl(path))).blob();
  } catch (error) {
    throw failure((error as Error).message);
  } finally {
    tellPage("loading");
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

/** The site is asked only for what it has, so the names of the reader's files never reach it. */
function pathOnSite(path: string): string {
  if (SHIPPED.includes(resolve(path))) return resolve(path).slice(1);
  throw Object.assign(new Error(`no such file: ${path}`), { name: "NotFound" });
}

export async function read(path: string): Promise<Blob> {
  const found = own.get(resolve(path));
  if (found) return found;
  const onSite = pathOnSite(path);
  if (!fetched.has(onSite)) fetched.set(onSite, await download(onSite));
  return fetched.get(onSite)!;
}

export function readSync(path: string): ArrayBuffer {
  const found = own.get(resolve(path));
  if (found) return new FileReaderSync().readAsArrayBuffer(found);
  return downloadSync(siteUrl(pathOnSite(path)));
}
