/** What the readers tell the user: the layouts that they chose, and what they left out or repaired. */
import { quoted } from "../base/text.ts";

export const STANDARD_INPUT_NAME = "standard input";

export interface ReadListeners {
  /** Told what was left out, repaired or looks wrong. Default: `console.warn`. */
  onWarning?(message: string): void;
  /** Told which layout was chosen, if not the plain one. */
  onNote?(message: string): void;
}

/** Collects the readers' remarks, so that a thousand files or records say each thing once. */
export class Notes {
  readonly #choices = new Map<string, { source: string; told: boolean }>();
  readonly #counts = new Map<string, { count: number; first: string }>();
  readonly #warnings = new Set<string>();
  /** How the tags were spelt, if not with a prefix and a type. */
  spelling?: "io" | "untyped";

  constructor(readonly listeners: ReadListeners = {}) {}

  /** `choice` follows the file's name, as in "is read as PubTator". */
  choose(source: string, choice: string): void {
    if (!this.#choices.has(choice)) this.#choices.set(choice, { source, told: false });
  }

  /**
   * Counts something that was left out or repaired. The warning names the first place where it
   * happened.
   */
  count(what: string, source: string, line?: number, { example = "", times = 1 } = {}): void {
    if (times === 0) return;
    const place = line === undefined
      ? `is ${source}`
      : `on line ${line}${source === STANDARD_INPUT_NAME ? "" : ` of ${source}`}`;
    const first = `${example ? `such as ${quoted(example)}` : "the first"} ${place}`;
    if (!this.#counts.has(what)) this.#counts.set(what, { count: 0, first });
    this.#counts.get(what)!.count += times;
  }

  get hasWarnings(): boolean {
    return this.#counts.size > 0;
  }

  warn(message: string): void {
    this.#warnings.add(message);
  }

  /** Tells the choices that have not yet been told. */
  tellChoices(): void {
    for (const [choice, made] of this.#choices) {
      if (!made.told) this.listeners.onNote?.(`${made.source} ${choice}`);
      made.told = true;
    }
  }

  /** Call it once all is read. */
  tellAll(): void {
    const { onWarning = console.warn } = this.listeners;
    this.tellChoices();
    for (const [what, { count, first }] of this.#counts) onWarning(`${what}: ${count}, ${first}`);
    for (const message of this.#warnings) onWarning(message);
  }
}
