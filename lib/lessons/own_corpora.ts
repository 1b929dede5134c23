/** What lesson 9 shows while the reader trains and tests a tagger on corpora of their own. */
import { countEntities } from "../corpus/sentence.ts";
import { scoreSentences } from "../scoring/f1.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { tagTokens } from "../tagger/entities.ts";
import { isFinished } from "../training/loop.ts";
import type { Recipe } from "../training/recipes.ts";
import type { EpochReport } from "../training/reports.ts";
import type { NamedCorpus } from "../training/sources.ts";
import type { Stage } from "../training/stages.ts";
import { note } from "./output/notes.ts";
import { formatNumber } from "./output/numbers.ts";
import type { Displayable } from "./output/output.ts";
import { progressBar } from "./output/progress.ts";
import { table } from "./output/tables.ts";
import { ownFolder } from "../jobs/records.ts";

/** Each corpus's entities of each type, with a dash where it does not annotate the type. */
export function supervisionTable(corpora: readonly NamedCorpus[]): Displayable {
  const rows = corpora.map((corpus) => ({
    corpus: corpus.name,
    sentences: corpus.sentences.length,
    // The space keeps a type apart from a column of the same name.
    ...Object.fromEntries(
      corpus.types.map((type) => [`${type} `, countEntities([corpus], [type])]),
    ),
  }));
  return table(rows, { caption: "Who supervises what: entities marked" });
}

/**
 * A tagger's scores on a test corpus, for each type that both know. A note names the types that the
 * tagger lacks, since a score of 0 on those would say nothing of it.
 */
export function testScores(tagger: Tagger, test: NamedCorpus): Displayable[] {
  const shared = test.types.filter((type) => tagger.types.includes(type));
  const lacking = test.types.filter((type) => !shared.includes(type));
  const advice = `${test.name} marks ${lacking.join(", ")}, ` +
    `but the model knows only ${tagger.types.join(", ")}. ` +
    "Rename a type that is the same thing, or train on a corpus that has it.";
  const notes = lacking.length ? [note(advice, { title: "Not scored", tone: "warning" })] : [];
  if (!shared.length) return notes;

  const found = tagTokens(tagger, test.sentences.map(({ tokens }) => tokens));
  const { micro, types } = scoreSentences(test.sentences, found, shared);
  const rows = Object.entries(types).map(([type, score]) => ({ type, ...score }));
  if (rows.length > 1) rows.push({ type: "all of these", ...micro });
  const caption = `Test scores on ${test.name}`;
  return [table(rows, { caption, digits: 1, headings: { f1: "F1" } }), ...notes];
}

/** A progress bar over the epochs: `trainOnCorpora({ corpora, ...epochBar() })`. */
export function epochBar(): {
  onStage(stage: Stage): void;
  onEpoch(report: EpochReport, history: readonly EpochReport[]): Promise<void>;
} {
  let bar: ReturnType<typeof progressBar>;
  let recipe: Recipe;
  return {
    onStage(stage) {
      recipe = stage.recipe;
      bar = progressBar("Training", recipe.epochs);
      // An epoch of a large corpus is long, so the empty bar shows first.
      bar(0, "first epoch").catch(() => {/* The next step raises an interrupt again. */});
    },
    onEpoch({ epoch, devel }, history) {
      const most = recipe.epochs;
      const f1 = formatNumber(devel.micro.f1, 1);
      const status = `epoch ${epoch} of at most ${most}, devel F1 ${f1}`;
      const stopsEarly = epoch < most && isFinished(history, recipe);
      return stopsEarly ? bar(most, `${status}. Finished: F1 no longer rises`) : bar(epoch, status);
    },
  };
}

/** The path of `outputs/local/models/NAME.safetensors` in this checkout, which git ignores. */
export function modelPath(name: string): string {
  return `${ownFolder()}/models/${name}.safetensors`;
}
