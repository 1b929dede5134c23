/** Saving: the finished model, its closing score, and what its file says of how it was made. */
import { basename, dirname, resolve } from "node:path";
import { allSentences, allTypes, type Corpus, type Span } from "../corpus/sentence.ts";
import type { Method } from "../crf/methods/method.ts";
import type { Renaming } from "../formats/renaming.ts";
import { type Score, scoreEntities } from "../scoring/f1.ts";
import { seenIn } from "../scoring/mistakes.ts";
import { type F1Interval, uncertaintyOf, type Units, unitsOf } from "../scoring/uncertainty.ts";
import { saveModel } from "../tagger/model_file.ts";
import { asQuantised } from "../tagger/model_format.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { assess } from "./assess.ts";
import { removeCheckpoints } from "./checkpoint_files.ts";
import type { Overlap } from "./comparison.ts";
import { fingerprintCorpus } from "./fingerprint.ts";
import type { Fit } from "./fit.ts";
import { type Origin, restoreWords } from "./init.ts";
import type { TrainOptions } from "./options.ts";
import type { Plan } from "./plan.ts";
import type { Recipe } from "./recipes.ts";
import type { Assessment, EpochReport } from "./reports.ts";
import { type NamedCorpus, type Supervision, supervisionOf } from "./sources.ts";
import type { Stage } from "./stages.ts";
import { withWords } from "./vectors.ts";

/**
 * A model's devel score. One that was judged on its own training sentences has neither `interval`
 * nor `unseen`. One that had only matches of terms to judge by is scored on no entity, and has no
 * `types`.
 */
interface ClosingScore extends Pick<Assessment, "micro" | "types"> {
  /** The interval of the micro F1. */
  readonly interval?: F1Interval;
  /** The score on the entities whose words are no entity of the training sentences. */
  readonly unseen?: { readonly micro: Score; readonly interval: F1Interval };
}

/** A passage has about as many sentences as an abstract, or fewer if that would leave too few. */
const PASSAGE_LENGTH = 10;
const FEWEST_PASSAGES = 4;

/**
 * A given devel set is resampled as `evaluate` would do it. Held-out sentences are known to be
 * neighbours, so unless they lie in enough marked documents, *passages* stand in for those. On runs
 * of 40 to 300 sentences of JNLPBA, the interval by passage held the true F1 about 93% of the time,
 * and that by sentence 81%.
 */
function develUnits(devel: readonly Corpus[], heldOut: boolean): Units {
  const marks = devel.flatMap(({ sentences }, c) =>
    sentences.map(({ document }) => ({ document: document && `${c} ${document}` }))
  );
  const usual = unitsOf(marks);
  const { length } = marks;
  if (!heldOut || usual.unit === "document" && marks.every(({ document }) => document)) {
    return usual;
  }
  const count = Math.max(FEWEST_PASSAGES, Math.round(length / PASSAGE_LENGTH));
  if (count >= length) return usual;
  const edge = (p: number) => Math.round(p * length / count);
  return { unit: "passage", sizes: Array.from({ length: count }, (_, p) => edge(p + 1) - edge(p)) };
}

export function closingScore(
  tagger: Tagger,
  { corpora, devel, selection }: Pick<Stage, "corpora" | "devel" | "selection">,
): ClosingScore {
  if (selection === "matches") return scoreEntities([], [], []);
  const { gold, predicted, assessment } = assess(tagger, devel, { errorRates: false });
  const { micro, types } = assessment;
  if (selection === "training") return { micro, types };
  const units = develUnits(devel, selection === "held-out");

  const isSeen = seenIn(allSentences(corpora));
  const judged = allSentences(devel);
  const unseen = (side: readonly (readonly Span[])[]) =>
    side.map((spans, s) =>
      spans.filter(({ start, end }) => !isSeen(judged[s].tokens.slice(start, end).join("")))
    );
  const unseenGold = unseen(gold);
  const unseenPredicted = unseen(predicted);
  return {
    micro,
    types,
    interval: uncertaintyOf(units, gold, predicted).interval,
    unseen: {
      micro: scoreEntities(unseenGold, unseenPredicted, Object.keys(types)).micro,
      interval: uncertaintyOf(units, unseenGold, unseenPredicted).interval,
    },
  };
}

function startingF1(init: Tagger, { devel, selection }: Stage): number | undefined {
  const isComparable = allTypes(devel).every((type) => init.types.includes(type));
  if (!isComparable || selection === "matches") return;
  return assess(init, devel, { errorRates: false }).assessment.micro.f1;
}

/** It has no date, and no path of the machine. */
export interface Provenance {
  readonly init?: Origin;
  readonly method: string;
  /** The numbers that the method was made with, such as the entity ratio. */
  readonly methodSettings?: Method["settings"];
  /** The recipe as it ran: fitted to the size of the corpora, and with any `epochs` given. */
  readonly recipe: Recipe;
  readonly seed: number;
  readonly renaming: Renaming;
  /** Which corpus supervised which type, less any sentences held out. */
  readonly corpora: readonly (Supervision & { sha256: string })[];
  /** The sentences that stood in several corpora, if any did, and those of them with a conflict. */
  readonly overlap?: Pick<Overlap, "shared" | "conflicts" | "merged">;
  readonly selection: Stage["selection"];
  readonly devel: readonly (Supervision & { sha256: string })[];
  /** The number of unannotated sentences that it self-trained on. */
  readonly unlabelledSentences?: number;
  /** The name of the file of pretrained vectors. */
  readonly vectors: string | null;
  readonly epochs: number;
  readonly keptEpoch: number;
  /** The scores of the model as it is saved. */
  readonly develScores: ClosingScore;
  /** The F1 of `init` on the same sentences, if it had all of their types. */
  readonly initF1?: number;
}

/** A file goes by its last name, with its folder's only where that tells two files apart. */
function publicName({ name, path }: NamedCorpus, all: readonly NamedCorpus[]): string {
  if (path === undefined) return name;
  const last = basename(path);
  const whole = resolve(path);
  const shared = all.some((other) =>
    other.path !== undefined && basename(other.path) === last && resolve(other.path) !== whole
  );
  return shared ? `${basename(dirname(whole))}/${last}` : last;
}

export interface Trained {
  /** The tagger of the best devel epoch, as it is scored and saved. `disposeTagger` frees it. */
  readonly tagger: Tagger;
  readonly provenance: Provenance;
  /** Empty if only matches of terms chose the epoch, since a score on those says nothing. */
  readonly history: readonly EpochReport[];
}

/** Gives the tagger back the words that waited outside training, then scores and saves it. */
export async function saveTrained(fit: Fit, plan: Plan, options: TrainOptions): Promise<Trained> {
  const { model, init, convention, spareVectors, vectorFile, overlap } = plan;
  const { corpora, devel, method, selection } = model;
  const { out, quantise, rename = {}, onWarning = console.warn } = options;
  let whole: Tagger = { ...fit.tagger, convention, trainable: undefined };
  if (init) whole = restoreWords(whole, init.tagger);
  if (spareVectors) whole = withWords(whole, spareVectors);
  const tagger = quantise ? asQuantised(whole) : whole;
  if (fit.best.devel.micro.f1 === 0) {
    onWarning("The tagger found no devel entity in any epoch. It needs more epochs or more data.");
  }

  const describe = (corpus: NamedCorpus) => ({
    ...supervisionOf(corpus),
    name: publicName(corpus, [...corpora, ...devel]),
    sha256: fingerprintCorpus(corpus),
  });
  const { shared, conflicts, merged } = overlap;
  const provenance = {
    method: method.name,
    recipe: model.recipe,
    seed: plan.shared.seed,
    renaming: rename,
    selection,
    init: init?.origin,
    methodSettings: method.settings,
    corpora: corpora.map(describe),
    overlap: shared > 0 ? { shared, conflicts, merged } : undefined,
    devel: devel.map(describe),
    unlabelledSentences: model.unlabelled?.length,
    vectors: vectorFile && basename(vectorFile),
    epochs: fit.history.length,
    keptEpoch: fit.best.epoch,
    develScores: closingScore(tagger, model),
    initF1: init && startingF1(init.tagger, model),
  };
  if (out !== undefined) {
    await saveModel(out, whole, { provenance, quantise });
    removeCheckpoints(out);
  }
  return { tagger, provenance, history: selection === "matches" ? [] : fit.history };
}
