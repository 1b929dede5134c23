/** What training reports, as it is stored in checkpoints and run records. */
import { z } from "zod";

const count = z.int().nonnegative();

const Score = z.object({
  precision: z.number(),
  recall: z.number(),
  f1: z.number(),
  correct: count,
  predicted: count,
  gold: count,
});

export const Assessment = z.object({
  micro: Score,
  types: z.record(z.string(), Score),
  /** Sentence error rates from 0 to 1, each over the sentences whose annotation decides it. */
  errorRates: z.object({
    /** E_all (Equation 2); null if no sentence is fully typed. */
    all: z.number().nullable(),
    /** E_𝒯 (Equation 3) for each single type. */
    types: z.record(z.string(), z.number()),
  }),
});
export type Assessment = z.infer<typeof Assessment>;

export const EpochReport = z.object({
  /** From 1. */
  epoch: z.int().positive(),
  /** The mean loss a sentence while training, with dropout. */
  loss: z.number(),
  devel: Assessment,
  /** Wall time of the training steps, and of scoring devel. */
  seconds: z.number(),
  develSeconds: z.number(),
  /** Processor time of both, which other programs on the machine disturb less. */
  cpuSeconds: z.number(),
  /** The process's resident memory. */
  megabytes: z.number(),
});
export type EpochReport = z.infer<typeof EpochReport>;

/** The first epoch with the highest devel micro F1. */
export function bestEpoch(history: readonly EpochReport[]): EpochReport {
  return history.reduce((best, next) => next.devel.micro.f1 > best.devel.micro.f1 ? next : best);
}
