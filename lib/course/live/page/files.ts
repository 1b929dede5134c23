/** "Data and files": JNLPBA, the reader's own files, and what cells have written. */
import { createStore, del, entries, set, type UseStore } from "idb-keyval";
import { sha256 } from "../../../base/hash.ts";
import { type CorpusFile, MANIFEST } from "../../../corpus/manifest.ts";
import { JNLPBA, JNLPBA_FILES, MIRROR_FOLDER, OFFERED_FILES } from "../jnlpba.ts";
import { CORPUS_CACHE, type FileChange, siteUrl, WORKING_FOLDER } from "../protocol.ts";
import { button, chooser, element, offerDownload } from "./dom.ts";
import { STORAGE_NAME } from "./storage.ts";

const MOST_MEGABYTES = 200;
/** How long one source has to send one file. */
const PATIENCE_MS = 180_000;

const cachePath = ({ path }: CorpusFile) => `${CORPUS_CACHE}/${path}`;
const sizeOf = (bytes: number) =>
  bytes < 1e5 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** The files of the manifest that have these very bytes. */
async function recognise(blob: Blob): Promise<CorpusFile[]> {
  const sized = MANIFEST.flatMap(({ files }) => files).filter(({ bytes }) => bytes === blob.size);
  const hash = sized.length && sha256(new Uint8Array(await blob.arrayBuffer()));
  return sized.filter((file) => file.sha256 === hash);
}

/** From the site's mirror or else the pinned URL. Neither is trusted until the hash matches. */
async function fetchVerified(file: CorpusFile): Promise<Blob> {
  const tried: string[] = [];
  for (const url of [siteUrl(`${MIRROR_FOLDER}/${file.path}`), file.url]) {
    try {
      const response = await fetch(url, {
        referrerPolicy: "no-referrer",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const blob = await response.blob();
      if ((await recognise(blob)).includes(file)) return blob;
      throw new Error("its SHA-256 is not the manifest's");
    } catch (error) {
      tried.push(`${new URL(url).host} (${(error as Error).message})`);
    }
  }
  throw new Error(
    `Cannot get ${file.path}: tried ${
      tried.join(" and ")
    }. Save ${file.url} yourself, and add it here.`,
  );
}

/** Refuses a file that is too large, before or after it is unpacked. */
async function contentsOf(file: File): Promise<[name: string, contents: Blob]> {
  const name = file.name.replace(/(?<=.)\.gz$/i, ""),
    tooLarge = new Error(`it is over ${MOST_MEGABYTES} MB`);
  if (file.size > MOST_MEGABYTES * 1e6) throw tooLarge;
  const reader =
    (name === file.name
      ? file.stream()
      : file.stream().pipeThrough(new DecompressionStream("gzip"))).getReader();
  // A copy, since a File becomes unreadable when the one on disk is changed.
  const pieces = [];
  for (let piece, size = 0; !(piece = await reader.read()).done;) {
    if ((size += piece.value.length) > MOST_MEGABYTES * 1e6) throw tooLarge;
    pieces.push(piece.value);
  }
  return [name, new Blob(pieces)];
}

export class Files {
  /** By the paths that a worker knows them by. Every lesson of the site has the same. */
  readonly all = new Map<string, Blob>();
  readonly panel: HTMLDetailsElement;
  /** Hears of what the reader adds and removes. */
  onChange = (_: FileChange[]): void => {};
  #store?: UseStore;
  readonly #summary = element("summary");
  readonly #list = element("ul");
  readonly #message = element("p", { "aria-live": "polite" });
  readonly #unsaved = element("p", { class: "problem", "aria-live": "polite" });
  readonly #get = button("Get JNLPBA", () => this.#getJnlpba());
  #fetching = false;

  constructor() {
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

  /** Reads what earlier visits left, if the browser lets us. */
  async open(): Promise<void> {
    try {
      this.#store = createStore(STORAGE_NAME, "files");
      for (const [path, blob] of await entries<string, Blob>(this.#store)) this.all.set(path, blob);
    } catch { /* `keep` says so, once there is something to lose. */ }
    this.#show();
  }

  /** Records changes, whoever made them. */
  async keep(changes: FileChange[]): Promise<void> {
    for (const [path, contents] of changes) {
      if (contents) this.all.set(path, contents);
      else this.all.delete(path);
    }
    this.#show();
    try {
      await Promise.all(
        changes.map(([path, blob]) => blob ? set(path, blob, this.#store) : del(path, this.#store)),
      );
    } catch {
      this.#unsaved.textContent =
        "This browser cannot save these files, so they last only until you leave the page.";
    }
  }

  #change(changes: FileChange[]): Promise<void> {
    this.onChange(changes);
    return this.keep(changes);
  }

  #say(text: string): void {
    this.panel.open = true;
    this.#message.textContent = text;
  }

  #lacking = (files = JNLPBA_FILES) => files.filter((file) => !this.all.has(cachePath(file)));

  #readiness(): string {
    const lacking = this.#lacking().map(({ path }) => path).join(" and ");
    return lacking
      ? `It still needs ${lacking}.`
      : "JNLPBA is here, and its hashes match. Run the lesson again to use it.";
  }

  async #getJnlpba(): Promise<void> {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      for (const file of this.#lacking(OFFERED_FILES)) {
        this.#say(`Fetching ${file.path} (${sizeOf(file.bytes)})…`);
        await this.#change([[cachePath(file), await fetchVerified(file)]]);
      }
      this.#say(this.#readiness());
    } catch (error) {
      this.#say((error as Error).message);
    } finally {
      this.#fetching = false;
    }
  }

  /** A file of the manifest is known by its hash, whatever its name, and goes to the cache too. */
  async add(files: readonly File[]): Promise<void> {
    const said: string[] = [];
    let isJnlpba = false;
    for (const file of files) {
      try {
        const [name, contents] = await contentsOf(file), known = await recognise(contents);
        const paths = [`${WORKING_FOLDER}/${name}`, ...known.map(cachePath)];
        await this.#change(paths.map((path) => [path, contents]));
        const namesake = JNLPBA_FILES.some(({ path }) => path.endsWith(`/${name}`));
        const which = known.length
          ? `, which is ${known[0].path}`
          : namesake
          ? ", which by its hash is not JNLPBA's"
          : "";
        said.push(`Added ${name}${which}.`);
        isJnlpba ||= known.some((one) => JNLPBA_FILES.includes(one));
      } catch (error) {
        said.push(`Cannot add ${file.name}: ${(error as Error).message.replace(/\.?$/, ".")}`);
      }
    }
    this.#say([...said, ...isJnlpba ? [this.#readiness()] : []].join(" "));
  }

  #show(): void {
    this.#summary.textContent = `Data and files: ${
      this.#lacking().length ? "toy corpus" : "JNLPBA"
    }`;
    this.#list.replaceChildren(
      ...[...this.all].sort(([a], [b]) => a < b ? -1 : 1).map(([path, blob]) => {
        const name = path.startsWith(`${WORKING_FOLDER}/`)
          ? path.slice(WORKING_FOLDER.length + 1)
          : `..${path}`;
        const remove =
          () => (this.#summary.focus(),
            this.#say(`Removed ${name}.`),
            this.#change([[path, undefined]]));
        return element(
          "li",
          { class: "live-row" },
          element("span", {}, element("code", {}, name), ` ${sizeOf(blob.size)}`),
          button("Save", () => offerDownload(path.split("/").at(-1)!, blob), {
            "aria-label": `Save ${name}`,
          }),
          button("Remove", remove, { "aria-label": `Remove ${name}` }),
        );
      }),
    );
  }
}
