/** What a figure says of itself, for readers who cannot see it and for narrow screens. */
import { Markup, plainOf } from "../output/markup.ts";

/** A figure's `layout.meta`, which Plotly keeps and ignores. Its strings are plain text. */
export interface Description {
  /** What is drawn, in a sentence or two. It follows the titles. */
  summary?: string;
  /** By caption, each with its header as the first row. Default: the x and y of each trace. */
  tables?: Record<string, (string | number)[][]>;
  /** The width in pixels below which the figure's texts would collide. */
  leastWidth?: number;
  /** If annotations label rows from the margins: the pixels that each rises, to stand over its row. */
  lifts?: number[];
}

/** Plotly's markup as a line of text, in which a subscript is written as in `E_all`. */
export function plainText(text: unknown = ""): string {
  const source = String(text).replaceAll("<sub>", "_").replaceAll("<sup>", "^");
  return plainOf(new Markup(source)).replace(/\s+/g, " ").trim();
}

type Titled = { title?: { text?: string } };

/** Those that a figure has of its title and its axes' titles, which read as "F1 by Epoch". */
export function titlesOf(layout: Titled & { xaxis?: Titled; yaxis?: Titled }): string[] {
  const axes = [layout.yaxis, layout.xaxis].flatMap((axis) => axis?.title?.text ?? []);
  return [layout.title?.text, axes.join(" by ")].map(plainText).filter(Boolean);
}
