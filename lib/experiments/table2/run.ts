/** Trains one tagger of Table 2, and gathers its record. */
import {
  allSentences,
  allTypes,
  countEntities,
  countTokens,
  typedCorpus,
} from "../../corpus/sentence.ts";
import type { Method, Proposals } from "../../crf/methods/method.ts";
import { documentsOf, isDatasetName } from "../../datasets/datasets.ts";
import type { Job, JobPaths, Notify } from "../../jobs/job.ts";
import { readRecord, recordPath } from "../../jobs/records.ts";
import { countTriples, documentSizes } from "../../scoring/bootstrap.ts";
import type { CreateEncoder } from "../../tagger/encoder.ts";
import { disposeTagger } from "../../tagger/tagger.ts";
import { bestSpans } from "../../tagger/tagging.ts";
import { assess } from "../../training/assess.ts";
import { fitTagger } from "../../training/fit.ts";
import type { Results } from "../experiment.ts";
import { asJob, loadJobVectors, trainingOf } from "../tagger_job.ts";
import { datasetOf } from "../user_corpus.ts";
import { dealFolds, METHOD_SPECS, type Sample, simulateCorpora } from "./data.ts";
import { packSpans, Table2Record, type Table2Settings, unpackSpans } from "./record.ts";

async function readProposals(files: string[], corpora: Sample[]): Promise<Proposals> {
  const teachers = await Promise.all(files.map((path) => readRecord(path, Table2Record)));
  return corpora.map(({ indices }) =>
    indices.map((i) =>
      teachers.flatMap(({ proposals, settings }) => unpackSpans(proposals![i], settings.types))
    )
  );
}

/** What a caller of `compare` may put in the place of ours. */
export interface OwnParts {
  readonly method?: Method;
  readonly encoder?: CreateEncoder;
  /** A fold for each type, as indices of training sentences. */
  readonly folds?: number[][];
}

export async function runTable2Job(
  job: Job<Table2Settings>,
  paths: JobPaths,
  notify: Notify,
  own: OwnParts = {},
): Promise<Results<Table2Record>> {
  const { settings } = job;
  const { corpus, sample } = settings;
  const { train, devel, test } = await datasetOf(settings, paths);
  const documents = sample === "abstracts" && isDatasetName(corpus)
    ? await documentsOf(corpus)
    : train.map(({ document }) => document);
  const folds = own.folds ?? dealFolds(documents, settings);
  const corpora = simulateCorpora(train, settings, folds);
  const types = allTypes(corpora);
  const annotated = new Set(corpora.flatMap(({ indices }) => indices));
  const rest = train.filter((_, i) => !annotated.has(i)).map(({ tokens }) => tokens);
  const { tagger, history, teacherHistory } = await fitTagger({
    ...asJob(job, paths, notify),
    corpora,
    // Partial reads every sentence, so its rival may self-train on those that it did not pay for.
    unlabelled: settings.method === "standard-small" ? rest : [],
    method: own.method ?? METHOD_SPECS[settings.method].method,
    encoder: own.encoder,
    proposals: await readProposals(job.needs.map((id) => recordPath(paths.out, id)), corpora),
    devel: [typedCorpus(devel, types)],
    vectors: await loadJobVectors(settings, paths, { train, others: [...devel, ...test] }),
  });

  function propose(): number[][] {
    const found = bestSpans(tagger, rest);
    let next = 0;
    return train.map((_, i) => annotated.has(i) ? [] : packSpans(found[next++], settings.types));
  }

  const gold = typedCorpus(test, types);
  const { assessment, predicted } = assess(tagger, [gold]);
  const proposals = settings.method === "teacher" ? propose() : undefined;
  disposeTagger(tagger);
  const sentences = allSentences(corpora);
  return {
    training: {
      sentences: sentences.length,
      tokens: countTokens(sentences),
      entities: Object.fromEntries(types.map((type) => [type, countEntities(corpora, [type])])),
    },
    teacherEpochs: teacherHistory,
    ...trainingOf(history),
    test: assessment,
    testSpans: predicted.map((spans) => packSpans(spans, settings.types)),
    testCounts: countTriples(gold.sentences, predicted),
    testDocuments: isDatasetName(corpus) ? undefined : documentSizes(test),
    proposals,
  };
}
