/** How a job that trains a tagger guesses its length and reports its progress. */
import type { LoopOptions } from "../training/loop.ts";
import type { Recipe } from "../training/recipes.ts";
import type { JobEvent } from "./job.ts";

/** A middling laptop core. The progress bars correct for the real one. */
const TRAINED_TOKENS_A_SECOND = 22_000, SCORED_TOKENS_A_SECOND = 50_000, STARTUP_SECONDS = 3;

/** Early stopping tends to end a run at about three quarters of its cap. */
function expectedEpochs({ epochs, patience }: Recipe): number {
  return patience === null ? epochs : 0.75 * epochs;
}

export function trainingSeconds(recipe: Recipe, trainTokens: number, develTokens: number): number {
  const epoch = trainTokens / TRAINED_TOKENS_A_SECOND + develTokens / SCORED_TOKENS_A_SECOND;
  return STARTUP_SECONDS + expectedEpochs(recipe) * epoch;
}

export function epochEvents(
  recipe: Recipe,
  tell: (event: JobEvent) => void,
): Pick<LoopOptions, "onStep" | "onEpoch" | "onWarning"> {
  let told = -Infinity;
  return {
    onStep(epochs) {
      if (performance.now() - told < 250) return;
      told = performance.now();
      tell({ type: "progress", fraction: Math.min(0.99, epochs / expectedEpochs(recipe)) });
    },
    onEpoch: ({ epoch, loss, devel }) =>
      tell({
        type: "status",
        text: `epoch ${epoch}, loss ${loss.toFixed(2)}, devel F1 ${devel.micro.f1.toFixed(2)}`,
      }),
    onWarning: (text) => tell({ type: "warning", text }),
  };
}
