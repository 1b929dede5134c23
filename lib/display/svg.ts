/** plotly.js in jsdom. Loading takes seconds, so `figureSvg` imports this on first use. */
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import { createRequire } from "node:module";
import { JSDOM } from "jsdom";
import { seededRandom } from "../base/random.ts";
import { boundingBox, type SvgNode } from "./svg_boxes.ts";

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
const painted = (element: CanvasElement) =>
  element.painted ??= createCanvas(element.width, element.height);
Object.assign(window.HTMLCanvasElement.prototype, {
  getContext(this: CanvasElement) {
    return painted(this).getContext("2d");
  },
  toDataURL(this: CanvasElement) {
    return painted(this).toDataURL("image/png");
  },
});

window.eval(await Deno.readTextFile(createRequire(import.meta.url).resolve("plotly.js-dist-min")));

let queue: Promise<unknown> = Promise.resolve();

/** Figures are drawn one at a time, since they share the window's random numbers. */
export function drawSvg(figureJson: string): Promise<string> {
  const drawing = queue.then(() => {
    // Plotly's ids are random. Seeded by the figure, they repeat, yet differ within a page.
    window.Math.random = seededRandom(0, figureJson).uniform;
    const figure = window.JSON.parse(figureJson);
    const { width, height } = figure.layout;
    return window.Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  });
  queue = drawing.catch(() => {});
  return drawing;
}
