/** One cell on the page: its editor, its buttons and its outputs. */
import type { CompletionSource } from "@codemirror/autocomplete";
import type { Cell, CodeCell, Output } from "../../notebook.ts";
import { button, element } from "./dom.ts";
import { Editor } from "./editor.ts";

export type Drawing = typeof import("./outputs.ts");

export interface CellActions {
  complete: CompletionSource;
  edited(): void;
  run(cell: LiveCell, advance: boolean): void;
  addAfter(cell: LiveCell): void;
  remove(cell: LiveCell): void;
}

const NOTES = { idle: "", waiting: "Waiting", running: "Running" };

export class LiveCell {
  readonly editor: Editor;
  /** What a download holds of it, but for its source. Its outputs are those of its last run. */
  readonly model: Cell;
  /** Whether the present worker has been given it. */
  hasRun = false;
  #state: keyof typeof NOTES = "idle";
  /** The source that the outputs on show came from. */
  #shownFor: string;
  readonly #saved: Element[];
  readonly #drawn = new Map<Output, { box: HTMLElement; contents?: unknown }>();
  readonly #count = element("span", { class: "live-count" });
  readonly #note = element("span", { class: "live-note" });
  readonly #reset?: HTMLButtonElement;

  /** `original` is the lesson's source. The reader's own cells have none. */
  constructor(
    readonly box: HTMLElement,
    cell: Cell,
    label: string,
    actions: CellActions,
    readonly original?: string,
  ) {
    this.model = { ...cell };
    this.#shownFor = cell.source;
    this.#saved = [...box.querySelectorAll(":scope > .output")];
    const isCode = cell.cell_type === "code";
    this.editor = new Editor({
      source: cell.source,
      label,
      complete: isCode ? actions.complete : undefined,
      onEdit: () => (this.#describe(), actions.edited()),
      onRun: (advance) => actions.run(this, advance),
    });
    const named = (text: string, press: () => void, name = text) =>
      button(text, press, { "aria-label": `${name} ${label.toLowerCase()}` });
    const reset = () => {
      this.editor.source = original!;
      this.editor.view.focus(); // The button is about to go, and here Ctrl-Z undoes it.
    };
    this.#reset = original === undefined ? undefined : named("Reset", reset);
    const tools = element(
      "div",
      { class: "live-cell-tools" },
      ...isCode ? [named("Run", () => actions.run(this, false))] : [],
      this.#count,
      this.#note,
      this.#reset ?? named("Remove", () => actions.remove(this)),
      named("Add a cell", () => actions.addAfter(this), "Add a cell after"),
    );
    const frame = element("div", { class: "live-editor" }, this.editor.view.dom, tools);
    const source = box.querySelector("pre.source");
    if (source) source.replaceWith(frame);
    else box.prepend(frame);
    this.#describe();
  }

  get code(): CodeCell | undefined {
    return this.model.cell_type === "code" ? this.model : undefined;
  }

  set state(state: keyof typeof NOTES) {
    this.box.dataset.state = this.#state = state;
    this.#describe();
  }

  #describe(): void {
    const { source } = this.editor, count = this.code?.execution_count;
    const isStale = source !== this.#shownFor && !!this.box.querySelector(":scope > .output");
    this.#count.textContent = count ? `[${count}]` : "";
    this.#note.textContent = NOTES[this.#state] ||
      (isStale ? "The output is from before this edit" : "");
    if (this.#reset) this.#reset.hidden = source === this.original;
  }

  begin(count: number): void {
    Object.assign(this.code!, { execution_count: count, outputs: [] });
    this.#shownFor = this.editor.source;
    this.hasRun = true;
    this.editor.blame(undefined);
    this.state = "running";
  }

  /** Shows the cell, even if it is folded. */
  reveal(block: ScrollLogicalPosition): void {
    for (const fold of this.box.querySelectorAll(":scope > details")) fold.setAttribute("open", "");
    this.box.querySelector(".live-editor")!.scrollIntoView({ block });
  }

  /** Brings the page up to date with the outputs. Old ones stay until there is something new. */
  async draw({ discard, drawOutput }: Drawing): Promise<void> {
    const { outputs = [], execution_count } = this.code ?? {};
    if (!execution_count || (this.#state === "running" && !outputs.length)) return;
    for (const saved of this.#saved) saved.remove();
    for (const [output, { box }] of this.#drawn) {
      if (!outputs.includes(output) && this.#drawn.delete(output)) discard(box);
    }
    for (const output of [...outputs]) {
      const drawn = this.#drawn.get(output) ??
        { box: this.box.appendChild(element("div", { class: "output" })) };
      const contents = "data" in output ? output.data : "text" in output ? output.text : output;
      if (contents === drawn.contents) continue;
      this.#drawn.set(output, { ...drawn, contents });
      await drawOutput(drawn.box, output).catch((error) => {
        drawn.box.replaceChildren(
          element("pre", { class: "problem" }, `Cannot draw this output: ${error.message}`),
        );
      });
    }
  }

  /** Back to the saved outputs, as if it had never run. */
  forget(drawing: Drawing | undefined): void {
    for (const { box } of this.#drawn.values()) drawing!.discard(box);
    this.#drawn.clear();
    this.box.append(...this.#saved);
    if (this.code) Object.assign(this.code, { execution_count: null, outputs: [] });
    this.#shownFor = this.original ?? "";
    this.editor.blame(undefined);
    this.#describe();
  }
}
