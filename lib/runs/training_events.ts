/** How a job that trains a tagger guesses its length and reports its progress. */
import type { FitOptions } from "../training/fit.ts";
import type { Recipe } from "../training/recipes.ts";
import { teacherRecipe } from "../training/self_training.ts";
import type { JobEvent } from "./job.ts";

/** A middling laptop core. The progress bars correct for the real one. */
const TRAINED_TOKENS_A_SECOND = 22_000, SCORED_TOKENS_A_SECOND = 50_000, STARTUP_SECONDS = 3;

/** Early stopping tends to end a run at about three quarters of its cap. */
function expectedEpochs(recipe: Recipe): number {
  const { epochs, patience } = recipe, teacher = teacherRecipe(recipe);
  return (patience === null ? epochs : 0.75 * epochs) + (teacher ? expectedEpochs(teacher) : 0);
}

export function trainingSeconds(recipe: Recipe, trainTokens: number, develTokens: number): number {
  const epoch = trainTokens / TRAINED_TOKENS_A_SECOND + develTokens / SCORED_TOKENS_A_SECOND;
  return STARTUP_SECONDS + expectedEpochs(recipe) * epoch;
}

export function epochEvents(
  recipe: Recipe,
  tell: (event: JobEvent) => void,
): Pick<FitOptions, "onRole" | "onStep" | "onEpoch" | "onWarning"> {
  let told = -Infinity, earlier = 0, whose = "";
  return {
    onRole(role) {
      whose = `${role}'s `;
      if (role === "student") earlier = expectedEpochs(teacherRecipe(recipe)!);
    },
    onStep(epochs) {
      if (performance.now() - told < 250) return;
      told = performance.now();
      const fraction = Math.min(0.99, (earlier + epochs) / expectedEpochs(recipe));
      tell({ type: "progress", fraction });
    },
    onEpoch: ({ epoch, loss, devel }) =>
      tell({
        type: "status",
        text: `${whose}epoch ${epoch}, loss ${loss.toFixed(2)}, ` +
          `devel F1 ${devel.micro.f1.toFixed(2)}`,
      }),
    onWarning: (text) => tell({ type: "warning", text }),
  };
}
