import { z } from "zod";
import { Architecture, PAPER_ARCHITECTURE } from "../tagger/architecture.ts";
import { Enrichment, SHIPPED_ENRICHMENT } from "../vectors/enrich.ts";

/** Everything about a training run but its data, method and seed. */
export const Recipe = z.object({
  name: z.string(),
  architecture: Architecture,
  /** Adam, or SGD with momentum 0.9. */
  optimiser: z.enum(["adam", "sgd"]),
  /** Both rates are divided by 1 + decay × epochs done. */
  rate: z.number(),
  /** Word vectors always learn by plain SGD, so that a step touches only its own words. */
  wordRate: z.number(),
  decay: z.number(),
  batchSize: z.int().positive(),
  /** The greatest norm of the network's gradient, word vectors aside. */
  clip: z.number(),
  dropout: z.number(),
  /** The share of tokens read as the unknown word. */
  wordDropout: z.number(),
  /** The decay of a moving average of the weights, which is what gets scored; 0 for none. */
  averaging: z.number(),
  /** The most epochs to run. */
  epochs: z.int().positive(),
  /** Stop after this many epochs without a better devel score; null runs them all. */
  patience: z.int().positive().nullable(),
  /** Sets subword vectors beside the word vectors, if there are any. */
  enrichment: Enrichment.optional(),
  /** How hard each guideline's offset is pulled towards zero. Default: `SHRINKAGE`. */
  shrinkage: z.number().optional(),
  /** See self_training.ts. */
  selfTraining: z.object({
    /** The student's first epochs, which it spends on the teacher's completions. */
    epochs: z.int().positive(),
    teacher: z.object({ dropout: z.number(), wordDropout: z.number() }),
  }).optional(),
});
export type Recipe = z.infer<typeof Recipe>;

/** Chosen on the devel sets of BC5CDR's and NCBI's diseases. */
export const SHRINKAGE = 0.001;

const fast: Recipe = {
  name: "fast",
  architecture: PAPER_ARCHITECTURE,
  optimiser: "adam",
  rate: 0.003,
  wordRate: 0.1,
  decay: 0.1,
  batchSize: 32,
  clip: 5,
  dropout: 0.25,
  wordDropout: 0.05,
  averaging: 0.995,
  epochs: 15,
  patience: 3,
};

/** The appendix, with the 50 epochs of its authors' earlier tagger. */
const paper: Recipe = {
  ...fast,
  name: "paper",
  optimiser: "sgd",
  rate: 0.015,
  wordRate: 0.015,
  decay: 0.05,
  wordDropout: 0,
  averaging: 0,
  epochs: 50,
  patience: null,
};

/** Ours, and no part of the reproduction. It was chosen on the 5-split's devel set. */
const strong: Recipe = {
  ...fast,
  name: "strong",
  architecture: { ...PAPER_ARCHITECTURE, leastConfidence: 0.45 },
  dropout: 0.4,
  wordDropout: 0.2,
  epochs: 16,
  enrichment: SHIPPED_ENRICHMENT,
  selfTraining: { epochs: 3, teacher: { dropout: 0.35, wordDropout: 0.1 } },
};

export type RecipeName = "quick" | "fast" | "paper" | "strong";

/** As written for a large corpus. `resolveRecipe` gives the schedule that a run gets. */
export const RECIPES: Readonly<Record<RecipeName, Recipe>> = {
  quick: { ...fast, name: "quick", epochs: 4, patience: null },
  fast,
  paper,
  strong,
};

/** An epoch over one of Table 2's folds has few steps, so such runs get more epochs. */
const ON_ONE_FOLD: Partial<Record<string, Partial<Recipe>>> = {
  quick: { epochs: 8 },
  fast: { epochs: 25, patience: 5 },
  strong: { epochs: 40, patience: 5 },
};

/** Up to this many sentences, a corpus is no larger than Table 2's folds. */
export const FOLD_SENTENCES = 6000;
/** The recipes count on an epoch of at least this many steps. */
const STEPS_AN_EPOCH = 100;
const SMALLEST_BATCH = 4, LONGEST_STRETCH = 4;

/** What a run's schedule depends on. Each fact that is left out changes nothing. */
export interface Circumstances {
  /** It learns from about as many sentences as one fold has. */
  oneFold?: boolean;
  /** It learns from this many. A few hundred get smaller batches and then more epochs. */
  sentences?: number;
  /** It has this share of the usual budget, and is to take as many steps. */
  share?: number;
  /** Its devel score may stay near zero for many epochs, so it must not stop early. */
  slowStart?: boolean;
  /** It reads the shipped subword vectors. */
  subwords?: boolean;
  /** It runs exactly this many epochs. */
  epochs?: number;
}

/** As many steps, from epochs that have `share` of them each. */
function stretched(recipe: Recipe, share: number): Recipe {
  const { epochs, patience, selfTraining } = recipe;
  const longer = (count: number) => Math.round(count / share);
  return {
    ...recipe,
    epochs: longer(epochs),
    patience: patience && longer(patience),
    ...selfTraining && { selfTraining: { ...selfTraining, epochs: longer(selfTraining.epochs) } },
  };
}

/** The one way from a recipe to the schedule that runs. */
export function resolveRecipe(base: RecipeName | Recipe, run: Circumstances = {}): Recipe {
  let recipe = typeof base === "string" ? RECIPES[base] : base;
  if (run.oneFold) recipe = { ...recipe, ...ON_ONE_FOLD[recipe.name] };
  if (run.sentences) {
    const fitting = Math.max(SMALLEST_BATCH, Math.floor(run.sentences / STEPS_AN_EPOCH));
    const batchSize = Math.min(recipe.batchSize, fitting);
    const times = Math.min(LONGEST_STRETCH, Math.ceil(STEPS_AN_EPOCH * batchSize / run.sentences));
    recipe = { ...stretched(recipe, 1 / times), batchSize, decay: recipe.decay / times };
  }
  if (run.share) {
    const { epochs, patience } = stretched(recipe, run.share);
    recipe = { ...recipe, epochs, patience, decay: recipe.decay * run.share };
  }
  if (run.subwords) recipe = { ...recipe, enrichment: SHIPPED_ENRICHMENT };
  if (run.slowStart) recipe = { ...recipe, patience: null };
  if (run.epochs) recipe = { ...recipe, epochs: run.epochs, patience: null };
  const { selfTraining, ...plain } = recipe;
  if (!selfTraining || selfTraining.epochs < recipe.epochs) return recipe;
  // A student must reach the annotation, so at most half of a short run goes to its teacher's paths.
  const epochs = Math.floor(recipe.epochs / 2);
  return epochs > 0 ? { ...recipe, selfTraining: { ...selfTraining, epochs } } : plain;
}
