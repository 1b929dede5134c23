/**
 * One entity tagger from corpora that each annotate only some types.
 *
 * Tag text with the shipped model:
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadModel, tagText } from "partial-ner";
 *
 * const text = "In our hands, NF-kappa B activates the IL-2 promoter in Jurkat cells.";
 * const [first] = tagText(await loadModel(), text);
 * assert.equal(first.type, "protein");
 * assert.equal(text.slice(first.start, first.end), "NF-kappa B");
 * assert.ok(first.confidence > 0.5);
 * ```
 *
 * Train on two corpora that each mark one type, save, load, tag and score:
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as ner from "partial-ner";
 *
 * const { train, test } = ner.toyDataset({ train: 400, test: 100 });
 * const { tagger } = await ner.trainOnCorpora({
 *   // A path such as "genes.tsv" or "genes.tsv=protein" names a corpus too.
 *   corpora: [
 *     { sentences: train.slice(0, 200), types: ["protein"] },
 *     { sentences: train.slice(200), types: ["DNA"] },
 *   ],
 *   vectors: null,
 *   epochs: 6,
 * });
 *
 * const path = await Deno.makeTempFile({ suffix: ".safetensors" });
 * await ner.saveModel(path, tagger);
 * const loaded = await ner.loadModel(path);
 * await Deno.remove(path);
 *
 * const tagged = ner.tagTokens(loaded, test.map(({ tokens }) => tokens));
 * const { types } = ner.scoreSentences(test, tagged, ["protein", "DNA"]);
 * assert.ok(types.protein.f1 > 50 && types.DNA.f1 > 50);
 * ```
 *
 * Read a file that marks only genes, and add the types that it lacks:
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { completeSentences, loadModel, readSentences } from "partial-ner";
 *
 * const path = await Deno.makeTempFile({ suffix: ".jsonl" });
 * const record = { text: "Zab1 is expressed in human monocytes.", spans: [[0, 4, "gene"]] };
 * await Deno.writeTextFile(path, JSON.stringify(record));
 * const sentences = await readSentences(path);
 * await Deno.remove(path);
 *
 * const [{ spans }] = completeSentences(await loadModel(), sentences);
 * assert.deepEqual(spans.map(({ type }) => type), ["gene", "cell_type"]);
 * ```
 *
 * @module
 */
export * from "./core.ts";

// Reading and scoring files
export { readSentences } from "./formats/read.ts";
export type { Columns, Format, ReadOptions } from "./formats/options.ts";
export type { ReadListeners } from "./formats/notes.ts";
export type { Renaming } from "./formats/renaming.ts";
export type { OffsetUnit } from "./text/offsets.ts";
export { evaluateFiles, type FileEvaluationOptions } from "./scoring/files.ts";
export type { EvaluationOptions } from "./scoring/evaluate.ts";
export type { Findings } from "./scoring/report.ts";

// Models, word vectors and pretrained encoders
export { loadModel, type ReadModelOptions, saveModel } from "./tagger/model_file.ts";
export { loadVectors, SHIPPED_VECTORS } from "./vectors/load.ts";
export { openEncoder } from "./features/store.ts";

// Training

export { checkpointFile } from "./training/checkpoint_files.ts";
export { type Trained } from "./training/save.ts";
export { fitTagger, trainOnCorpora } from "./training/train_on_corpora.ts";
export type { TrainOptions } from "./training/options.ts";
export type { Schedule } from "./training/schedule.ts";
export type { MethodChoice } from "./training/method.ts";
export type { CorpusSource, Reading, StatedAnnotation } from "./training/sources.ts";
export type { StatedTerms, TermSource, TextSource } from "./training/raw_text.ts";
export type { Provenance } from "./training/save.ts";

// What to annotate next
export { suggestQuestions } from "./active/suggest.ts";
export type { Expectation, Suggestion, Suggestions, SuggestOptions } from "./active/suggest.ts";
export type { TypeExpectation } from "./active/suggest.ts";
export type { Asking } from "./active/bits.ts";
export type { Origin } from "./active/pool.ts";
