import { z } from "zod";
import { Architecture, PAPER_ARCHITECTURE } from "../tagger/architecture.ts";
import { Enrichment, SHIPPED_ENRICHMENT } from "../vectors/enrich.ts";

/** Everything about a training run but its data, method and seed. */
export interface Recipe {
  name: string;
  architecture: Architecture;
  /** Adam, or SGD with momentum 0.9. */
  optimiser: "adam" | "sgd";
  /** Both rates are divided by 1 + decay × epochs done. */
  rate: number;
  /** Word vectors always learn by plain SGD, so that a step touches only its own words. */
  wordRate: number;
  decay: number;
  batchSize: number;
  /** The greatest norm of the network's gradient, word vectors aside. */
  clip: number;
  dropout: number;
  /** The share of tokens read as the unknown word. */
  wordDropout: number;
  /** The decay of a moving average of the weights, which is what gets scored; 0 for none. */
  averaging: number;
  /** The most epochs to run. */
  epochs: number;
  /** Stop after this many epochs without a better devel score; null runs them all. */
  patience: number | null;
  /** Sets subword vectors beside the word vectors, if there are any. */
  enrichment?: Enrichment;
  /** How hard each guideline's offset is pulled towards zero. Default: 0.001. */
  shrinkage?: number;
  /** Trains a teacher first, whose completions of the annotation the tagger then learns from. */
  selfTraining?: {
    /** The student's first epochs, which it spends on the teacher's completions. */
    epochs: number;
    /** The batch size of those epochs, if it is not the recipe's. */
    batchSize?: number;
    teacher: { dropout: number; wordDropout: number };
  };
}

export const Recipe = z.object({
  name: z.string(),
  architecture: Architecture,
  optimiser: z.enum(["adam", "sgd"]),
  rate: z.number(),
  wordRate: z.number(),
  decay: z.number(),
  batchSize: z.int().positive(),
  clip: z.number(),
  dropout: z.number(),
  wordDropout: z.number(),
  averaging: z.number(),
  epochs: z.int().positive(),
  patience: z.int().positive().nullable(),
  enrichment: Enrichment.optional(),
  shrinkage: z.number().optional(),
  selfTraining: z.object({
    epochs: z.int().positive(),
    batchSize: z.int().positive().optional(),
    teacher: z.object({ dropout: z.number(), wordDropout: z.number() }),
  }).optional(),
}) satisfies z.ZodType<Recipe>;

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
  enrichment: SHIPPED_ENRICHMENT,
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
  enrichment: undefined,
};

/** Ours, and no part of the reproduction. It was chosen on the 5-split's devel set. */
const strong: Recipe = {
  ...fast,
  name: "strong",
  architecture: { ...PAPER_ARCHITECTURE, leastConfidence: 0.45 },
  dropout: 0.4,
  wordDropout: 0.2,
  epochs: 16,
  selfTraining: { epochs: 3, teacher: { dropout: 0.35, wordDropout: 0.1 } },
};

export const RECIPE_NAMES = ["quick", "fast", "paper", "strong"] as const;
export type RecipeName = typeof RECIPE_NAMES[number];

/** As written for a large corpus. schedule.ts fits them to the data of a run. */
export const RECIPES: Readonly<Record<RecipeName, Recipe>> = {
  quick: { ...fast, name: "quick", epochs: 4, patience: null },
  fast,
  paper,
  strong,
};

/** The teacher's recipe, with half its student's epochs. Undefined without self-training. */
export function teacherRecipe({ selfTraining, ...recipe }: Recipe): Recipe | undefined {
  return selfTraining &&
    { ...recipe, ...selfTraining.teacher, epochs: Math.ceil(recipe.epochs / 2) };
}
