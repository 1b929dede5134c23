/** plotly.js in jsdom. Loading takes seconds, so `figureSvg` imports this on first use. */
import { createRequire } from "node:module";
import { JSDOM } from "jsdom";
import { seededRandom } from "../../base/random.ts";
import { Canvas } from "./canvas.ts";
import { boundingBox, type SvgNode } from "./svg_boxes.ts";
import { serialQueue } from "../../base/queue.ts";

const { window } = new JSDOM("<body></body>", {
  runScripts: "outside-only",
  pretendToBeVisual: true,
});

window.URL.createObjectURL = () => "";
Object.assign(window.SVGElement.prototype, {
  getTotalLength: () => 0,
  getPointAtLength: () => ({ x: 0, y: 0 }),
  getBoundingClientRect(this: SvgNode) {
    return boundingBox(this);
  },
});

/** Heatmaps are painted on a canvas, which jsdom lacks. */
interface CanvasElement {
  width: number;
  height: number;
  painted?: Canvas;
}
function toRgb(colour: string): string {
  const { style } = window.document.createElement("div");
  style.color = colour;
  return style.color;
}
const painted = (element: CanvasElement) =>
  element.painted ??= new Canvas(element.width, element.height, toRgb);
Object.assign(window.HTMLCanvasElement.prototype, {
  getContext(this: CanvasElement) {
    return painted(this);
  },
  toDataURL(this: CanvasElement) {
    return painted(this).toDataURL();
  },
});

window.eval(await Deno.readTextFile(createRequire(import.meta.url).resolve("plotly.js-dist-min")));

const enqueue = serialQueue();

/** Figures are drawn one at a time, since they share the window's random numbers. */
export function drawSvg(figureJson: string): Promise<string> {
  return enqueue(() => {
    const figure = window.JSON.parse(figureJson);
    // Plotly's ids are random. Seeded by what is drawn, they repeat, yet differ within a page.
    const drawn = JSON.stringify(figure, (key, value) => key === "meta" ? undefined : value);
    window.Math.random = seededRandom(0, drawn).uniform;
    const { width, height } = figure.layout;
    return window.Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  });
}
