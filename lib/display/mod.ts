/** @deprecated Copies of the first release's lessons import this. Use `partial-ner/course`. */
export { barChart, heatmap, histogram, lineChart, scatterChart } from "./charts.ts";
export type { Axis, BarSeries, ChartOptions, PointSeries } from "./charts.ts";
export { GREY, INK, methodColour, PALETTE, translucent, typeColour } from "./colours.ts";
export { agree, claim } from "./comparison.ts";
export { check, todo } from "./exercises.ts";
export { figure, figureSvg } from "./figure.ts";
export type { Figure, FigureLayout, Trace } from "./figure.ts";
export { escapeText, markup } from "./markup.ts";
export { latticeFigure } from "./lattices.ts";
export { liveFigure } from "./live.ts";
export { markdown, note } from "./notes.ts";
export { formatNumber } from "./numbers.ts";
export { show } from "./output.ts";
export { recurrenceFigure } from "./recurrence.ts";
export { highlight, maskGrid } from "./sentences.ts";
export { slider } from "./slider.ts";
export { DataFrame, Series, table } from "./tables.ts";
