/** What a lesson's page and its worker say to each other, and where they find the site's files. */
import type { Attempt } from "./work.ts";

/** Where the scripts are, from the site's root. */
export const LIVE_FOLDER = "assets/live";

/** The address of a file of the site, under whatever path that is served. For bundled code only. */
export const siteUrl = (path: string): string => new URL(`../../${path}`, import.meta.url).href;

/** As `fetch`, but it rejects an answer such as 404. */
export async function fetchOk(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/** A JSON file of the site, by its path from the root. */
export const fetchJson = async <T>(path: string): Promise<T> =>
  (await fetchOk(siteUrl(path))).json();

/** A worker's working folder, where the reader's files go. It sees the project at `/`. */
export const WORKING_FOLDER = "/notebooks";
export const CORPUS_CACHE = "/data/cache";

/** A file's path and its new contents, or none if it is removed. */
export type FileChange = [path: string, contents: Blob | undefined];

export interface RunRequest {
  source: string;
  /** The number beside the cell. */
  count: number;
  /** All the reader's files, by path. */
  files: Map<string, Blob>;
}

export interface Suggestion {
  label: string;
  isFunction: boolean;
}

export type CheckResult = Omit<Attempt, "fingerprint">;

export interface CellResult {
  /** `line` is the last of this cell that had begun. */
  error?: { name: string; message: string; line?: number };
  /** The last verdict on each exercise that the cell checked. */
  verdicts?: CheckResult[];
  /** A script did not arrive. A worker never asks for it again, so this one must be replaced. */
  needsNewWorker?: boolean;
}

/** What a worker tells its page. The page's own requests are the calls of `worker/main.ts`. */
export interface WorkerEvents {
  /** One of the messages that a Jupyter kernel publishes. */
  output(kind: string, content: Record<string, unknown>): void;
  /** A file of the site is on its way, or with no path has come. */
  loading(path?: string): void;
  wrote(...change: FileChange): void;
}

/** The event arrives even while the worker stays busy, and before the reply to the call in hand. */
export function tellPage<Name extends keyof WorkerEvents>(
  event: Name,
  ...args: Parameters<WorkerEvents[Name]>
): void {
  postMessage({ event, args });
}

/** The file beside a notebook's page that has its cells, without their outputs. */
export const cellsFileOf = (page: string): string =>
  page.replace(/(\.html|\.ipynb)?$/, ".cells.json");

/** A signature and a doc comment, by the name that the library exports. */
export type Help = Record<string, [signature: string, comment: string]>;
