/** The front page's worker. It tags with a shipped model, or trains on the toy corpora. */
import "../../live/worker/globals.ts";
import { caption, chart } from "../../../lessons/figures/chart.ts";
import type { Trace } from "../../../lessons/figures/figure.ts";
import { GREY, methodColour } from "../../../lessons/output/colours.ts";
import { tagText } from "../../../tagger/entities.ts";
import { decodeModel } from "../../../tagger/model_format.ts";
import type { Tagger } from "../../../tagger/tagger.ts";
import { siteUrl } from "../../live/protocol.ts";
import type { SavedFigure } from "../figure_steps.ts";
import { type MethodScores, trainBothMethods } from "./training.ts";
import { EPOCHS, EPOCHS_ALONE, TYPES } from "./corpora.ts";
import type { DemoMessage, DemoRequest } from "./protocol.ts";

/** On a fast machine, training would be over before the eye could follow it. */
const LEAST_EPOCH_MS = 600;

const postToPage = (report: DemoMessage) => postMessage(report);

const shipped: Record<string, Promise<Tagger>> = {};

async function loadShipped(name: string): Promise<Tagger> {
  const response = await fetch(siteUrl(`data/${name}.safetensors`));
  if (!response.ok) throw new Error(`the model did not load (HTTP ${response.status})`);
  return decodeModel(new Uint8Array(await response.arrayBuffer())).tagger;
}

function chartOf(history: MethodScores[][]): SavedFigure {
  const lines = TYPES.flatMap((type) =>
    history[0].map(({ method }, m): Trace => ({
      name: `${method}, ${type}`,
      x: history.map((_, i) => i + 1),
      y: history.map((results) => results[m].scores[type].recall),
      mode: type === "DNA" ? "lines" : "lines+markers",
      line: { color: methodColour(method), dash: type === "DNA" ? "dot" : "solid" },
    }))
  );
  const x = EPOCHS_ALONE + 0.5;
  const line = { color: GREY, width: 1, dash: "dash" as const };
  const { data, layout } = chart(lines, { x: "Epoch", y: "Recall (%)" }, {
    height: 250,
    xaxis: { range: [0.5, EPOCHS + 0.5] },
    yaxis: { range: [-4, 104] },
    shapes: [{ type: "line", x0: x, x1: x, y0: 0, y1: 1, yref: "paper", line }],
    annotations: [caption(x, 1, "corpus B joins", { yref: "paper", yanchor: "bottom" })],
  });
  return { data, layout, config: { displayModeBar: false } };
}

async function train(seed: number): Promise<void> {
  const history: MethodScores[][] = [];
  let due = 0;
  for (const results of trainBothMethods(seed)) {
    await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    due = performance.now() + LEAST_EPOCH_MS;
    const epoch = history.push(results);
    const data = epoch > EPOCHS_ALONE
      ? "A and B together"
      : "A alone, where the methods are the same";
    const status = `Epoch ${epoch} of ${EPOCHS}, on ${data}`;
    postToPage({ type: "epoch", caption: status, results, chart: chartOf(history) });
  }
  postToPage({ type: "trained", results: history.at(-1)! });
}

onmessage = async ({ data: request }: MessageEvent<DemoRequest>) => {
  try {
    if (request.type === "train") return await train(request.seed);
    const { model, text } = request;
    const entities = tagText(await (shipped[model] ??= loadShipped(model)), text);
    postToPage({ type: "tagged", model, text, entities });
  } catch (error) {
    postToPage({ type: "failed", message: (error as Error).message });
  }
};
postToPage({ type: "ready" });
