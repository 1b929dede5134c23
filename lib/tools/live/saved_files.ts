/** The reader's files, which every lesson of a site shares, and everything that changes them. */
import type { History, HistoryEntry, KeyValueStore, ReplacedFiles } from "./history.ts";
import type { FileChange } from "./protocol.ts";
import { serialQueue } from "../../base/queue.ts";

async function areSame(old: Blob, now: Blob | undefined): Promise<boolean> {
  if (old.size !== now?.size) return false;
  const a = new Uint8Array(await old.arrayBuffer());
  const b = new Uint8Array(await now.arrayBuffer());
  return a.every((byte, i) => byte === b[i]);
}

export class SavedFiles {
  /** One change at a time, so that each finds what the last one left. */
  readonly #inTurn = serialQueue();

  /** `table` is keyed by the paths that a worker knows the files by. */
  constructor(readonly table: KeyValueStore<Blob>, readonly history: History) {}

  /** Every file, once the changes that were asked for have been made. */
  all(): Promise<Map<string, Blob>> {
    return this.#inTurn(async () => new Map(await this.table.entries()));
  }

  async #write(changes: FileChange[]): Promise<void> {
    await Promise.all(changes.map(([path, contents]) => this.table.set(path, contents)));
  }

  /** Writes files whose old contents are of no use, such as the checkpoint of an epoch ago. */
  write(changes: FileChange[]): Promise<void> {
    return this.#inTurn(() => this.#write(changes));
  }

  /**
   * Writes or removes files, once the history has those that would be lost. Gives their entry if
   * there are any, or false if no change was made. Rejects if the files will not outlast the page.
   */
  replace(action: string, changes: FileChange[]): Promise<HistoryEntry | undefined | false> {
    return this.#inTurn(async () => {
      const stored = new Map(await this.table.entries());
      const files: FileChange[] = [];
      for (const [path, contents] of changes) {
        const old = stored.get(path);
        if (old && !await areSame(old, contents)) files.push([path, old]);
      }
      const entry = files.length ? await this.history.keep(action, { files }) : undefined;
      if (files.length && !entry) return false;
      await this.#write(changes);
      return entry;
    });
  }

  /** Gives the entry of what undoing has itself replaced, if anything. */
  async undo(entry: HistoryEntry<ReplacedFiles>): Promise<HistoryEntry | undefined> {
    const next = await this.replace(`Undid “${entry.action}”`, entry.files);
    if (next === false) return;
    await this.history.delete(entry);
    return next;
  }
}
