/**
 * The browser's storage. Work goes in local storage, which takes each keystroke at once, and files
 * and the history in IndexedDB. What the browser refuses is held until the page is left.
 */
import { createStore, del, entries, set } from "idb-keyval";
import type { KeyValueStore } from "../history.ts";
import { siteUrl } from "../protocol.ts";
import type { TextStore } from "../saved_lesson.ts";

/** Two courses on one host, as forks on GitHub Pages are, keep their work apart. */
const STORAGE_NAME = `partial-ner:${new URL(siteUrl("")).pathname}`;

/** A page's path from the site's root, less its ending, such as `notebooks/02-the-crf`. */
export function lessonAt(url: string): string {
  return decodeURIComponent(new URL(url).pathname.slice(new URL(siteUrl("")).pathname.length))
    .replace(/\.html$/, "");
}

/** A page that Back restores has heard nothing from other tabs since it was left. */
function onRestore(listener: () => void): void {
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

/** One lesson's work. */
export class WorkStore implements TextStore {
  /** Hears of each write, by this tab or another. */
  onChange = (): void => {};
  /** False once the browser has refused a read or the last write. */
  isPersistent = true;
  #unsaved?: string;
  readonly #key: string;

  constructor(lesson: string) {
    this.#key = STORAGE_NAME + lesson;
    addEventListener("storage", ({ key }) => key === this.#key && this.onChange());
    onRestore(() => this.onChange());
  }

  read(): string | null {
    try {
      return this.#unsaved ?? localStorage.getItem(this.#key);
    } catch {
      this.isPersistent = false;
      return null;
    }
  }

  write(text: string): boolean {
    try {
      localStorage.setItem(this.#key, text);
      this.#unsaved = undefined;
    } catch {
      this.#unsaved = text;
    }
    this.isPersistent = this.#unsaved === undefined;
    this.onChange();
    return this.isPersistent;
  }
}

export class BrowserStore<Value> implements KeyValueStore<Value> {
  /** Hears of each write, by this tab or another. */
  onChange = (): void => {};
  readonly #unsaved = new Map<string, Value | undefined>();
  readonly #store;
  readonly #otherTabs;

  /** Each table has a database of its own, and that of the files bears the site's name alone. */
  constructor(name: "files" | "history") {
    const database = name === "files" ? STORAGE_NAME : STORAGE_NAME + name;
    this.#store = createStore(database, name);
    this.#otherTabs = new BroadcastChannel(database);
    this.#otherTabs.onmessage = () => this.onChange();
    onRestore(() => this.onChange());
  }

  async entries(): Promise<[string, Value][]> {
    let stored: [string, Value][] = [];
    try {
      stored = await entries(this.#store);
    } catch { /* `set` says so, once there is something to lose. */ }
    const all = new Map([...stored, ...this.#unsaved]);
    return [...all].filter((entry): entry is [string, Value] => entry[1] !== undefined);
  }

  async set(key: string, value: Value | undefined): Promise<void> {
    try {
      await (value === undefined ? del(key, this.#store) : set(key, value, this.#store));
      this.#unsaved.delete(key);
      this.#otherTabs.postMessage(key);
    } catch (error) {
      this.#unsaved.set(key, value);
      throw error;
    } finally {
      this.onChange();
    }
  }
}

let asked = false;

/** Asks the browser not to delete the site's storage by itself. Firefox puts it to the reader. */
export function requestPersistentStorage(): void {
  if (!asked) navigator.storage?.persist().catch(() => {}); // Plain HTTP has no `storage`.
  asked = true;
}
