/** Several corpora and one tagger: who supervises what, its training, and where it finds what. */
import { countEntities } from "../corpus/sentence.ts";
import type { EpochReport } from "../training/reports.ts";
import type { NamedCorpus } from "../training/sources.ts";
import type { Stage } from "../training/stages.ts";
import { heatmap } from "./charts.ts";
import type { Figure } from "./figure.ts";
import { formatNumber, mean } from "./numbers.ts";
import type { Displayable } from "./output.ts";
import { type Rows, rowsOf } from "./plots.ts";
import { progressBar } from "./progress.ts";
import { table } from "./tables.ts";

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

/** A progress bar over the epochs: `trainOnCorpora({ corpora, ...epochBar() })`. */
export function epochBar(): {
  onStage(stage: Stage): void;
  onEpoch(report: EpochReport): Promise<void>;
} {
  let bar: ReturnType<typeof progressBar>, most = 0;
  return {
    onStage({ recipe }) {
      bar = progressBar("Training", most = recipe.epochs);
      // An epoch of a large corpus is long, so the empty bar shows first.
      bar(0, "first epoch").catch(() => {/* The next step raises an interrupt again. */});
    },
    onEpoch: ({ epoch, devel }) =>
      bar(epoch, `epoch ${epoch} of at most ${most}, devel F1 ${formatNumber(devel.micro.f1, 1)}`),
  };
}

interface Found {
  method: string;
  corpus: string;
  type: string;
  role: string;
  found: number;
}

/**
 * For one method of `storedIntegration()`, the entities of each type that it finds in each test
 * set. A type's own corpus is on the diagonal, and all methods share one scale.
 */
export function whereFound(integration: Rows, method: string): Figure {
  const all = rowsOf<Found>(integration), rows = all.filter((row) => row.method === method);
  if (rows.length === 0) {
    const known = [...new Set(all.map((row) => row.method))].join(", ");
    throw new RangeError(`There are no runs of "${method}": expected one of ${known}`);
  }
  const own = all.filter(({ role }) => role === "own").map(({ corpus, type }) => [corpus, type]);
  const typeOf = new Map(own.sort() as [string, string][]), corpora = [...typeOf.keys()];
  const values = [...typeOf.values()].map((type) =>
    corpora.map((corpus) =>
      mean(rows.filter((row) => row.type === type && row.corpus === corpus).map((r) => r.found))
    )
  );
  return heatmap({
    title: `${method}: entities found in 1,000 tokens`,
    ...{ x: "Test set", y: "Predicted type", z: "Entities", digits: 1, layout: { height: 280 } },
    ...{ columns: corpora, rows: [...typeOf.values()], values },
    range: [0, Math.max(...all.map(({ found }) => found))],
  });
}
