import type { Recipe } from "./recipes.ts";

/** The `fast` recipe counts on an epoch of at least this many steps. */
const STEPS_AN_EPOCH = 100;
const SMALLEST_BATCH = 4, LONGEST_STRETCH = 4;

/**
 * A recipe for a corpus of this many sentences. `fast` was made for thousands, and 200 would get 90
 * steps in all. So a small corpus gets smaller batches and, if that is not enough, more epochs.
 */
export function sizedRecipe(recipe: Recipe, sentences: number): Recipe {
  const { epochs, patience, decay, selfTraining } = recipe;
  const fitting = Math.max(SMALLEST_BATCH, Math.floor(sentences / STEPS_AN_EPOCH));
  const batchSize = Math.min(recipe.batchSize, fitting);
  const stretch = Math.min(LONGEST_STRETCH, Math.ceil(STEPS_AN_EPOCH * batchSize / sentences));
  return {
    ...recipe,
    batchSize,
    epochs: epochs * stretch,
    patience: patience && patience * stretch,
    decay: decay / stretch,
    ...selfTraining && { selfTraining: { ...selfTraining, epochs: selfTraining.epochs * stretch } },
  };
}
