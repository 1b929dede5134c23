/** The training loop: epochs, early stopping, and resuming. */
import { UserError } from "../base/errors.ts";
import { seededRandom } from "../base/random.ts";
import { usage } from "../base/usage.ts";
import type { Corpus } from "../corpus/sentence.ts";
import type { Loss } from "../crf/methods/loss.ts";
import { readWeights, type Tagger, writeWeights } from "../tagger/tagger.ts";
import { assess } from "./assess.ts";
import {
  type Checkpoint,
  type CheckpointSlot,
  decodeCheckpoint,
  encodeCheckpoint,
} from "./checkpoint.ts";
import type { Example } from "../crf/methods/method.ts";
import { type OptimiserState, startOptimiser } from "./optimiser.ts";
import type { Recipe } from "./recipes.ts";
import { bestEpoch, type EpochReport } from "./reports.ts";
import { trainStep } from "./step.ts";

export interface LoopOptions {
  recipe: Recipe;
  /** Chooses the epoch to keep. Each corpus judges the types that it annotates. */
  devel: readonly Corpus[];
  seed?: number;
  /** Default: the marginal likelihood. */
  loss?: Loss;
  /** Other examples, for the first epochs. */
  warmUp?: { examples: readonly Example[]; epochs: number; batchSize?: number };
  /** False leaves out the sentence error rates, whose cost grows with the cube of the types. */
  errorRates?: boolean;
  /**
   * Written after each epoch and resumed from, with the very result of an undisturbed run. The
   * caller removes it when done.
   */
  checkpoint?: CheckpointSlot;
  /** After each step, with the epochs done as a fraction. */
  onStep?(epochs: number, loss: number): void;
  onEpoch?(report: EpochReport, history: readonly EpochReport[]): unknown;
  onWarning?(message: string): void;
}

/** One pass over the examples. Returns the mean loss a sentence. */
export function trainEpoch(
  tagger: Tagger,
  optimiser: OptimiserState,
  examples: readonly Example[],
  epochsDone: number,
  { recipe, seed = 1, loss, onStep }: Omit<LoopOptions, "devel">,
): number {
  // Each epoch has a stream of its own, so a checkpoint needs no generator state.
  const random = seededRandom(seed, "epoch", epochsDone);
  const order = random.shuffled(examples);
  let total = 0;
  for (let first = 0; first < order.length; first += recipe.batchSize) {
    const batch = order.slice(first, first + recipe.batchSize);
    const value = trainStep(tagger, optimiser, batch, { recipe, epochsDone, random, loss });
    total += value * recipe.batchSize;
    onStep?.(epochsDone + (first + batch.length) / order.length, value);
  }
  return total / order.length;
}

/** Patience starts to count once the tagger finds anything: rare types begin with F1 0. */
export function isFinished(history: readonly EpochReport[], { epochs, patience }: Recipe): boolean {
  if (history.length >= epochs) return true;
  if (history.length === 0 || patience === null) return false;
  const best = bestEpoch(history);
  return best.devel.micro.f1 > 0 && history.length - best.epoch >= patience;
}

type Snapshot = ReadonlyMap<string, Float32Array>;

function snapshot({ network, wordTable }: Tagger): Snapshot {
  return readWeights(network).set("words", wordTable);
}

function restore({ network, wordTable }: Tagger, saved: Snapshot): void {
  writeWeights(network, saved);
  wordTable.set(saved.get("words")!);
}

async function findCheckpoint(options: LoopOptions): Promise<Checkpoint | undefined> {
  const { checkpoint, onWarning = console.warn } = options;
  try {
    const bytes = await checkpoint?.store.get(checkpoint.name);
    return bytes && decodeCheckpoint(bytes, checkpoint!.name);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    onWarning(`${error.message}. Starting that run again.`);
  }
}

/** Trains `tagger`, leaves it as it was at its best devel epoch, and returns every epoch's report. */
export async function train(
  tagger: Tagger,
  examples: readonly Example[],
  options: LoopOptions,
): Promise<EpochReport[]> {
  const { recipe, devel, checkpoint, warmUp, onEpoch } = options;
  if (examples.length === 0) throw new UserError("Cannot train without a sentence");
  const optimiser = startOptimiser(tagger.network);
  const { momentum, variance, average } = optimiser;
  const saved = await findCheckpoint(options);
  const history = saved?.history ?? [];
  let best = saved?.groups.best;
  if (saved) {
    restore(tagger, saved.groups.current);
    optimiser.steps = saved.steps;
    for (const [group, arrays] of Object.entries({ momentum, variance, average })) {
      for (const [name, values] of arrays) values.set(saved.groups[group].get(name)!);
    }
  }

  while (!isFinished(history, recipe)) {
    const started = performance.now();
    const before = usage();
    const warming = warmUp && history.length < warmUp.epochs ? warmUp : undefined;
    const loss = trainEpoch(tagger, optimiser, warming?.examples ?? examples, history.length, {
      ...options,
      recipe: { ...recipe, batchSize: warming?.batchSize ?? recipe.batchSize },
    });
    const trained = performance.now();
    const current = snapshot(tagger);

    writeWeights(tagger.network, average);
    const { assessment } = assess(tagger, devel, options);
    const after = usage();
    const report: EpochReport = {
      epoch: history.length + 1,
      loss,
      devel: assessment,
      seconds: Math.round(trained - started) / 1000,
      develSeconds: Math.round(performance.now() - trained) / 1000,
      cpuSeconds: Math.round(1000 * (after.cpuSeconds - before.cpuSeconds)) / 1000,
      megabytes: Math.round(after.megabytes),
    };
    history.push(report);
    if (bestEpoch(history) === report) best = structuredClone(snapshot(tagger));
    writeWeights(tagger.network, current);

    const groups = { current, best: best!, momentum, variance, average };
    const { steps } = optimiser;
    await checkpoint?.store.set(
      checkpoint.name,
      encodeCheckpoint({ history, steps, groups }),
    );
    await onEpoch?.(report, history);
  }
  restore(tagger, best!);
  return history;
}
