/** Planning: a run's method, its stages and its word vectors. */
import { UserError } from "../base/errors.ts";
import { allSentences, allTypes } from "../corpus/sentence.ts";
import { fineTypes } from "../corpus/subtypes.ts";
import { openEncoder } from "../features/store.ts";
import { checkModelDestination } from "./checkpoint_files.ts";
import {
  compareCorpora,
  describeMarks,
  describeRemedy,
  type Overlap,
  remediesFor,
} from "./comparison.ts";
import { charactersOf, groupCopies } from "./copies.ts";
import { continuing } from "./init.ts";
import { mergesCopies, settleRecalls } from "./method.ts";
import type { TrainOptions } from "./options.ts";
import type { TrainingData } from "./read.ts";
import { planStage, planTeachers } from "./stages.ts";
import { coverageWarnings, loadRunVectors, textOf } from "./vectors.ts";

/** Any two samples share a few headings. Past this share, a devel set's score is inflated. */
const MOST_SHARE_TRAINED_ON = 0.1;

/**
 * Compares the corpora, and adds to the warnings. `merges` says whether the method merges copies.
 */
function findOverlap(data: TrainingData, merges: boolean): Overlap {
  const { devel, warnings } = data;
  // Matches of terms are left out, since they yield wherever an annotator differs.
  const corpora = data.corpora.filter(({ fromTerms }) => !fromTerms);
  const comparison = compareCorpora(corpora, data.subtypes);
  const merged = merges && new Set(corpora.map(({ guideline }) => guideline)).size === 1;
  const commonest = comparison.spans.find(({ kind }) => kind !== "agreed");
  if (commonest) {
    const { shared, conflicts } = comparison;
    const [first, second] = commonest.corpora.map((corpus, side) =>
      `${corpora[corpus].name} marks ${describeMarks(commonest, side)}`
    );
    const outcome = merged
      ? "On the disputed tokens training allows either reading, and teaches neither."
      : "This run keeps the corpora apart, so each of them teaches its own reading.";
    warnings.push(
      `The corpora contradict each other in ${conflicts} of their ${shared} shared sentences: ` +
        `${first} where ${second}, for example. ${outcome} inspect lists the conflicts.`,
    );
  }
  warnings.push(...remediesFor(corpora, comparison).map(describeRemedy));

  const trained = new Set(allSentences(corpora).map(charactersOf));
  const inDevel = devel.map(({ name, sentences }) => {
    const { length } = sentences.filter((sentence) => trained.has(charactersOf(sentence)));
    if (length > MOST_SHARE_TRAINED_ON * sentences.length) {
      warnings.push(
        `${length} of the ${sentences.length} sentences of ${name} are in a training corpus too, ` +
          "so its scores will be higher than those on new text.",
      );
    }
    return length;
  });
  return { ...comparison, merged, inDevel };
}

/**
 * Decides all that is left before any time is spent on training, and tells the caller what it
 * found.
 */
export async function planTraining(data: TrainingData, options: TrainOptions) {
  const { devel, subtypes, init, vectorFile, warnings } = data;
  const { seed = 1, recipe, epochs, out, onWarning = console.warn } = options;
  if (out !== undefined) await checkModelDestination(out, data.inputs);
  const { corpora, method, warnings: doubts } = settleRecalls(
    data.corpora,
    devel,
    options,
    subtypes,
  );
  warnings.push(...doubts);
  const merges = mergesCopies(options);
  const overlap = findOverlap({ ...data, corpora }, merges);

  const schedule = {
    seed,
    recipe,
    epochs,
    subwords: vectorFile === null ? false : options.subwords,
  };
  const raw = allSentences(data.text).map(({ tokens }) => tokens);
  const unlabelled = raw.length > 0 ? raw : undefined;
  const mergeCopies = merges && groupCopies(corpora).some(({ length }) => length > 1) || undefined;
  const planned = planStage(corpora, devel, {
    ...schedule,
    method,
    subtypes,
    unlabelled,
    mergeCopies,
  });
  if (unlabelled && !planned.recipe.selfTraining) {
    throw new UserError(
      "Cannot use --text: it needs two epochs or more, and a recipe of your own needs selfTraining",
    );
  }
  const types = fineTypes(subtypes ?? {}, allTypes(corpora));
  const model = init
    ? { ...planned, recipe: continuing(planned.recipe, init.tagger, types) }
    : planned;

  const text = textOf({ corpora, devel, unlabelled });
  const pretrained = vectorFile === null
    ? undefined
    : await loadRunVectors(vectorFile, model.recipe, text, options.spareWords);
  if (pretrained) warnings.push(...coverageWarnings(corpora, pretrained.inFile));
  if (model.selection === "training") {
    warnings.push(
      "There are too few entities to hold any out, so the epoch is chosen on the training " +
        "sentences, and the scores say nothing about new text.",
    );
  }
  const [encoder, features] = typeof options.encoder === "string"
    ? [undefined, await openEncoder(options.encoder)]
    : [options.encoder];

  options.onStart?.(corpora, devel, init?.tagger.types ?? [], types, overlap);
  for (const warning of new Set(warnings)) onWarning(warning);
  return {
    ...data,
    corpora,
    overlap,
    teachers: planTeachers(model, schedule),
    model,
    /** The options of `fitTagger` that every stage has. */
    shared: { seed, encoder, features, vectors: pretrained?.used },
    spareVectors: pretrained?.spare,
    sentences: [...text.train, ...text.others],
  };
}

export type Plan = Awaited<ReturnType<typeof planTraining>>;
