/** A lesson's cells as they stand on the page, to and from the reader's work. */
import type { Cell, Notebook } from "../../notebook.ts";
import type { AddedCell, Work } from "../work.ts";
import { type CellActions, type Drawing, LiveCell } from "./cell.ts";
import { element } from "./dom.ts";

export class Cells {
  /** Every cell in order. The lesson's prose has no editor. */
  #entries: { cell: Cell; box: Element; live?: LiveCell; isAdded?: boolean }[];
  #made = 0;

  constructor(readonly lesson: Notebook, readonly actions: CellActions) {
    let place = 0;
    this.#entries = lesson.cells.map((cell) => {
      const box = document.querySelector<HTMLElement>(`main [data-cell="${cell.id}"]`)!;
      if (cell.cell_type !== "code") return { cell, box };
      return { cell, box, live: new LiveCell(box, cell, `Cell ${++place}`, actions, cell.source) };
    });
  }

  get live(): LiveCell[] {
    return this.#entries.flatMap(({ live }) => live ?? []);
  }

  #insert(index: number, { type, source }: Omit<AddedCell, "after">): LiveCell {
    const common = { id: `added-${++this.#made}`, metadata: {}, source };
    const cell: Cell = type === "code"
      ? { ...common, cell_type: type, outputs: [], execution_count: null }
      : { ...common, cell_type: type };
    const box = element("div", { class: "cell" });
    if (index) this.#entries[index - 1].box.after(box);
    else this.#entries[0].box.before(box);
    const live = new LiveCell(
      box,
      cell,
      `Your ${type === "code" ? "cell" : "text"} ${this.#made}`,
      this.actions,
    );
    this.#entries.splice(index, 0, { cell, box, live, isAdded: true });
    return live;
  }

  addAfter(cell: LiveCell): LiveCell {
    return this.#insert(this.#entries.findIndex(({ live }) => live === cell) + 1, {
      type: "code",
      source: "",
    });
  }

  remove(cell: LiveCell): void {
    this.#entries = this.#entries.filter(({ live }) => live !== cell);
    cell.editor.view.destroy();
    cell.box.remove();
  }

  /** Sets every source, and runs nothing. `work` must be fitted to the lesson. */
  apply({ edits, added }: Work): void {
    for (const { cell, live, isAdded } of this.#entries) {
      if (isAdded) this.remove(live!);
      else if (live) {
        live.editor.source = edits.find(({ id }) => id === cell.id)?.source ?? cell.source;
      }
    }
    this.#made = 0;
    for (const cell of added) {
      let index = this.#entries.findIndex((entry) => entry.cell.id === cell.after) + 1;
      while (this.#entries[index]?.isAdded) index++;
      this.#insert(index, cell);
    }
  }

  forgetOutputs(drawing: Drawing | undefined): void {
    for (const cell of this.live) cell.forget(drawing);
  }

  changes(): Pick<Work, "edits" | "added"> {
    const edits: Work["edits"] = [], added: Work["added"] = [];
    let after: string | null = null;
    for (const { cell, live, isAdded } of this.#entries) {
      const source = live?.editor.source ?? cell.source;
      if (isAdded) added.push({ after, type: live!.code ? "code" : "markdown", source });
      else after = cell.id;
      if (!isAdded && source !== cell.source) {
        edits.push({ id: cell.id, original: cell.source, source });
      }
    }
    return { edits, added };
  }

  /** With the outputs of the cells that have run here, and no others. */
  notebook(): Notebook {
    const cells = this.#entries.map(({ cell, live }) =>
      live ? { ...live.model, source: live.editor.source } : cell
    );
    return { ...this.lesson, cells };
  }
}
