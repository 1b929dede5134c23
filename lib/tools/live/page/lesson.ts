/** A notebook's page, made live: its tools, and what each of them does. */
import { formatNotebook, type Notebook, STUDENT_LIMITS } from "../../notebooks/notebook.ts";
import { passedIn } from "../attempts.ts";
import { History, type HistoryEntry } from "../history.ts";
import { changesIn } from "../load.ts";
import { cellsFileOf, fetchJson } from "../protocol.ts";
import { SavedLesson } from "../saved_lesson.ts";
import { exercisesOf, isChanged, parseWork } from "../work.ts";
import type { CellActions } from "./cell.ts";
import { Cells } from "./cells.ts";
import { completions } from "./completion.ts";
import { button, chooser, element, offerDownload } from "./dom.ts";
import { Files } from "./files.ts";
import { HistoryPanel } from "./history_panel.ts";
import { Session } from "./session.ts";
import { BrowserStore, lessonAt, requestPersistentStorage, WorkStore } from "./storage.ts";

const CANNOT_SAVE =
  "This browser cannot save your work: its storage is refused or full. Download the notebook before you leave.";
const HINT = "Edit any cell. Shift-Enter runs it, and Ctrl-Space completes a name. " +
  "Your work is saved in this browser only, and Safari may delete it after a week without a visit, " +
  "so download the notebook to keep it.";

const confirmLoss = (action: string) =>
  confirm(
    `This browser's storage is refused or full, so “${action}” can be undone only until you leave the page. Go on?`,
  );

class LessonPage {
  readonly files: Files;
  readonly #store: WorkStore;
  readonly #saved: SavedLesson;
  readonly #history: HistoryPanel;
  readonly #cells: Cells;
  readonly #session: Session;
  readonly #status = element("span", { role: "status" }, "Ready");
  readonly #stop = button("Stop", () => this.#session.stop(), { disabled: "" });
  readonly #runAll = button("Run all", () => this.#session.runAll(), { class: "live-main" });
  readonly #score = element("span", { class: "live-score" });
  readonly #warning = element("span", { class: "problem", role: "alert" });

  /** `name` is as `lessonAt` gives it. */
  constructor(readonly name: string, readonly lesson: Notebook) {
    const entries = new BrowserStore<HistoryEntry>("history");
    const history = new History(entries, confirmLoss);
    this.#store = new WorkStore(name);
    this.#saved = new SavedLesson(name, lesson, this.#store, history);
    this.#history = new HistoryPanel(history, name, lesson, (entry) => this.#undo(entry));
    this.files = new Files(history, (entry) => this.#history.announce(entry));
    this.#session = new Session(`/${name}/..`, this.files, {
      cells: () => this.#cells.live,
      status: (text, busy) => {
        this.#status.textContent = text;
        if (!busy && document.activeElement === this.#stop) {
          this.#runAll.focus({ preventScroll: true });
        }
        this.#stop.disabled = !busy;
      },
      checked: (attempts) => this.#saved.record(attempts),
    });
    this.#cells = new Cells(lesson, this.#cellActions());
    this.#store.onChange = () => this.#show();
    entries.onChange = () => this.#history.refresh();
    addEventListener("beforeunload", (event) => {
      if (!this.#store.isPersistent && this.#saved.read().cells.some(isChanged)) {
        event.preventDefault();
      }
    });
    this.#show();
    this.#history.refresh();
  }

  #cellActions(): CellActions {
    return {
      complete: completions(
        this.#session.runner,
        () => this.#cells.live.map(({ dependencies }) => dependencies),
      ),
      edited: ({ id, editor }) => {
        this.#saved.type(id, editor.source);
        requestPersistentStorage();
      },
      run: (cell, advance) => {
        if (cell.code) this.#session.run(cell);
        // The page follows the cell that runs, whose output comes next, and not the cursor.
        const { top, bottom } = cell.editor.view.dom.getBoundingClientRect();
        if (bottom < 0 || top > 0.75 * innerHeight) cell.reveal("start");
        if (advance) this.#cells.live[this.#cells.live.indexOf(cell) + 1]?.editor.view.focus();
      },
      addAfter: ({ id }) => {
        const added = this.#cells.get(this.#saved.addAfter(id));
        added?.editor.view.focus();
        added?.reveal("nearest");
      },
      reset: async (cell) => {
        cell.editor.view.focus(); // The button is about to go.
        this.#history.announce(await this.#saved.resetCell(cell.id));
      },
      remove: async (cell) => {
        const { live } = this.#cells;
        (live[live.indexOf(cell) - 1] ?? live[1]).editor.view.focus();
        this.#history.announce(await this.#saved.remove(cell.id));
      },
    };
  }

  tools(): HTMLElement[] {
    const row = element(
      "div",
      { class: "live-row" },
      button("Download notebook", () => this.#download()),
      ...chooser("Load notebook", { accept: ".ipynb" }, ([file]) => file && this.load(file)),
      button("Reset lesson", () => this.#reset()),
      this.#score,
    );
    const { panel, notice } = this.#history;
    const hint = element("p", {}, HINT);
    return [
      element("div", { class: "live-bar" }, this.#runAll, this.#stop, this.#status, this.#warning),
      element("div", { class: "live-tools" }, row, hint, this.files.panel, panel, notice),
    ];
  }

  /** Brings the page up to date with the saved work, whichever tab changed it. */
  #show(): void {
    const text = this.#store.read();
    if (!parseWork(text)) this.#setAside(text!);
    const { cells, attempts } = this.#saved.read();
    this.#cells.show(cells, attempts);
    const all = exercisesOf(this.lesson);
    const passed = passedIn(cells, attempts);
    const count = all.filter((exercise) => passed.includes(exercise)).length;
    this.#score.textContent = all.length ? `${count} of ${all.length} exercises passed` : "";
    const warning = this.#store.isPersistent ? "" : CANNOT_SAVE;
    if (warning !== this.#warning.textContent) this.#warning.textContent = warning;
  }

  /** Keeps saved work that cannot be read as a file, since the next keystroke will replace it. */
  async #setAside(text: string): Promise<void> {
    const name = `${this.#stem}-unreadable.json`;
    await this.files.add([new File([text], name)]);
    this.#history.say(
      `Cannot read your saved work. Its text is in ${name}, under “Data and files”.`,
    );
  }

  get #stem(): string {
    return this.name.split("/").at(-1)!;
  }

  /** Leaves no variable or output of the work that was on the page. */
  async #startAfresh(): Promise<void> {
    await this.#session.restart();
    for (const cell of this.#cells.live) cell.forget();
    this.#status.textContent = "Ready";
  }

  async #reset(): Promise<void> {
    this.#history.announce(await this.#saved.reset());
    await this.#startAfresh();
  }

  async load(file: File): Promise<void> {
    try {
      const { megabytes } = STUDENT_LIMITS;
      if (file.size > megabytes * 1e6) {
        throw new Error(`Cannot load ${file.name}: it is over ${megabytes} MB`);
      }
      const changes = changesIn(await file.text(), file.name, this.lesson);
      const entry = await this.#saved.load(file.name, changes);
      if (!entry) return this.#history.say(`Loading ${file.name} changed no cell.`);
      requestPersistentStorage();
      await this.#startAfresh();
      this.#history.say(`${entry.action}, and ran none. Run them only if you trust them.`, entry);
    } catch (error) {
      this.#history.say(`${(error as Error).message}.`);
    }
  }

  /** If a single cell comes back, the page goes to it. */
  async #undo(entry: HistoryEntry): Promise<HistoryEntry | undefined> {
    if ("files" in entry) return await this.files.undo(entry);
    const before = new Map(this.#cells.live.map((cell) => [cell, cell.editor.source]));
    const next = await this.#saved.undo(entry);
    const back = this.#cells.live.filter((cell) => before.get(cell) !== cell.editor.source);
    if (back.length === 1) {
      back[0].reveal("center");
      back[0].editor.view.focus();
    }
    return next;
  }

  #download(): void {
    const json = formatNotebook(this.#cells.notebook());
    offerDownload(`${this.#stem}.ipynb`, new Blob([json], { type: "application/x-ipynb+json" }));
  }
}

export async function openLesson(): Promise<void> {
  const name = lessonAt(location.href);
  const page = new LessonPage(name, await fetchJson<Notebook>(cellsFileOf(name)));
  const tools = page.tools();
  await page.files.show();
  document.querySelector("main")!.prepend(...tools);

  // These listeners capture, so that no editor inserts a dropped file as text.
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const dropped = [...event.dataTransfer!.files];
    const notebook = dropped.find(({ name }) => /\.ipynb$/i.test(name));
    const others = dropped.filter((file) => file !== notebook);
    tools[1].scrollIntoView({ block: "nearest" });
    if (notebook) await page.load(notebook);
    if (others.length) await page.files.add(others);
  }, true);
}
