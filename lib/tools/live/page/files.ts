/** "Data and files": JNLPBA, the reader's own files, and what cells have written. */
import type { CorpusFile } from "../../../datasets/manifest.ts";
import type { History, HistoryEntry, ReplacedFiles } from "../history.ts";
import { JNLPBA, JNLPBA_FILES, OFFERED_FILES } from "../jnlpba.ts";
import { CORPUS_CACHE, type FileChange, WORKING_FOLDER } from "../protocol.ts";
import { SavedFiles } from "../saved_files.ts";
import { button, chooser, element, offerDownload } from "./dom.ts";
import { BrowserStore, requestPersistentStorage } from "./storage.ts";
import { contentsOf, fetchVerified, recognise } from "./file_sources.ts";

const cachePath = ({ path }: CorpusFile) => `${CORPUS_CACHE}/${path}`;
const sizeOf = (bytes: number) =>
  bytes < 1e5 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** What a cell calls the file. */
const nameOf = (path: string) =>
  path.startsWith(`${WORKING_FOLDER}/`) ? path.slice(WORKING_FOLDER.length + 1) : `..${path}`;

export function describeFile(path: string, contents: Blob): (Node | string)[] {
  return [element("code", {}, nameOf(path)), ` ${sizeOf(contents.size)}`];
}

/** Those of some files of the manifest that are not among the reader's. */
const lacking = (files: readonly CorpusFile[], all: Map<string, Blob>) =>
  files.filter((file) => !all.has(cachePath(file)));

export class Files {
  readonly saved: SavedFiles;
  readonly panel: HTMLDetailsElement;
  readonly #summary = element("summary");
  readonly #list = element("ul");
  readonly #message = element("p", { "aria-live": "polite" });
  readonly #unsaved = element("p", { class: "problem", "aria-live": "polite" });
  readonly #get = button("Get JNLPBA", () => this.#getJnlpba());
  #fetching = false;

  /** `announce` hears of each action that replaced or removed a file. */
  constructor(history: History, readonly announce: (entry: HistoryEntry | undefined) => void) {
    const table = new BrowserStore<Blob>("files");
    table.onChange = () => this.show();
    this.saved = new SavedFiles(table, history);
    const size = sizeOf(OFFERED_FILES.reduce((sum, { bytes }) => sum + bytes, 0));
    const about =
      `Lessons run on a small generated corpus until you get JNLPBA (${size}), from this site or else ` +
      `from ${new URL(JNLPBA_FILES[0].url).host}. ${JNLPBA.credit}; ${JNLPBA.terms}. ` +
      "You can also drop its files on the page, or any of your own, which cells then read by name. They stay in this browser.";
    this.panel = element(
      "details",
      { class: "live-files" },
      this.#summary,
      element("p", {}, about),
      element(
        "div",
        { class: "live-row" },
        this.#get,
        ...chooser("Add files", { multiple: "" }, (files) => this.add(files)),
      ),
      this.#message,
      this.#unsaved,
      this.#list,
    );
  }

  #warnUnsaved = (): undefined => {
    this.#unsaved.textContent =
      "This browser cannot save these files, so they last only until you leave the page.";
  };

  /** Gives false if the reader called it off. */
  async #replace(action: string, changes: FileChange[]): Promise<boolean> {
    const entry = await this.saved.replace(action, changes).catch(this.#warnUnsaved);
    this.announce(entry || undefined);
    return entry !== false;
  }

  /**
   * Stores what a cell has written. The history gets each file as it was before the cell ran, and
   * not every checkpoint on the way: `written` has the paths that this run has already changed.
   */
  keepWritten([path, contents]: FileChange, written: Set<string>): void {
    const action = `A cell ${contents ? "replaced" : "removed"} ${nameOf(path)}`;
    if (written.has(path)) this.saved.write([[path, contents]]).catch(this.#warnUnsaved);
    else this.#replace(action, [[path, contents]]);
    written.add(path);
  }

  undo(entry: HistoryEntry<ReplacedFiles>): Promise<HistoryEntry | undefined> {
    this.#message.textContent = "";
    return this.saved.undo(entry).catch(this.#warnUnsaved);
  }

  #say(text: string): void {
    this.panel.open = true;
    this.#message.textContent = text;
  }

  async #readiness(): Promise<string> {
    const paths = lacking(JNLPBA_FILES, await this.saved.all()).map(({ path }) => path);
    return paths.length
      ? `It still needs ${paths.join(" and ")}.`
      : "JNLPBA is here, and its hashes match. Run the lesson again to use it.";
  }

  async #getJnlpba(): Promise<void> {
    if (this.#fetching) return;
    this.#fetching = true;
    requestPersistentStorage();
    try {
      for (const file of lacking(OFFERED_FILES, await this.saved.all())) {
        this.#say(`Fetching ${file.path} (${sizeOf(file.bytes)})…`);
        await this.#replace(`Fetched ${file.path}`, [[cachePath(file), await fetchVerified(file)]]);
      }
      this.#say(await this.#readiness());
    } catch (error) {
      this.#say((error as Error).message);
    } finally {
      this.#fetching = false;
    }
  }

  /** A file of the manifest is known by its hash, whatever its name, and goes to the cache too. */
  async add(files: readonly File[]): Promise<void> {
    requestPersistentStorage();
    const said: string[] = [];
    let isJnlpba = false;
    for (const file of files) {
      try {
        const [name, contents] = await contentsOf(file);
        const known = await recognise(contents);
        const paths = [`${WORKING_FOLDER}/${name}`, ...known.map(cachePath)];
        const verb = (await this.saved.all()).has(paths[0]) ? "Replaced" : "Added";
        if (!await this.#replace(`Replaced ${name}`, paths.map((path) => [path, contents]))) {
          continue;
        }
        const namesake = JNLPBA_FILES.some(({ path }) => path.endsWith(`/${name}`));
        let which = "";
        if (known.length) which = `, which is ${known[0].path}`;
        else if (namesake) which = ", which by its hash is not JNLPBA's";
        said.push(`${verb} ${name}${which}.`);
        isJnlpba ||= known.some((one) => JNLPBA_FILES.includes(one));
      } catch (error) {
        said.push(`Cannot add ${file.name}: ${(error as Error).message.replace(/\.?$/, ".")}`);
      }
    }
    if (isJnlpba) said.push(await this.#readiness());
    this.#say(said.join(" "));
  }

  async show(): Promise<void> {
    const all = await this.saved.all();
    const corpus = lacking(JNLPBA_FILES, all).length ? "toy corpus" : "JNLPBA";
    this.#summary.textContent = `Data and files: ${corpus}`;
    this.#list.replaceChildren(
      ...[...all].sort(([a], [b]) => a < b ? -1 : 1).map(([path, blob]) => {
        const name = nameOf(path);
        const remove = () => {
          this.#summary.focus({ preventScroll: true });
          this.#say("");
          this.#replace(`Removed ${name}`, [[path, undefined]]);
        };
        return element(
          "li",
          { class: "live-row" },
          element("span", {}, ...describeFile(path, blob)),
          button("Save", () => offerDownload(path.split("/").at(-1)!, blob), {
            "aria-label": `Save ${name}`,
          }),
          button("Remove", remove, { "aria-label": `Remove ${name}` }),
        );
      }),
    );
  }
}
