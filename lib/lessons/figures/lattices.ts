/** Lattices drawn with tokens across and labels down. */
import { backward, forward } from "../../crf/inference.ts";
import { type Labels, OUTSIDE, type Path, tagsOf } from "../../crf/labels.ts";
import { buildLattice } from "../../crf/lattice.ts";
import { isAllowed, type LabelMask } from "../../crf/masks.ts";
import { counting } from "../../crf/semirings.ts";
import { caption, chart, markTrace, namedTicks, type Note, requireLength } from "./chart.ts";
import { GREY, INK, NEGATIVE, POSITIVE, tint, typeColour } from "../output/colours.ts";
import type { Figure, FigureLayout, Trace } from "./figure.ts";
import { sourceOf, type Text } from "../output/markup.ts";
import { extent, formatNumber } from "../output/numbers.ts";
import { requireMaskShape } from "../output/sentences.ts";

export interface LatticeOptions {
  labels: Labels;
  tokens: readonly string[];
  title?: Text;
  /** Nodes that it forbids are crossed out, and lose their edges. */
  allowed?: LabelMask;
  /** Paths to draw: a list, or by name, as in `{ Gold: gold }`. The legend spells their labels. */
  paths?: readonly Path[] | Readonly<Record<string, Path>>;
  /** `nodes[t][label]` is written in the node; undefined leaves it empty. */
  nodes?: readonly ArrayLike<number | undefined>[];
  /** Fills each node by its value from 0 to 1, in its type's colour. */
  shade?: "probability";
  /** [T × legal pairs], as `logPotentials` and `pairMarginals` are. Width shows size; colour, sign. */
  edges?: ArrayLike<number>;
  /** The size of the widest edge, by default the largest. Fix it to compare two drawings. */
  edgeScale?: number;
  /** Whether edges carry their values (by default, with three labels or fewer), or other numbers. */
  edgeLabels?: boolean | ArrayLike<number>;
  /** Nodes to ring. */
  focus?: readonly { t: number; label: number }[];
  layout?: FigureLayout;
}

/** A step into token `t`, with its index in a [T × legal pairs] array. */
interface Edge {
  t: number;
  from: number;
  to: number;
  index: number;
}

/** Where every path begins: left of the first token, on the row of `O`. */
const START_X = -0.7;
const EDGE_WIDTHS = [0.8, 1.6, 2.6, 3.8, 5.2];
/** Not the types' colours, so that no path seems to belong to a type. */
const PATH_COLOURS = [INK, "#aa4499", "#44aa99", "#999933", "#cc6677", "#332288"];

/** With more labels than this, rows are closer, so that a lattice and its slider fit a laptop. */
const MANY_LABELS = 9;

const FIXED_AXIS = { title: { font: { size: 12, color: GREY } }, fixedrange: true };

/** The x at which a step into token `t` starts. */
const leftEnd = (t: number) => t === 0 ? START_X : t - 1;

function edgesOf(labels: Labels, length: number): Edge[] {
  return Array.from(
    { length },
    (_, t) => labels.pairs.map((pair, p) => ({ t, ...pair, index: t * labels.pairs.length + p })),
  ).flat().filter(({ t, from }) => t > 0 || from === OUTSIDE);
}

/** Many edges as one trace, which keeps the figure small. */
function edgeTrace(edges: Edge[], color: string, width: number): Trace {
  return {
    mode: "lines",
    x: edges.flatMap(({ t }) => [leftEnd(t), t, null]),
    y: edges.flatMap(({ from, to }) => [from, to, null]),
    line: { color, width },
    hoverinfo: "skip",
    showlegend: false,
  };
}

function valueText(value: number): string {
  if (Number.isFinite(value) && Math.abs(value) >= 1e5) {
    return value.toExponential(0).replace("+", "");
  }
  return formatNumber(value, Number.isInteger(value) || Math.abs(value) >= 100 ? 0 : 2);
}

function weightedEdgeTraces(
  all: Edge[],
  values: ArrayLike<number>,
  edgeScale?: number,
): Trace[] {
  const size = ({ index }: Edge) => Math.abs(values[index]);
  const scale = edgeScale ?? extent(all.map(size))[1];
  const drawn = all.filter((edge) => Number.isFinite(size(edge)) && size(edge) > scale / 100);
  const level = (edge: Edge) => Math.ceil(Math.min(1, size(edge) / scale) * EDGE_WIDTHS.length) - 1;
  const signed = drawn.some(({ index }) => values[index] < 0);
  const positive = { sign: 1, colour: POSITIVE, name: "positive" };
  const negative = { sign: -1, colour: NEGATIVE, name: "negative" };
  const sides = signed ? [positive, negative] : [{ sign: 1, colour: "#444444", name: "" }];
  const lines = sides.flatMap(({ sign, colour }) =>
    EDGE_WIDTHS.map((width, i) =>
      edgeTrace(
        drawn.filter((edge) => level(edge) === i && Math.sign(values[edge.index]) === sign),
        tint(colour, 0.35 + 0.13 * i),
        width,
      )
    )
  );
  const keys = sides.map(({ colour, name }): Trace => ({
    mode: "lines",
    x: [null],
    y: [null],
    name,
    showlegend: signed,
    line: { color: colour, width: 3 },
  }));
  return [...lines, ...keys];
}

function edgeNote({ t, from, to }: Edge, text: string): Note {
  // A quarter of the way along, the nine edges between three labels are evenly spaced.
  const along = t === 0 ? 0.5 : 0.25;
  const style = { font: { size: 11 }, bgcolor: "#ffffff", borderpad: 0 };
  return caption(leftEnd(t) + along * (t - leftEnd(t)), from + along * (to - from), text, style);
}

/** Each path, with its name if it has one, and its labels. */
function namedPaths({ labels, tokens, paths = [] }: LatticeOptions) {
  return Object.entries<Path>(paths as Record<string, Path>).map(([key, path]) => {
    requireLength("labels of a path", path, tokens.length);
    const spelt = tagsOf(labels, path).join(" ");
    return { path, name: Array.isArray(paths) ? spelt : `${key}: ${spelt}` };
  });
}

function pathTraces(paths: { path: Path; name: string }[]): Trace[] {
  const few = paths.length <= PATH_COLOURS.length;
  return paths.map(({ path, name }, i): Trace => {
    // Paths that share an edge run side by side.
    const shift = (i - (paths.length - 1) / 2) * Math.min(0.07, 0.3 / paths.length);
    return {
      mode: "lines",
      x: [START_X, ...path.keys()],
      y: [OUTSIDE, ...path.map((label) => label + shift)],
      line: { color: PATH_COLOURS[i % PATH_COLOURS.length], width: few ? 3 : 1.5 },
      name: sourceOf(name),
      showlegend: few,
      hoverinfo: "skip",
    };
  });
}

/** How a node is drawn, and what it is in `words`. It is `live` if an allowed path runs through it. */
function nodeMark(options: LatticeOptions, t: number, label: number, live: boolean) {
  const { labels, allowed, nodes, shade } = options;
  const value = nodes?.[t][label];
  const masked = !isAllowed(labels, allowed, t, label);
  const colour = typeColour(labels.typeOf[label]);
  const unshaded = live ? (nodes ? 0.15 : 0.55) : 0;
  const fill = tint(colour, shade ? 0.7 * Math.min(1, Math.abs(value || 0)) : unshaded);
  const outline = masked ? "#dddddd" : tint(colour, live ? 1 : 0.3);
  const mark = { x: t, y: label, fill, outline };
  if (value !== undefined && !(masked && (value === 0 || value === -Infinity))) {
    return { ...mark, text: valueText(value), words: valueText(value) };
  }
  if (masked) return { ...mark, text: "×", ink: GREY, words: "forbidden" };
  return { ...mark, words: live ? "allowed" : "on no path" };
}

function nodeTraces(options: LatticeOptions, marks: ReturnType<typeof nodeMark>[], size: number) {
  const { nodes, focus = [] } = options;
  const start = markTrace([{ x: START_X, y: OUTSIDE, fill: GREY, text: "start" }], { size: 9 });
  const line = { width: 2, color: marks.map(({ outline }) => outline) };
  const rings = focus.map(({ t, label }) => ({ x: t, y: label, fill: INK }));
  return [
    { ...start, textposition: "top center" } as Trace,
    markTrace(marks, { size, line }, nodes ? 11 : 14),
    markTrace(rings, { size: size + 4, symbol: "circle-open", line: { width: 3 } }),
  ];
}

/** The height of a label's row, in pixels. Values on edges and in nodes need more room. */
function rowHeightOf({ labels, nodes }: LatticeOptions, hasEdgeLabels: boolean): number {
  if (hasEdgeLabels) return 96;
  if (labels.names.length <= 3) return 72;
  if (nodes) return 48;
  return labels.names.length > MANY_LABELS ? 27 : 36;
}

/**
 * A lattice, with tokens across and labels down. Thin edges are the steps of legal, allowed paths,
 * and a node that lies on no such path is pale.
 */
export function latticeFigure(options: LatticeOptions): Figure {
  const { labels, tokens, title, allowed, nodes, edges } = options;
  const T = tokens.length;
  const L = labels.names.length;
  if (T === 0) throw new RangeError("Cannot draw a lattice without tokens");
  requireMaskShape(labels, tokens, allowed);
  requireLength("rows of nodes", nodes, T);
  for (const row of nodes ?? []) requireLength("nodes at a token", row, L);
  requireLength("edges", edges, T * labels.pairs.length);

  const lattice = buildLattice(labels, T);
  const into = forward(lattice, counting, allowed);
  const outOf = backward(lattice, counting, allowed);
  const onPath = (t: number, label: number) => t < 0 || (into[t][label] > 0 && outOf[t][label] > 0);
  const all = edgesOf(labels, T);
  const usable = all.filter(({ t, from, to }) => onPath(t - 1, from) && onPath(t, to));
  const paths = namedPaths(options);
  const marks = labels.names.map((_, label) =>
    tokens.map((_, t) => nodeMark(options, t, label, onPath(t, label)))
  );
  const size = nodes ? 42 : L > MANY_LABELS ? 20 : 24;
  const data = [
    edgeTrace(usable, edges || paths.length ? "#dddddd" : "#aaaaaa", 1),
    ...edges ? weightedEdgeTraces(all, edges, options.edgeScale) : [],
    ...pathTraces(paths),
    ...nodeTraces(options, marks.flat(), size),
  ];

  const { edgeLabels = L <= 3 } = options;
  const labelled = edgeLabels === true ? edges : edgeLabels || undefined;
  const written = all.filter((edge) => labelled && (edges?.[edge.index] || usable.includes(edge)))
    .map((edge) => ({ ...edge, text: valueText(labelled![edge.index]) }));
  const nameOf = (t: number, label: number) => `${tokens[t] ?? "start"} ${labels.names[label]}`;
  const nodeRows = marks.map((row, y) => [labels.names[y], ...row.map(({ words }) => words)]);
  const edgeRows = written.map((
    { t, from, to, text },
  ) => [nameOf(t - 1, from), nameOf(t, to), text]);
  const top = title ? 104 : 60;
  return chart(data, { title, x: "Token", y: "Label" }, {
    title: { y: 1, yanchor: "top", pad: { t: 14 } },
    width: Math.min(760, Math.max(640, 220 + (labelled ? 210 : 140) * T)),
    height: top + 12 + rowHeightOf(options, !!labelled) * (L + 0.1),
    margin: { t: top, b: 12 },
    annotations: written.map((edge) => edgeNote(edge, edge.text)),
    xaxis: { ...namedTicks(tokens), ...FIXED_AXIS, side: "top", range: [START_X - 0.2, T - 0.7] },
    yaxis: { ...namedTicks(labels.names), ...FIXED_AXIS, range: [L - 0.5, -0.6] },
    meta: {
      summary: `A lattice over “${tokens.join(" ")}”.`,
      tables: {
        Nodes: [["Label", ...tokens], ...nodeRows],
        Edges: [["From", "To", "Value"], ...edgeRows],
        Paths: [["Labels"], ...paths.map(({ name }) => [name])],
      },
      leastWidth: 100 + (T + 1) * (labelled ? 80 : size),
    },
  }, options.layout);
}
