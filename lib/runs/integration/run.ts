/** Trains one tagger of the integration, and tries it on every corpus's test set. */
import { type Corpus, countTokens, type Sentence, typedCorpus } from "../../corpus/sentence.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import { tag } from "../../tagger/tagging.ts";
import { wordsOf } from "../../tagger/vocabulary.ts";
import { fitTagger } from "../../training/fit.ts";
import type { Runner } from "../job.ts";
import { loadJobVectors } from "../job_vectors.ts";
import { checkpointPath, type RecordHead } from "../records.ts";
import { packSpans } from "../table2/record.ts";
import { epochEvents } from "../training_events.ts";
import { scoreType } from "./analysis.ts";
import { loadCollection, type MemberData } from "./data.ts";
import type { IntegrationRecord, IntegrationSettings, Tested } from "./record.ts";

function testOn(member: MemberData, tagger: Tagger, corpora: readonly Corpus[]): Tested {
  const { name, test, hidden } = member, tokens = test.map(({ tokens }) => tokens);
  const predicted = tag(tagger, tokens), all = predicted.flat();
  const train = corpora.flatMap(({ sentences }) => sentences), seen = wordsOf(train);
  const letters = ({ tokens }: Sentence) => tokens.join("").toLowerCase();
  const seenTexts = new Set(train.map(letters));
  return {
    corpus: name,
    sentences: test.length,
    tokens: countTokens(test),
    unseenTokens: tokens.flat().filter((token) => !seen.has(token.toLowerCase())).length,
    seenSentences: test.filter((sentence) => seenTexts.has(letters(sentence))).length,
    predicted: Object.fromEntries(
      tagger.types.map((type) => [type, all.filter((span) => span.type === type).length]),
    ),
    spans: predicted.map((spans) => packSpans(spans, tagger.types)),
    scored: corpora.flatMap(({ types: [type], sentences }) =>
      member.types.includes(type)
        ? [{ ...scoreType(type, test, predicted, sentences), hidden: type === hidden }]
        : []
    ),
  };
}

export const runIntegrationJob: Runner<IntegrationSettings> = async (job, places, tell) => {
  const { settings } = job, { method, recipe, seed } = settings;
  const members = await loadCollection(settings.collection);
  const shown = (part: "train" | "devel") =>
    settings.corpora.map(({ name, type }) =>
      typedCorpus(members.find((member) => member.name === name)![part], [type])
    );
  const corpora = shown("train"), devel = shown("devel");
  const [trained, judged] = [corpora, devel].map((all) => all.flatMap((own) => own.sentences));
  const others = [...judged, ...members.flatMap(({ test }) => test)];
  const { tagger, history, kept } = await fitTagger({
    corpora,
    devel,
    method: method === "partial" ? "partial" : "concat",
    vectors: await loadJobVectors(settings, places, trained, others),
    recipe,
    seed,
    checkpoint: checkpointPath(places.out, job.id),
    ...epochEvents(recipe, tell),
  });
  return {
    training: corpora.map(({ sentences }) => ({
      sentences: sentences.length,
      tokens: countTokens(sentences),
      entities: sentences.flatMap(({ spans }) => spans).length,
    })),
    epochs: history,
    keptEpoch: kept.epoch,
    tests: members.map((member) => testOn(member, tagger, corpora)),
  } satisfies Omit<IntegrationRecord, keyof typeof RecordHead.shape | "settings">;
};
