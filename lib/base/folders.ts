/**
 * The rule for every folder that a command writes: it appears whole or not at all, and never over
 * somebody's files. So the folder must be new or empty, or else an earlier output of the same kind.
 * Such an output is known by a list, inside it, of its files and their hashes.
 */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { z } from "zod";
import { cannotWrite, checkWritable, identityOf } from "./destination.ts";
import { draftOf, inheritAccess, renameWhenFree } from "./drafts.ts";
import { attempt } from "./files.ts";
import { sha256 } from "./hash.ts";
import { host } from "./host.ts";
import { waitForLock } from "./lock.ts";
import { beforeStopping, stopIfOrphaned } from "./stop.ts";

export interface FolderOptions {
  /**
   * What the folder holds, such as "the site", if a later run may replace it. Leave it out for a
   * folder that people go on to work in.
   */
  readonly kind?: string;
  readonly inputs?: readonly string[];
}

const LIST_FILE = ".partial-ner.json";

const FORMAT = "partial-ner/folder";
const FileList = z.object({
  format: z.literal(FORMAT),
  version: z.literal(1),
  kind: z.string(),
  /** By path inside the folder, with `/` on every system: the SHA-256 of the file as written. */
  files: z.record(z.string(), z.string()),
});

/**
 * The staging folder's name, when it has to lie inside the output folder. See `mustStayInPlace`.
 */
const INNER_STAGING = ".partial-ner.unsaved";

/** What a file browser leaves in any folder that it shows. */
const isClutter = (name: string) => /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i.test(name);

const topOf = (file: string) => file.split("/")[0];
const hashOf = (path: string) => sha256(readFileSync(path));

function entriesOf(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((name) => name !== INNER_STAGING && !isClutter(name)).sort();
}

/** Every file and link under some entries of a folder, by its path inside that folder. */
function filesUnder(folder: string, isWanted: (entry: string) => boolean, inside = ""): string[] {
  return readdirSync(join(folder, inside), { withFileTypes: true }).flatMap((entry) => {
    const file = inside + entry.name;
    if (isClutter(entry.name) || !isWanted(topOf(file))) return [];
    return entry.isDirectory() ? filesUnder(folder, isWanted, `${file}/`) : file;
  });
}

function readList(folder: string): z.infer<typeof FileList> | undefined {
  try {
    return FileList.parse(JSON.parse(readFileSync(join(folder, LIST_FILE), "utf8")));
  } catch {
    return undefined;
  }
}

function writeList(folder: string, kind: string, isOurs = (_file: string) => true): void {
  const files = filesUnder(folder, () => true).filter(isOurs).sort()
    .map((file) => [file, hashOf(join(folder, file))]);
  const list = { format: FORMAT, version: 1, kind, files: Object.fromEntries(files) };
  writeFileSync(join(folder, LIST_FILE), `${JSON.stringify(list, null, 1)}\n`);
}

/**
 * Adds the list of files to an output that an earlier release wrote without one. `isOurs` picks its
 * files.
 */
export async function adoptFolder(out: string, kind: string, isOurs: (file: string) => boolean) {
  if (existsSync(join(out, LIST_FILE))) return;
  await attempt("write", out, () => writeList(out, kind, isOurs));
}

/**
 * The entries of `target` that an earlier run wrote, and that may go. Entries that somebody has put
 * beside them, such as `.git` or `CNAME`, stay. Anything else in the folder is a reason to refuse.
 */
function replaceableEntries(target: string, out: string, options: FolderOptions) {
  if (host.stat(target)?.isFolder === false) {
    throw cannotWrite(out, "it is a file, not a folder");
  }
  const entries = entriesOf(target);
  const list = readList(target);
  if (entries.length === 0) return [];
  if (!list || list.kind !== options.kind) {
    const held = list?.kind ?? entries[0];
    throw cannotWrite(out, `it is not empty, as it holds ${held}; name a new or empty folder`);
  }
  const ours = new Set(Object.keys(list.files).map(topOf));
  const inputs = new Set(options.inputs?.map(identityOf));
  for (const file of filesUnder(target, (entry) => ours.has(entry))) {
    const path = join(target, file);
    const listed = Object.hasOwn(list.files, file);
    if (listed && inputs.has(identityOf(path))) {
      throw cannotWrite(out, `${file} is one of the inputs`);
    }
    if (listed && list.files[file] === hashOf(path)) continue;
    const cause = `${file} was ${listed ? "changed" : "added"} after ${list.kind} was written`;
    throw cannotWrite(out, `${cause}; move it away, or name another folder`);
  }
  return entries.filter((entry) => ours.has(entry) || entry === LIST_FILE);
}

/** The absolute path that `out` stands for, behind any links. */
function targetOf(out: string): string {
  const path = existsSync(out) ? out : resolve(out);
  return existsSync(path) ? realpathSync(path) : path;
}

/**
 * Whether the folder cannot be replaced by a rename: it is the current directory or a mount point,
 * or its parent is read-only.
 */
function mustStayInPlace(target: string): boolean {
  if (!existsSync(target)) return false;
  if (relative(target, realpathSync(".")) === "") return true;
  if (statSync(target).dev !== statSync(dirname(target)).dev) return true;
  try {
    checkWritable(target);
    return false;
  } catch {
    return true;
  }
}

/** Refuses a folder that the rule forbids or the system would not allow. Call it before the work. */
export async function checkFolder(out: string, options: FolderOptions = {}): Promise<void> {
  if (out === "") throw cannotWrite(out, "expected the name of a folder");
  await attempt("write", out, () => {
    const target = targetOf(out);
    replaceableEntries(target, out, options);
    checkWritable(existsSync(target) ? join(target, "file") : target, out);
  });
}

/**
 * Refuses a folder for runs if their tables could replace somebody's files. Such a folder grows over
 * many commands, so it is never written whole. It is ours once it has records or checkpoints.
 */
export function checkRunsFolder(out: string): void {
  const entries = host.stat(out)?.isFolder ? entriesOf(out) : [];
  if (entries.some((entry) => ["records", "checkpoints", "slurm"].includes(entry))) return;
  const table = entries.find((entry) => /\.(csv|md|tex|svg)$/i.test(entry));
  if (table) throw cannotWrite(out, `it holds ${table} and no runs; name a new or empty folder`);
}

/**
 * `fill` writes into a hidden draft, which then takes the place of `out` in one step. A folder that
 * must stay where it is gets the draft's entries instead, in a step that only SIGKILL can cut short.
 */
export async function writeFolder<T>(
  out: string,
  options: FolderOptions,
  fill: (draft: string) => Promise<T>,
): Promise<T> {
  const step = <R>(work: () => R) => attempt("write", out, work);
  await checkFolder(out, options);
  const target = targetOf(out);
  const staysInPlace = mustStayInPlace(target);
  // The staging folder holds the draft, a lock and the old folder. The `.d` keeps it apart from the
  // draft of a file of the same name.
  const staging = staysInPlace ? join(target, INNER_STAGING) : `${draftOf(target)}.d`;
  const draft = join(staging, "new");
  const old = join(staging, "old");

  using stack = new DisposableStack();
  const lock = await step(() => waitForLock(join(staging, "lock")));
  stack.defer(() => removeIfEmpty(staging));
  stack.use(lock);
  stack.defer(() => [draft, old].forEach(host.remove));
  stack.use(beforeStopping(() => stack.dispose()));
  await step(async () => {
    [draft, old].forEach(host.remove); // A killed run may have left them.
    mkdirSync(draft);
    if (existsSync(target)) await inheritAccess(draft, Deno.statSync(target));
  });

  const result = await fill(draft);

  await step(async () => {
    if (options.kind !== undefined) writeList(draft, options.kind);
    // Check again, since somebody may have saved a file there in the meantime.
    const replaced = replaceableEntries(target, out, options);
    const kept = entriesOf(target).filter((entry) => !replaced.includes(entry));
    const clash = kept.find((entry) => existsSync(join(draft, entry)));
    if (clash) {
      throw cannotWrite(out, `${clash} is in the way; move it away, or name another folder`);
    }
    stopIfOrphaned();
    if (staysInPlace || kept.length > 0) {
      mkdirSync(old);
      for (const entry of replaced) renameSync(join(target, entry), join(old, entry));
      for (const entry of entriesOf(draft)) renameSync(join(draft, entry), join(target, entry));
    } else if (existsSync(target)) {
      renameSync(target, old);
      renameSync(draft, target);
    } else await renameWhenFree(draft, target);
  });
  return result;
}

/** The next writer may already have its lock in the folder. */
function removeIfEmpty(folder: string): void {
  try {
    Deno.removeSync(folder);
  } catch { /* It is that writer's to remove. */ }
}
