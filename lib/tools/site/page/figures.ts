/** Draws every figure of the site, saved or live: to fit its column, with a slider and in words. */
import { button, element } from "../../live/page/dom.ts";
import { enlargeSmallText, fitFigure } from "../figure_fit.ts";
import { completed, type SavedFigure, type SliderSteps, stepsOf } from "../figure_steps.ts";
import { labelOf, tablesOf } from "../figure_text.ts";
import { loadScript } from "./assets.ts";
import { serialQueue } from "../../../base/queue.ts";

declare const Plotly: { react(plot: Element, spec: object): Promise<void> };

/** A figure that is shown smaller than this offers its full size. */
const LEGIBLE_SCALE = 0.8;

const views = new WeakMap<Element, FigureView>();
const resized = new ResizeObserver((entries) => {
  if (matchMedia("print").matches) return;
  // Redrawing changes heights, which an observer must not do while it is being told of sizes.
  requestAnimationFrame(() => {
    for (const { target } of entries) views.get(target)!.refit();
  });
});

function tables(spec: SavedFigure): HTMLElement[] {
  return tablesOf(spec).map(({ caption, rows: [head, ...rows] }) => {
    const row = (tag: "th" | "td", cells: string[]) =>
      element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const table = element(
      "table",
      {},
      element("caption", {}, caption),
      element("thead", {}, row("th", head)),
      element("tbody", {}, ...rows.map((cells) => row("td", cells))),
    );
    return element("div", { class: "scroll" }, table);
  });
}

class FigureView {
  #steps: SliderSteps["steps"] = [];
  #step = 0;
  /** The width of the column at the last drawing. */
  #room = 0;
  readonly #enqueue = serialQueue();
  #isEnlarged = false;
  readonly #plot = element("div");
  /** Takes the room of the plot as it is shown, which a transform does not change. */
  readonly #sheet = element("div", { class: "sheet" }, this.#plot);
  readonly #slider = element("label", { class: "steps" });
  readonly #words = element("div");
  readonly #details = element("details", {}, element("summary", {}, "As text"), this.#words);
  readonly #enlarge = button("Enlarge", () => {
    this.#isEnlarged = !this.#isEnlarged;
    this.#enlarge.ariaPressed = String(this.#isEnlarged);
    this.#redraw();
  }, { "aria-pressed": "false", hidden: "" });

  constructor(readonly figure: HTMLElement) {
    const foot = element("div", { class: "figure-tools" }, this.#enlarge, this.#details);
    figure.replaceChildren(element("div", { class: "scroll" }, this.#sheet), this.#slider, foot);
    this.#details.ontoggle = () => this.#describe();
    resized.observe(figure);
  }

  show(spec: SavedFigure): Promise<void> {
    if (this.figure.closest(".reveal")) spec = enlargeSmallText(spec);
    const slider = stepsOf(spec);
    this.#steps = slider?.steps ?? [{ label: "", spec }];
    this.#step = slider?.start ?? 0;
    this.#slider.replaceChildren(...slider ? this.#controls(slider) : []);
    return this.#redraw();
  }

  refit(): void {
    if (!this.figure.isConnected || !this.figure.clientWidth) return;
    if (this.#roomNow() !== this.#room) this.#redraw();
  }

  /** Slides are scaled as a whole, around figures of their full size. */
  #roomNow(): number {
    return (!this.figure.closest(".reveal") && this.figure.clientWidth) || Infinity;
  }

  /** The browser's own slider, unlike Plotly's, answers to keys and to screen readers. */
  #controls({ name, steps, start }: SliderSteps): Node[] {
    const range = { type: "range", max: `${steps.length - 1}`, value: `${start}` };
    const input = element("input", { ...range, "aria-label": name });
    const shown = element("span");
    const label = () => {
      input.ariaValueText = steps[this.#step].label;
      shown.textContent = `${name}: ${steps[this.#step].label}`;
    };
    input.oninput = () => {
      this.#step = input.valueAsNumber;
      label();
      this.#redraw();
    };
    label();
    return [shown, input];
  }

  #describe(): void {
    const { spec } = this.#steps[this.#step];
    if (!this.#details.open) return this.#words.replaceChildren();
    this.#words.replaceChildren(element("p", {}, labelOf(spec)), ...tables(spec));
  }

  /** One drawing at a time, each of the state that it finds. */
  #redraw(): Promise<void> {
    this.#room = this.#roomNow();
    return this.#enqueue(() => this.#draw());
  }

  async #draw(): Promise<void> {
    const room = this.#isEnlarged ? Infinity : this.#room;
    const { spec: original } = this.#steps[this.#step];
    const spec = structuredClone(fitFigure(this.#steps.map(({ spec }) => spec), room)[this.#step]);
    const { width, height } = spec.layout as { width: number; height: number };
    const scale = Math.min(1, room / width);
    // Under a finger, a drag must scroll the page and not zoom the chart.
    const isTouch = matchMedia("(any-pointer: coarse)").matches || this.#room < 500;
    for (const [name, value] of Object.entries({ width, height, scale })) {
      this.#sheet.style.setProperty(`--${name}`, `${value}`);
    }
    this.#enlarge.hidden = !this.#isEnlarged && scale >= LEGIBLE_SCALE;
    await Plotly.react(this.#plot, {
      ...spec,
      layout: { ...spec.layout, ...isTouch && { dragmode: false } },
      config: { displaylogo: false, ...spec.config, ...isTouch && { displayModeBar: false } },
    });
    this.#plot.querySelectorAll("svg.main-svg").forEach((layer, i) => {
      layer.setAttribute("viewBox", `0 0 ${width} ${height}`); // So that print.css can scale it.
      if (i > 0) layer.ariaHidden = "true";
      else Object.assign(layer, { role: "img", ariaLabel: labelOf(original) });
    });
    this.#describe();
  }
}

/** Draws `spec` in a `figure.plot`. By default that is the figure's saved data, if still undrawn. */
export async function draw(figure: HTMLElement, spec?: SavedFigure): Promise<void> {
  spec ??= JSON.parse(figure.querySelector(":scope > script")?.textContent ?? "null");
  if (!spec) return;
  await loadScript("plotly.min.js");
  if (!views.has(figure)) views.set(figure, new FigureView(figure));
  await views.get(figure)!.show(completed(spec));
  await new Promise((resolve) => setTimeout(resolve)); // Lets the reader scroll meanwhile.
}
