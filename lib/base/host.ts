/**
 * All that a lesson needs of the world outside JavaScript, files included. This is Deno's host. A
 * browser's bundle has `tools/live/worker/host.ts` in this file's place, so no caller asks which it
 * has. Only code that lessons never reach may use `Deno` or `node:fs`.
 */
import { createHash } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { replaceFile } from "./drafts.ts";
import { hashWith } from "./hash.ts";
import { type Lock, tryLock } from "./lock.ts";

hashWith((bytes) => createHash("sha256").update(bytes).digest());

export interface OpenFile extends Pick<Deno.FsFile, "read" | "seek" | "close"> {
  /** Closes the file when it ends. */
  readonly readable: AsyncIterable<Uint8Array>;
  stat(): Promise<{ isFile: boolean }>;
}

export const host = {
  /** The project's folder. */
  root: fileURLToPath(new URL("../..", import.meta.url)),
  /** An environment variable. */
  setting: (name: string): string | undefined => Deno.env.get(name),
  machine: (): { cpu: string; os: string; deno: string } => ({
    cpu: cpus()[0]?.model ?? "unknown",
    os: Deno.build.target,
    deno: Deno.version.deno,
  }),
  cores: (): number => availableParallelism(),
  /** Whether a job can have a process of its own. */
  hasProcesses: true,

  exists: (path: string): boolean => existsSync(path),
  /**
   * What is at a path, if anything. Its `identity` is the same whatever it is called: through a
   * symbolic or hard link, or in another case where names ignore case.
   */
  stat(path: string): { isFile: boolean; isFolder: boolean; identity: string } | undefined {
    if (!existsSync(path)) return;
    const info = statSync(path, { bigint: true });
    // Some network drives do not number their files.
    const identity = info.ino ? `${info.dev}:${info.ino}` : realpathSync(path);
    return { isFile: info.isFile(), isFolder: info.isDirectory(), identity };
  },
  /** What a folder holds. A link to a folder is not a directory here. */
  entriesOf: (folder: string): { name: string; isDirectory(): boolean }[] =>
    readdirSync(folder, { withFileTypes: true }),
  /** These three fail with an error that `isNotFound` knows, if there is no such file. */
  readFile: (path: string): Promise<Uint8Array> => Deno.readFile(path),
  readFileSync: (path: string): Uint8Array => readFileSync(path),
  openFile: (path: string): Promise<OpenFile> => Deno.open(path),
  /** The whole file or none of it, with any missing folders. */
  writeFile: replaceFile,
  /** Throws if the system would not let a file of this name be made. Leaves none. */
  probe(path: string): void {
    writeFileSync(path, "");
    rmSync(path);
  },
  /** Removes a file or a whole folder, if it is there. */
  remove: (path: string): void => rmSync(path, { force: true, recursive: true }),
  /** Undefined if someone else holds it. */
  tryLock: (path: string): Omit<Lock, "file"> | undefined => tryLock(path),

  /** What the reader can do about a file of the manifest that is not in the cache. */
  corpusAdvice: ({ path, url, cached }: { path: string; url: string; cached: string }): string =>
    `Save ${url} as ${cached}, or set PARTIAL_NER_MIRROR to a folder or URL that has ${path}`,
  /** The records of one kind in a folder of runs, if the host has them already checked. */
  packedRecords: (_out: string, _kind: string): Promise<unknown[]> | undefined => undefined,

  /** Whether the code runs in a cell, and so may call `display`. */
  inNotebook(): boolean {
    try {
      return Deno.jupyter !== undefined;
    } catch {
      return false; // Outside a kernel, Deno throws on the mere mention.
    }
  },
  /** Shows a value under the running cell. With `raw`, the value is its contents by media type. */
  async display(value: unknown, options?: Deno.jupyter.DisplayOptions): Promise<void> {
    await Deno.jupyter.display(value, options);
    // The message leaves only when the event loop turns, which a busy cell may never let it do.
    if (options?.display_id) await new Promise((resolve) => setTimeout(resolve));
  },
  /** Whether a Plotly figure follows updates to its display, and so needs no picture of itself. */
  redrawsFigures: false,
  inspect: (value: unknown, options: { depth?: number; breakLength?: number }): string =>
    Deno.inspect(value, options),
};

export type Host = typeof host;
