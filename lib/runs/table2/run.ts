/** Trains one tagger of Table 2, and gathers its record. */
import { loadDataset } from "../../corpus/datasets.ts";
import { allTypes, countTokens, typedCorpus } from "../../corpus/sentence.ts";
import { countBySentence } from "../../scoring/bootstrap.ts";
import { tag } from "../../tagger/tagging.ts";
import { assess } from "../../training/assess.ts";
import { fitTagger } from "../../training/fit.ts";
import type { Method, Proposals } from "../../training/methods.ts";
import type { Runner } from "../job.ts";
import { loadJobVectors } from "../job_vectors.ts";
import { checkpointPath, readRecord, type RecordHead, recordPath } from "../records.ts";
import { epochEvents } from "../training_events.ts";
import { type Sample, simulateCorpora } from "./data.ts";
import { packSpans, Table2Record, type Table2Settings, unpackSpans } from "./record.ts";

/** The last four have one corpus, which marks all their types, where Concat is the plain CRF. */
const MASKS: Record<Table2Settings["method"], Method> = {
  partial: "partial",
  propagate: "propagate",
  "propagate-hard": "propagate-hard",
  concat: "concat",
  "standard-small": "concat",
  "standard-all": "concat",
  "one-type": "concat",
  teacher: "concat",
};

async function readProposals(paths: string[], corpora: Sample[]): Promise<Proposals> {
  const teachers = await Promise.all(paths.map((path) => readRecord(path, Table2Record)));
  return corpora.map(({ indices }) =>
    indices.map((i) =>
      teachers.flatMap(({ proposals, settings }) => unpackSpans(proposals![i], settings.types))
    )
  );
}

export const runTable2Job: Runner<Table2Settings> = async (job, places, tell) => {
  const { settings } = job, { recipe, seed } = settings;
  const { train, devel, test } = await loadDataset(settings.corpus);
  const corpora = simulateCorpora(train, settings), types = allTypes(corpora);
  const annotated = new Set(corpora.flatMap(({ indices }) => indices));
  const rest = train.filter((_, i) => !annotated.has(i)).map(({ tokens }) => tokens);
  const { tagger, history, kept, teacherHistory } = await fitTagger({
    corpora,
    // Partial reads every sentence, so its rival may self-train on those that it did not pay for.
    unlabelled: settings.method === "standard-small" ? rest : [],
    method: MASKS[settings.method],
    proposals: await readProposals(job.needs.map((id) => recordPath(places.out, id)), corpora),
    devel: [typedCorpus(devel, types)],
    vectors: await loadJobVectors(settings, places, train, [...devel, ...test]),
    recipe,
    seed,
    checkpoint: checkpointPath(places.out, job.id),
    ...epochEvents(recipe, tell),
  });

  function propose(): number[][] {
    const found = tag(tagger, rest);
    let next = 0;
    return train.map((_, i) => annotated.has(i) ? [] : packSpans(found[next++], settings.types));
  }

  const gold = typedCorpus(test, types), { assessment, predicted } = assess(tagger, [gold]);
  const sentences = corpora.flatMap((corpus) => corpus.sentences);
  const entities = sentences.flatMap(({ spans }) => spans);
  return {
    training: {
      sentences: sentences.length,
      tokens: countTokens(sentences),
      entities: Object.fromEntries(
        types.map((type) => [type, entities.filter((span) => span.type === type).length]),
      ),
    },
    teacherEpochs: teacherHistory,
    epochs: history,
    keptEpoch: kept.epoch,
    test: assessment,
    testSpans: predicted.map((spans) => packSpans(spans, settings.types)),
    testCounts: countBySentence(gold.sentences, predicted),
    proposals: settings.method === "teacher" ? propose() : undefined,
  } satisfies Omit<Table2Record, keyof typeof RecordHead.shape | "settings">;
};
