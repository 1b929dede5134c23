import { z } from "zod";

export const Architecture = z.object({
  characterDimensions: z.int().positive(),
  /** Units a direction; 0 leaves the character LSTM out. */
  characterUnits: z.int().nonnegative(),
  /** Pretrained vectors bring their own width. */
  wordDimensions: z.int().positive(),
  wordUnits: z.int().positive(),
  wordLayers: z.int().positive(),
  /** Weights for each label pair (Section 2.2), or the usual emission plus transition. */
  potential: z.enum(["pairwise", "emission-transition"]),
  /** Whether illegal IOBES steps are forbidden. */
  constrained: z.boolean(),
  /** An entity on the best path is reported only if its probability is at least this. */
  leastConfidence: z.number().optional(),
});
export type Architecture = z.infer<typeof Architecture>;

/** The sizes of the paper's appendix. The constraints are our addition. */
export const PAPER_ARCHITECTURE: Architecture = {
  characterDimensions: 30,
  characterUnits: 64,
  wordDimensions: 200,
  wordUnits: 50,
  wordLayers: 2,
  potential: "pairwise",
  constrained: true,
};
