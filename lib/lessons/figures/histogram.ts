import type { Text } from "../output/markup.ts";
import { extent, formatNumber } from "../output/numbers.ts";
import { chart, type Named, styled } from "./chart.ts";
import type { Figure, FigureLayout, Trace } from "./figure.ts";

export interface HistogramOptions {
  series: readonly (Named & { values: ArrayLike<number> })[];
  title?: Text;
  /** The axes' titles. `y` is "Count" by default. */
  x: string;
  y?: string;
  /** By default 30, or one a value for integers that span at most 60. */
  bins?: number;
  /** Merged over the chart's own layout. */
  layout?: FigureLayout;
}

/** A histogram of each series. The figure holds only the counts, so it stays small. */
export function histogram(options: HistogramOptions): Figure {
  const all = options.series.flatMap(({ values }) => Array.from(values));
  if (!all.every(Number.isFinite)) throw new RangeError("Cannot bin a value that is not finite");
  const [low, high] = all.length > 0 ? extent(all) : [0, 0];
  const unit = low === high || (!options.bins && high - low <= 60 && all.every(Number.isInteger));
  const bins = unit ? high - low + 1 : options.bins ?? 30;
  const [start, width] = unit ? [low - 0.5, 1] : [low, (high - low) / bins];
  const data = styled(options.series).map(({ values, colour, legend }): Trace => {
    const y = new Array<number>(bins).fill(0);
    for (const value of Array.from(values)) {
      y[Math.min(bins - 1, Math.floor((value - start) / width))]++;
    }
    const x = y.map((_, bin) => start + (bin + 0.5) * width);
    const opacity = options.series.length > 1 ? 0.6 : 1;
    return { type: "bar", ...legend, x, y, marker: { color: colour, opacity } };
  });
  const summary = `Histogram of values from ${formatNumber(low)} to ${formatNumber(high)}.`;
  const layout = { barmode: "overlay", bargap: 0.05, meta: { summary } } as const;
  return chart(data, { y: "Count", ...options }, layout, options.layout);
}
