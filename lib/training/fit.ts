/** Fitting: from corpora in memory to a trained tagger. It opens no file. */
import { UserError } from "../base/errors.ts";
import { checkOptions } from "../base/options.ts";
import { seededRandom } from "../base/random.ts";
import { allSentences, allTypes } from "../corpus/sentence.ts";
import { fineTypes } from "../corpus/subtypes.ts";
import { buildMask, pathMask } from "../crf/masks.ts";
import { buildExamples } from "../crf/methods/examples.ts";
import type { Example } from "../crf/methods/method.ts";
import { methodOf } from "../crf/methods/mod.ts";
import { growTagger } from "../tagger/grow.ts";
import { guidelinesOf } from "../tagger/guidelines.ts";
import { createTagger, disposeTagger, type Tagger } from "../tagger/tagger.ts";
import { bestPaths } from "../tagger/tagging.ts";
import { buildVocabulary } from "../tagger/vocabulary.ts";
import { teacherCheckpoint } from "./checkpoint.ts";
import { alignCopies, groupCopies, mergeExamples } from "./copies.ts";
import { type LoopOptions, train } from "./loop.ts";
import { checkRecalls } from "./method.ts";
import { FIT_OPTIONS, type FitOptions } from "./fit_options.ts";
import { teacherRecipe } from "./recipes.ts";
import { bestEpoch, type EpochReport } from "./reports.ts";
import { scheduleFor } from "./schedule.ts";

export interface Fit {
  /** The tagger as it was at its best devel epoch. */
  readonly tagger: Tagger;
  readonly history: EpochReport[];
  readonly best: EpochReport;
  /** The teacher's epochs, if the tagger was self-trained. */
  readonly teacherHistory?: EpochReport[];
}

/** Whether some token may take more than one label. If none may, a teacher has nothing to add. */
export function isOpen({ tokens, allowed }: Example): boolean {
  return allowed.reduce((sum, flag) => sum + flag, 0) > tokens.length;
}

/** Each example narrowed to the teacher's best path, given its annotation. */
export function complete(teacher: Tagger, examples: readonly Example[]): Example[] {
  const completed = new Map<Example, Example>();
  for (const [guideline, group] of Map.groupBy(examples, ({ guideline }) => guideline)) {
    const paths = bestPaths(
      { ...teacher, guideline },
      group.map(({ tokens }) => tokens),
      group.map(({ allowed }) => allowed),
      group.map(({ factors }) => factors),
    );
    group.forEach((example, s) => {
      const allowed = pathMask(teacher.labels, paths[s]);
      completed.set(example, { ...example, allowed, factors: undefined });
    });
  }
  return examples.map((example) => completed.get(example)!);
}

/** From corpora to one trained tagger of all their types. */
export async function fitTagger(given: FitOptions): Promise<Fit> {
  checkOptions("fitTagger", FIT_OPTIONS, given);
  const { proposals, vectors, checkpoint, init, mergeCopies, seed = 1 } = given;
  const corpora = mergeCopies ? alignCopies(given.corpora) : given.corpora;
  const method = methodOf(given.method ?? "partial");
  const recipe = scheduleFor(corpora, method, given);
  const options = { ...given, recipe };
  if (method.needsTeachers && !proposals) {
    throw new UserError(
      `Cannot fit the ${method.name} method without its teachers' proposals. ` +
        "trainOnCorpora trains the teachers for you",
    );
  }
  if (mergeCopies && (method.needsTeachers || method.trustsOutside)) {
    throw new UserError(`Cannot use mergeCopies: the ${method.name} method keeps corpora apart`);
  }
  if (recipe.enrichment && vectors && !vectors.subwords) {
    throw new UserError(
      `The ${recipe.name} recipe reads subword vectors, and the core opens no files. Import ` +
        'fitTagger from "partial-ner", or pass the vectors through enrichVectors',
    );
  }
  const { subtypes = init?.subtypes } = options;
  const guidelines = guidelinesOf(corpora, subtypes);
  checkRecalls(corpora, init?.types, subtypes);
  // The vocabulary counts words, so it too must see a merged sentence once.
  const sentences = mergeCopies
    ? groupCopies(corpora).map(([{ sentence }]) => sentence)
    : allSentences(corpora);
  const typing = {
    types: fineTypes(subtypes ?? {}, allTypes(corpora)),
    subtypes,
    guidelines: guidelines.length > 0 ? guidelines : undefined,
  };
  const tagger = init ? growTagger(init, { ...typing, sentences, seed }) : createTagger({
    ...options,
    ...typing,
    vocabulary: buildVocabulary(sentences, vectors?.words),
    architecture: recipe.architecture,
  });
  const { labels } = tagger;
  const separate = buildExamples(method, labels, corpora, proposals, subtypes);
  const examples = mergeCopies ? mergeExamples(corpora, separate) : separate;

  // Noisy self-training: a teacher completes the annotation with its best allowed paths. The student
  // learns first from those, under heavier noise, and then from the annotation itself, which undoes
  // the teacher's mistakes where it can.
  const ofTeacher = teacherRecipe(recipe);
  const { unlabelled = [], onRole } = options;
  let warmUp: LoopOptions["warmUp"];
  let teacherHistory: EpochReport[] | undefined;
  if (ofTeacher && (unlabelled.length > 0 || examples.some(isOpen))) {
    onRole?.("teacher", ofTeacher);
    const teacher = await fitTagger({
      ...options,
      recipe: ofTeacher,
      seed: seededRandom(seed, "teacher").integer(2 ** 32),
      checkpoint: checkpoint && { ...checkpoint, name: teacherCheckpoint(checkpoint.name) },
    });
    const open = unlabelled
      .map((tokens) => ({ tokens, allowed: buildMask(labels, tokens.length, () => true) }));
    const completed = complete(teacher.tagger, [...examples, ...open]);
    const { epochs, batchSize } = recipe.selfTraining!;
    warmUp = { examples: completed, epochs, batchSize };
    teacherHistory = teacher.history;
    disposeTagger(teacher.tagger);
    onRole?.("student", recipe);
  }
  const history = await train(tagger, examples, { ...options, warmUp, loss: method.loss });
  // Subword vectors are attached after training. During it they would undo word dropout.
  const subwords = tagger.subwords ?? vectors?.subwords;
  return { tagger: { ...tagger, subwords }, history, best: bestEpoch(history), teacherHistory };
}
