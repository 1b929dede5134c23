/** Trains one tagger of the integration, and tries it on every corpus's test set. */
import { type Corpus, countTokens, type Sentence, typedCorpus } from "../../corpus/sentence.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import { tag } from "../../tagger/tagging.ts";
import { wordsOf } from "../../tagger/vocabulary.ts";
import { fitTagger } from "../../training/fit.ts";
import type { Experiment } from "../experiment.ts";
import { packSpans } from "../table2/record.ts";
import { asJob, loadJobVectors } from "../tagger_job.ts";
import { scoreType } from "./analysis.ts";
import { loadCollection, type MemberData } from "./data.ts";
import type { IntegrationRecord, Tested } from "./record.ts";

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

export const runIntegrationJob: Experiment<IntegrationRecord>["run"] = async (
  job,
  places,
  tell,
) => {
  const { settings } = job, { method } = settings;
  const members = await loadCollection(settings.collection);
  const shown = (part: "train" | "devel") =>
    settings.corpora.map(({ name, type }) =>
      typedCorpus(members.find((member) => member.name === name)![part], [type])
    );
  const corpora = shown("train"), devel = shown("devel");
  const [trained, judged] = [corpora, devel].map((all) => all.flatMap((set) => set.sentences));
  const others = [...judged, ...members.flatMap(({ test }) => test)];
  const { tagger, history, best } = await fitTagger({
    ...asJob(job.id, settings, places, tell),
    corpora,
    devel,
    method: method === "partial" ? "partial" : "concat",
    vectors: await loadJobVectors(settings, places, trained, others),
  });
  return {
    training: corpora.map(({ sentences }) => ({
      sentences: sentences.length,
      tokens: countTokens(sentences),
      entities: sentences.flatMap(({ spans }) => spans).length,
    })),
    epochs: history,
    keptEpoch: best.epoch,
    tests: members.map((member) => testOn(member, tagger, corpora)),
  };
};
