/**
 * Whatever was replaced or removed, of a reader's cells or files. It is written here before the
 * change is made, and stays until the reader brings it back or deletes it.
 */
import type { FileChange } from "./protocol.ts";
import { type Changes, newId } from "./work.ts";

/** A table in the browser's storage, which every tab shares. Writing rejects if that fails. */
export interface KeyValueStore<Value> {
  entries(): Promise<[string, Value][]>;
  /** With no value, deletes the key. */
  set(key: string, value: Value | undefined): Promise<void>;
}

/** A lesson's cells on either side of an action. */
export interface ReplacedCells {
  lesson: string;
  before: Changes;
  after: Changes;
}

/** Files as they were before an action. */
export interface ReplacedFiles {
  files: FileChange[];
}

export type HistoryEntry<Replaced = ReplacedCells | ReplacedFiles> = Replaced & {
  version: 1;
  id: string;
  /** Milliseconds since 1970. */
  time: number;
  /** What was done, such as "Reset the lesson". */
  action: string;
};

export class History {
  /** `confirmLoss` asks whether an action may go ahead, although its entry could not be stored. */
  constructor(
    readonly table: KeyValueStore<HistoryEntry>,
    readonly confirmLoss: (action: string) => boolean,
  ) {}

  /** Gives the entry, or nothing if the action must not go ahead. */
  async keep<Replaced extends ReplacedCells | ReplacedFiles>(
    action: string,
    replaced: Replaced,
  ): Promise<HistoryEntry<Replaced> | undefined> {
    const entry: HistoryEntry<Replaced> = {
      ...replaced,
      version: 1,
      id: newId(),
      time: Date.now(),
      action,
    };
    try {
      await this.table.set(entry.id, entry);
    } catch {
      if (!this.confirmLoss(action)) return await this.delete(entry).then(() => undefined);
    }
    return entry;
  }

  /** Those of one lesson and of the files, newest first. */
  async list(lesson: string): Promise<HistoryEntry[]> {
    return (await this.table.entries()).map(([, entry]) => entry)
      .filter((entry) => "files" in entry || entry.lesson === lesson)
      .sort((a, b) => b.time - a.time);
  }

  async delete({ id }: HistoryEntry): Promise<void> {
    await this.table.set(id, undefined).catch(() => {}); // At worst the entry stays.
  }
}
