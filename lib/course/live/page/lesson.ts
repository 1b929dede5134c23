/** A notebook's page, made live: its tools, and what each of them does. */
import { formatNotebook, type Notebook } from "../../notebook.ts";
import { cellsFileOf, siteUrl } from "../protocol.ts";
import { exerciseOf, exercisesOf, fitWork, noWork, type Work, workOf } from "../work.ts";
import { Cells } from "./cells.ts";
import { completions } from "./completion.ts";
import { button, chooser, element, fetchJson, offerDownload } from "./dom.ts";
import { Files } from "./files.ts";
import { Session } from "./session.ts";
import { canSave, keyOf, lessonAt, loadWork, saveWork } from "./storage.ts";

const MOST_MEGABYTES = 50;
const CANNOT_SAVE =
  "This browser cannot save your work: its storage is refused or full. Download the notebook before you leave.";
const HINT = "Edit any cell. Shift-Enter runs it, and Ctrl-Space completes a name.";

class LessonPage {
  readonly #cells: Cells;
  readonly #session: Session;
  readonly #exercises: string[];
  #passed = new Set<string>();
  /** While work is being put on the page, its edits are not the reader's. */
  #applying = false;
  readonly #status = element("span", { role: "status" }, "Ready");
  readonly #stop = button("Stop", () => this.#session.stop(), { disabled: "" });
  readonly #runAll = button("Run all", () => this.#session.runAll(), { class: "live-main" });
  readonly #score = element("span", { class: "live-score" });
  readonly #warning = element("span", { class: "problem", role: "alert" });
  readonly #message = element("p", { "aria-live": "polite" }, HINT);

  /** `name` is as `lessonAt` gives it. */
  constructor(readonly name: string, readonly lesson: Notebook, readonly files: Files) {
    this.#exercises = exercisesOf(lesson);
    this.#session = new Session(`/${name}/..`, files.all, {
      cells: () => this.#cells.live,
      status: (text, busy) => {
        this.#status.textContent = text;
        if (!busy && document.activeElement === this.#stop) {
          this.#runAll.focus({ preventScroll: true });
        }
        this.#stop.disabled = !busy;
      },
      checked: (source, verdict) => {
        const exercise = exerciseOf(source);
        if (exercise) this.#passed[verdict === "passed" ? "add" : "delete"](exercise);
        this.#save();
      },
      wrote: (changes) => files.keep(changes),
    });
    files.onChange = (changes) => this.#session.runner.share(changes);
    this.#cells = new Cells(lesson, {
      complete: completions(
        this.#session.runner,
        () => this.#cells.live.flatMap(({ code, editor }) => code ? editor.source : []),
      ),
      edited: () => this.#save(),
      run: (cell, advance) => {
        if (cell.code) this.#session.run(cell);
        // The page follows the cell that runs, whose output comes next, and not the cursor.
        const { top, bottom } = cell.editor.view.dom.getBoundingClientRect();
        if (bottom < 0 || top > 0.75 * innerHeight) cell.reveal("start");
        if (advance) this.#cells.live[this.#cells.live.indexOf(cell) + 1]?.editor.view.focus();
      },
      addAfter: (cell) => {
        const added = this.#cells.addAfter(cell);
        added.editor.view.focus();
        added.reveal("nearest");
        this.#save();
      },
      remove: (cell) => {
        const before = this.#work(), { live } = this.#cells;
        (live[live.indexOf(cell) - 1] ?? live[1]).editor.view.focus();
        this.#cells.remove(cell);
        this.#save();
        this.#offerUndo("The cell is removed.", before);
      },
    });
    this.#apply(loadWork(name));
    if (!canSave()) this.#warning.textContent = CANNOT_SAVE;
    // Another tab has the same lesson.
    addEventListener("storage", ({ key }) => key === keyOf(name) && this.#apply(loadWork(name)));
  }

  tools(): HTMLElement[] {
    const row = element(
      "div",
      { class: "live-row" },
      button("Download notebook", () => this.#download()),
      ...chooser("Load notebook", { accept: ".ipynb" }, ([file]) => file && this.load(file)),
      button("Reset lesson", () => this.#replace(noWork(), "The lesson is back to its original.")),
      this.#score,
    );
    return [
      element("div", { class: "live-bar" }, this.#runAll, this.#stop, this.#status, this.#warning),
      element("div", { class: "live-tools" }, row, this.#message, this.files.panel),
    ];
  }

  #work(): Work {
    return { ...noWork(), ...this.#cells.changes(), passed: [...this.#passed] };
  }

  #showScore(): void {
    const all = this.#exercises, done = all.filter((name) => this.#passed.has(name));
    this.#score.textContent = all.length ? `${done.length} of ${all.length} exercises passed` : "";
  }

  #save(): void {
    if (this.#applying) return;
    const warning = saveWork(this.name, this.#work()) ? "" : CANNOT_SAVE;
    if (warning !== this.#warning.textContent) this.#warning.textContent = warning;
    this.#showScore();
  }

  #apply(work: Work): void {
    this.#applying = true;
    this.#cells.apply(fitWork(work, this.lesson));
    this.#applying = false;
    this.#passed = new Set(work.passed);
    this.#showScore();
  }

  #offerUndo(text: string, before: Work): void {
    const undo = () => {
      this.#apply(before);
      this.#save();
      this.#message.textContent = "Your cells are as they were.";
      this.#runAll.focus();
    };
    this.#message.replaceChildren(`${text} `, button("Undo", undo));
  }

  /** Puts other work on the page, with no variable or output of the last. */
  async #replace(work: Work, text: string): Promise<void> {
    const before = this.#work();
    await this.#session.restart();
    this.#cells.forgetOutputs(this.#session.drawing);
    this.#apply(work);
    this.#save();
    this.#status.textContent = "Ready";
    this.#offerUndo(text, before);
  }

  async load(file: File): Promise<void> {
    try {
      if (file.size > MOST_MEGABYTES * 1e6) {
        throw new Error(`Cannot load ${file.name}: it is over ${MOST_MEGABYTES} MB`);
      }
      const work = workOf(await file.text(), file.name, this.lesson);
      await this.#replace(
        work,
        `Loaded the cells of ${file.name}, and ran none. Run them only if you trust them.`,
      );
    } catch (error) {
      this.#message.replaceChildren(
        element("span", { class: "problem" }, `${(error as Error).message}.`),
      );
    }
  }

  #download(): void {
    const json = formatNotebook(this.#cells.notebook());
    offerDownload(
      `${this.name.split("/").at(-1)}.ipynb`,
      new Blob([json], { type: "application/x-ipynb+json" }),
    );
  }
}

export async function openLesson(): Promise<void> {
  const name = lessonAt(location.href), files = new Files();
  const [lesson] = await Promise.all([
    fetchJson<Notebook>(siteUrl(cellsFileOf(name))),
    files.open(),
  ]);
  const page = new LessonPage(name, lesson, files), tools = page.tools();
  document.querySelector("main")!.prepend(...tools);

  // Before an editor can take a dropped file for text to insert.
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const dropped = [...event.dataTransfer!.files],
      notebook = dropped.find(({ name }) => /\.ipynb$/i.test(name));
    const others = dropped.filter((file) => file !== notebook);
    tools[1].scrollIntoView({ block: "nearest" });
    if (notebook) await page.load(notebook);
    if (others.length) await files.add(others);
  }, true);
}
