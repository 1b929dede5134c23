/** The front page of a site that is served: its two demonstrations. */
import { translucent, typeColour } from "../../../lessons/output/colours.ts";
import { replaceSpans, sentenceHtml } from "../../../lessons/output/sentences.ts";
import type { TextEntity } from "../../../tagger/entities.ts";
import { element } from "../../live/page/dom.ts";
import { LIVE_FOLDER, siteUrl } from "../../live/protocol.ts";
import type { SavedFigure } from "../figure_steps.ts";
import type { MethodScores } from "./training.ts";
import { type DemoMessage, type DemoRequest, MOST_CHARACTERS } from "./protocol.ts";

/** From site.js. */
declare function draw(figure: HTMLElement, spec: SavedFigure): Promise<void>;

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

/** A worker that starts with its first request, and afresh after a failure or `end`. */
function lazyWorker(
  onMessage: (report: DemoMessage) => void,
): { send(request: DemoRequest): void; end(): void } {
  let worker: Worker | undefined;
  let isReady = false;
  let waiting: DemoRequest;
  const end = () => {
    worker?.terminate();
    worker = undefined;
    isReady = false;
  };
  const receive = (report: DemoMessage) => {
    if (report.type === "failed") end();
    if (report.type !== "ready") return onMessage(report);
    isReady = true;
    worker!.postMessage(waiting);
  };
  const send = (request: DemoRequest) => {
    waiting = request;
    if (isReady) worker!.postMessage(request);
    if (worker) return;
    const own = new Worker(siteUrl(`${LIVE_FOLDER}/front-worker.js`), { type: "module" });
    worker = own;
    own.onmessage = ({ data }) => own === worker && receive(data);
    own.onerror = ({ message = "the code did not load. Check the connection" }) =>
      receive({ type: "failed", message });
  };
  return { send, end };
}

function say(status: HTMLElement, text: string, isProblem = false): void {
  status.textContent = text;
  status.classList.toggle("problem", isProblem);
}

/** The text as it was typed, in text nodes, with each entity marked. */
function marked(text: string, entities: TextEntity[]): (Node | string)[] {
  return replaceSpans(text, entities, (words, { type, confidence }) => {
    const colour = typeColour(type);
    const style = `background:${translucent(colour, 0.25)};border-color:${colour}`;
    const label = element("small", {}, ` ${type} ${confidence.toFixed(2)}`);
    return element("mark", { style }, words, label);
  });
}

function offerTagging(): void {
  const box = byId<HTMLTextAreaElement>("text");
  const status = byId("tag-status");
  const out = byId("tagged");
  const choice = byId<HTMLSelectElement>("model");
  const loaded = new Set<string>();
  let isOn = false;
  let timer: ReturnType<typeof setTimeout>;
  const tagger = lazyWorker((report) => {
    if (report.type === "failed") {
      loaded.clear();
      out.replaceChildren();
      say(status, `Stopped: ${report.message}`, true);
    }
    if (report.type !== "tagged") return;
    loaded.add(report.model);
    if (report.text !== box.value || report.model !== choice.value) return;
    const { length } = report.entities;
    out.replaceChildren(...marked(report.text, report.entities));
    say(status, `${length || "No"} ${length === 1 ? "entity" : "entities"} found`);
  });
  const tag = () => {
    const text = box.value;
    const count = (n: number) => n.toLocaleString("en");
    isOn = true;
    if (text.trim() && text.length <= MOST_CHARACTERS) {
      if (!loaded.has(choice.value)) say(status, "Loading the model…");
      return tagger.send({ type: "tag", model: choice.value, text });
    }
    out.replaceChildren();
    if (!text.trim()) return say(status, "Type or paste some text");
    const limit = `This page takes ${count(MOST_CHARACTERS)}; deno task tag takes any number`;
    say(status, `That is ${count(text.length)} characters. ${limit}`, true);
  };
  byId("tag").onclick = tag;
  choice.onchange = () => {
    // The reader's own text stays. An example gives way to this model's.
    if ([...choice.options].some(({ dataset }) => dataset.example === box.value)) {
      box.value = choice.selectedOptions[0].dataset.example!;
    }
    out.replaceChildren();
    if (isOn) tag();
  };
  box.oninput = (event) => {
    clearTimeout(timer);
    if (isOn || (event as InputEvent).inputType === "insertFromPaste") timer = setTimeout(tag, 250);
  };
}

function recallSentence([concat, partial]: MethodScores[]): string {
  const found = ({ method, scores: { protein, DNA } }: MethodScores) =>
    `${method} finds ${protein.recall.toFixed(0)}% of the proteins and ` +
    `${DNA.recall.toFixed(0)}% of the DNA.`;
  return `${found(concat)} ${found(partial)}`;
}

function taggedExamples(results: MethodScores[]): HTMLElement[] {
  return results.flatMap(({ method, shown }) => {
    const sentences = element("dd");
    sentences.innerHTML = shown.map(sentenceHtml).join(""); // Which escapes every token.
    return [element("dt", {}, method), sentences];
  });
}

function offerTraining(): void {
  const start = byId("train");
  const status = byId("train-status");
  const chart = byId("recall");
  let seed = 0;
  let isRunning = false;
  const finish = (text: string, isProblem = false) => {
    trainer.end();
    isRunning = false;
    start.textContent = "Train again";
    say(status, text, isProblem);
  };
  const trainer = lazyWorker((report) => {
    if (report.type === "failed") finish(`Stopped: ${report.message}`, true);
    if (report.type === "trained") finish(`Seed ${seed}: ${recallSentence(report.results)}`);
    if (report.type !== "epoch") return;
    say(status, report.caption);
    byId("readings").replaceChildren(...taggedExamples(report.results));
    draw(chart, report.chart).catch(({ message }) => finish(`Stopped: ${message}`, true));
  });
  start.onclick = () => {
    if (isRunning) return finish("Stopped");
    isRunning = true;
    start.textContent = "Stop";
    say(status, "Starting…");
    trainer.send({ type: "train", seed: ++seed });
  };
}

offerTagging();
offerTraining();
for (const button of byId("demo").querySelectorAll("button")) button.disabled = false;
byId("unserved").remove();
