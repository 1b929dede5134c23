/** Hashes of all that decides a run, so that it resumes only from checkpoints of its own. */
import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { seededRandom } from "../base/random.ts";
import { allTypes, type Corpus, markedSpans } from "../corpus/sentence.ts";
import { fineTypes, type Subtypes } from "../corpus/subtypes.ts";
import { buildExamples } from "../crf/methods/examples.ts";
import type { Method, Proposals } from "../crf/methods/method.ts";
import { METHODS } from "../crf/methods/mod.ts";
import type { Architecture } from "../tagger/architecture.ts";
import type { CreateEncoder } from "../tagger/encoder.ts";
import { createTagger, disposeTagger, readWeights, writeWeights } from "../tagger/tagger.ts";
import { buildVocabulary } from "../tagger/vocabulary.ts";
import type { FitOptions } from "./fit_options.ts";
import type { Stage } from "./stages.ts";
import { computeGradients } from "./step.ts";

const PROBE = { batchSize: 16, dropout: 0.25, wordDropout: 0 };
const LONGEST_PROBE_SENTENCE = 100;
/** Untrained weights give a flat distribution. Larger ones reach a loss's clips and thresholds. */
const WEIGHT_SCALES = [1, 8];

/** In place of teachers: each type, on the first token of every sentence. */
function madeUpProposals(corpora: readonly Corpus[]): Proposals {
  const spans = allTypes(corpora).map((type) => ({ start: 0, end: 1, type }));
  return corpora.map(({ sentences }) => sentences.map(() => spans));
}

/**
 * The SHA-256 of the code's source, of its mask for every sentence, and of its loss and gradients
 * on one fixed batch. The source alone is not enough, since a function may close over a number that
 * has changed. Empty for the paper's methods with the BiLSTM, which their names identify.
 */
export function fingerprintCode(
  { method, encoder }: { method: Method; encoder?: CreateEncoder },
  run: { corpora: readonly Corpus[]; subtypes?: Subtypes; architecture: Architecture },
): string {
  if (Object.values(METHODS).includes(method) && !encoder) return "";
  const { corpora, subtypes, architecture } = run;
  const hash = createHash("sha256").update([method.mask, method.loss, encoder].join());
  const tagger = createTagger({
    types: fineTypes(subtypes ?? {}, allTypes(corpora)),
    vocabulary: buildVocabulary(corpora.flatMap(({ sentences }) => sentences.slice(0, 100))),
    architecture,
    encoder,
  });
  try {
    const proposals = method.needsTeachers ? madeUpProposals(corpora) : undefined;
    const examples = buildExamples(method, tagger.labels, corpora, proposals, subtypes);
    for (const { allowed } of examples) hash.update(Uint8Array.from(allowed));

    const short = examples.filter(({ tokens }) => tokens.length <= LONGEST_PROBE_SENTENCE);
    const batch = short.length > 0
      ? seededRandom(1, "probe").shuffled(short).slice(0, PROBE.batchSize)
      : examples.slice(0, 1);
    const untrained = [...readWeights(tagger.network)];
    for (const scale of WEIGHT_SCALES) {
      const scaled = untrained.map(([name, values]) =>
        [name, values.map((x) => scale * x)] as const
      );
      writeWeights(tagger.network, new Map(scaled));
      const result = computeGradients(tagger, batch, PROBE, seededRandom(1), method.loss);
      hash.update(String(result.loss));
      for (const gradient of result.gradients) hash.update(gradient);
    }
  } finally {
    disposeTagger(tagger);
  }
  return hash.digest("hex");
}

/** Raise this when the same data and settings would train differently, to retire old checkpoints. */
const RESULTS_VERSION = 1;

/** The SHA-256 of a corpus as training sees it, however its file was named or laid out. */
export function fingerprintCorpus({ types, sentences }: Corpus): string {
  const hash = createHash("sha256").update(JSON.stringify(types));
  for (const sentence of sentences) {
    const spans = markedSpans(sentence).map(({ start, end, type }) => [start, end, type]);
    hash.update(JSON.stringify([sentence.tokens, spans]));
  }
  return hash.digest("hex");
}

/** The SHA-256 of all that decides a stage's result. `teachers` are their fingerprints. */
export function fingerprintStage(
  { corpora, devel, method, recipe, subtypes, mergeCopies, unlabelled = [] }: Stage,
  shared: Pick<FitOptions, "seed" | "vectors" | "encoder" | "features"> & {
    teachers?: string[];
    initHash?: string;
  },
): string {
  const { seed, vectors, encoder, teachers, initHash } = shared;
  const wordDimensions = vectors?.dimensions ?? recipe.architecture.wordDimensions;
  const architecture = { ...recipe.architecture, wordDimensions };
  const code = fingerprintCode({ method, encoder }, { corpora, subtypes, architecture });
  const data = [corpora, devel].map((side) => side.map(fingerprintCorpus));
  const guidelines = [...corpora, ...devel].map(({ guideline }) => guideline);
  const extras = [
    shared.features?.id.revision,
    method.settings,
    subtypes,
    guidelines.some(Boolean) ? guidelines : undefined,
    corpora.some(({ recall }) => recall) ? corpora.map(({ recall }) => recall) : undefined,
    mergeCopies,
  ];
  const hash = createHash("sha256");
  for (const tokens of unlabelled) hash.update(JSON.stringify(tokens));
  return hash
    .update(stringify([RESULTS_VERSION, data, method.name, recipe, seed, teachers]))
    .update(stringify([vectors?.dimensions, vectors?.words]))
    .update(vectors?.values ?? "")
    .update([code, initHash, ...extras.map((extra) => stringify(extra))].join(""))
    .digest("hex");
}
