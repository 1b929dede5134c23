/** A saved figure with a slider, as a figure for each of its steps. */
import { plainText } from "../../lessons/figures/description.ts";
import type { FigureSpec } from "../../lessons/figures/figure.ts";
import { overlay, SLIDER_PIXELS } from "../../lessons/figures/frames.ts";

/** Plotly's own JSON, which anyone may have written. */
export type SavedFigure = FigureSpec & { config?: object };

/** The figure with the parts that Plotly lets it leave out, and the size that the site gives it. */
export const completed = (spec: Partial<SavedFigure>): SavedFigure =>
  overlay({ data: [], layout: { width: 760, height: 450 } }, spec);

export interface SliderSteps {
  name: string;
  start: number;
  steps: { label: string; spec: SavedFigure }[];
}

/** A figure for each step of the slider, without it. None unless one slider chooses among frames. */
export function stepsOf({ frames = [], ...spec }: SavedFigure): SliderSteps | undefined {
  const [slider, another] = spec.layout.sliders ?? [];
  if (!slider?.steps?.length || another) return;
  const chosen = slider.steps.map(({ method, args }) =>
    frames.find((frame) => method === "animate" && frame.name === `${args?.[0]}`)
  );
  // A frame with `traces` changes those, and not the first ones as `overlay` would.
  if (chosen.some((frame) => !frame || "traces" in frame)) return;
  const bare = { layout: { sliders: null, height: spec.layout.height! - SLIDER_PIXELS } };
  return {
    name: plainText(slider.currentvalue?.prefix ?? "Step").replace(/:$/, ""),
    start: slider.active ?? 0,
    steps: slider.steps.map(({ label }, i) => ({
      label: plainText(label),
      spec: overlay(overlay(spec, { data: chosen[i]!.data, layout: chosen[i]!.layout }), bare),
    })),
  };
}
