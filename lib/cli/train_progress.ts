/** What `train` shows while it works. */
import { SingleBar } from "cli-progress";
import { stderr } from "node:process";
import { duration } from "../executors/progress.ts";
import { isFinished } from "../training/loop.ts";
import type { TrainOptions } from "../training/options.ts";
import { bestEpoch } from "../training/reports.ts";
import { countExamples } from "../training/schedule.ts";
import type { Stage } from "../training/stages.ts";

/** As in "Training on 900 sentences, in batches of 9. Epochs: 8.", for a stage of `count`. */
export function describeStage(stage: Stage, index: number, count: number): string {
  const { corpora, devel, selection, recipe, unlabelled, mergeCopies } = stage;
  const title = index < count - 1
    ? `Teacher ${index + 1} of ${count - 1}, from ${corpora[0].name}:`
    : "Training on";
  const held = selection === "held-out"
    ? ` (${countExamples(devel, mergeCopies)} more are held out as devel)`
    : "";
  const length = recipe.patience === null
    ? `${recipe.epochs}`
    : `at most ${recipe.epochs}, stopping after ${recipe.patience} without progress`;
  const examples = countExamples(corpora, mergeCopies);
  const size = examples === 1 ? "1 sentence" : `${examples} sentences`;
  const text = unlabelled ? ` and ${unlabelled.length} of unannotated text` : "";
  return `${title} ${size}${held}${text}, in batches of ${recipe.batchSize}. Epochs: ${length}.`;
}

function describeRole(
  role: "teacher" | "student",
  { epochs, selfTraining }: Stage["recipe"],
): string {
  if (role === "teacher") {
    return `First a teacher, up to epoch ${epochs}, to complete the annotation.`;
  }
  return `Now its student, on those completions up to epoch ${
    selfTraining!.epochs
  }, and then on the annotation.`;
}

/** On standard error: a line an epoch and, in a terminal, a bar within each. */
export function showProgress():
  & Pick<TrainOptions, "onStage" | "onRole" | "onStep" | "onEpoch">
  & Disposable {
  // One bar redraws when it is updated. Several need a timer, and training never yields to one.
  const bar = new SingleBar({
    format: "{bar} {percentage}% of epoch {epoch}, {left}",
    barsize: 20,
    clearOnComplete: true,
    // Or Ctrl-C would leave the terminal with its wrapping turned off.
    linewrap: true,
  });
  let recipe: Stage["recipe"];
  let selection: Stage["selection"];
  /** Follows the time left, as in " for this teacher". */
  let whose = "";
  let bestSoFar = 0;
  /** The first step of this stage in this process, which sets the pace from then on. */
  let origin: { time: number; epochs: number } | undefined;

  function startTagger(itsRecipe: Stage["recipe"], suffix: string): void {
    recipe = itsRecipe;
    whose = suffix;
    origin = undefined;
    bestSoFar = 0;
  }

  function timeLeft(epochs: number): string {
    if (!origin || epochs === origin.epochs) return "time left unknown";
    const pace = (performance.now() - origin.time) / 1000 / (epochs - origin.epochs);
    const soonest = Math.min(recipe.epochs, Math.max(1, bestSoFar) + (recipe.patience ?? Infinity));
    const [least, most] = [soonest, recipe.epochs].map((end) => duration((end - epochs) * pace));
    return `${least === most ? `about ${most}` : `${least} to ${most}`} left${whose}`;
  }

  return {
    onStage(stage, { index, count, resumed }) {
      selection = stage.selection;
      startTagger(stage.recipe, index < count - 1 ? " for this teacher" : "");
      console.error(describeStage(stage, index, count));
      if (resumed) console.error("Resuming from its checkpoint.");
    },
    onRole(role, own) {
      startTagger(own, ` for the ${role}`);
      console.error(describeRole(role, own));
    },
    onStep(epochs) {
      origin ??= { time: performance.now(), epochs };
      if (!stderr.isTTY) return;
      const epoch = Math.ceil(epochs);
      const payload = { epoch, left: timeLeft(epochs) };
      if (bar.isActive) bar.update(epochs - epoch + 1, payload);
      else bar.start(1, 0, payload);
    },
    onEpoch({ epoch, loss, devel }, history) {
      bar.stop();
      bestSoFar = bestEpoch(history).epoch;
      const left = isFinished(history, recipe) ? "" : ` (${timeLeft(epoch)})`;
      const score = selection === "matches" ? "" : `, devel F1 ${devel.micro.f1.toFixed(2)}`;
      console.error(`epoch ${epoch}, loss ${loss.toFixed(2)}${score}${left}`);
    },
    [Symbol.dispose]: () => bar.stop(),
  };
}
