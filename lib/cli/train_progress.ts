/** What `train` shows while it works. */
import { duration, ProgressBar } from "../base/progress.ts";
import { isFinished } from "../training/loop.ts";
import type { TrainOptions } from "../training/options.ts";
import type { Recipe } from "../training/recipes.ts";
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

function describeRole(role: "teacher" | "student", { epochs, selfTraining }: Recipe): string {
  return role === "teacher"
    ? `First a teacher, up to epoch ${epochs}, to complete the annotation.`
    : `Now its student, on those completions up to epoch ${selfTraining!.epochs}, ` +
      "and then on the annotation.";
}

/** On standard error: a line an epoch and, in a terminal, a bar within each. */
export function showProgress():
  & Pick<TrainOptions, "onStage" | "onRole" | "onStep" | "onEpoch">
  & Disposable {
  const bar = new ProgressBar();
  let recipe: Recipe;
  let selection: Stage["selection"];
  /** Follows the time left, as in " for this teacher". */
  let whose = "";
  let bestSoFar = 0;
  /** The first step of this stage in this process, which sets the pace from then on. */
  let origin: { time: number; epochs: number } | undefined;

  function startTagger(itsRecipe: Recipe, suffix: string): void {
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
      const epoch = Math.ceil(epochs);
      bar.show(`of epoch ${epoch}, ${timeLeft(epochs)}`, epochs - epoch + 1);
    },
    onEpoch({ epoch, loss, devel }, history) {
      bar.clear();
      bestSoFar = bestEpoch(history).epoch;
      const left = isFinished(history, recipe) ? "" : ` (${timeLeft(epoch)})`;
      const score = selection === "matches" ? "" : `, devel F1 ${devel.micro.f1.toFixed(2)}`;
      console.error(`epoch ${epoch}, loss ${loss.toFixed(2)}${score}${left}`);
    },
    [Symbol.dispose]: () => bar.clear(),
  };
}
