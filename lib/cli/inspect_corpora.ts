/** `inspect A B C`: the types of each corpus, what they share, and where they differ. */
import { asMarkdown } from "../base/grid.ts";
import {
  type Comparison,
  describeMarks,
  describeRemedy,
  remediesFor,
} from "../training/comparison.ts";
import { type NamedCorpus, supervisionOf } from "../training/sources.ts";
import { formatSupervision } from "./train_tables.ts";

/** The comparison as `--json` prints it, with corpora by name. */
export function comparisonAsJson(
  corpora: readonly NamedCorpus[],
  comparison: Comparison,
  most?: number,
) {
  const named = <T extends { corpora: readonly number[] }>(rows: readonly T[]) =>
    rows.slice(0, most).map((row) => ({
      ...row,
      corpora: row.corpora.map((c) => corpora[c].name),
    }));
  return {
    ...comparison,
    pairs: named(comparison.pairs),
    spans: named(comparison.spans),
    names: named(comparison.names),
    remedies: remediesFor(corpora, comparison),
  };
}

/** Each table shows its first `most` rows. */
export function formatComparison(
  corpora: readonly NamedCorpus[],
  comparison: Comparison,
  most: number,
): string {
  const { shared, conflicts, pairs, spans, names } = comparison;
  const nameOf = (corpus: number) => corpora[corpus].name;
  /** The last `numbers` columns hold numbers. No rows make no table. */
  function table(caption: string, header: string[], numbers: number, rows: unknown[][]): string[] {
    if (rows.length === 0) return [];
    return [asMarkdown({
      caption: rows.length > most ? `${caption} (${most} of ${rows.length} rows)` : caption,
      header,
      rows: rows.slice(0, most).map((row) => row.map(String)),
      textColumns: header.length - numbers,
    })];
  }
  const remedies = remediesFor(corpora, comparison).map((remedy) =>
    `- ${describeRemedy(remedy)}\n`
  );
  return [
    formatSupervision(corpora.map(supervisionOf)),
    `Shared sentences: ${shared}\nShared sentences with conflicts: ${conflicts}\n`,
    ...table(
      "Shared sentences, by pair. Any that a test set shares with training inflate its scores",
      ["Corpus", "Other corpus", "Shared", "With conflicts"],
      2,
      pairs.map((pair) => [...pair.corpora.map(nameOf), pair.shared, pair.conflicts]),
    ),
    ...table(
      "Conflicts in shared sentences, with an example of each",
      ["Kind", "Corpus", "Marks", "Other corpus", "Marks", "Spans"],
      1,
      spans.filter(({ kind }) => kind !== "agreed").map((count) => [
        count.kind,
        ...count.corpora.flatMap((corpus, side) => [nameOf(corpus), describeMarks(count, side)]),
        count.spans,
      ]),
    ),
    ...table(
      "Names that go under different types",
      ["Corpus", "Type", "Other corpus", "Type", "Such as", "Names"],
      1,
      names.map((count) => [
        ...count.corpora.flatMap((corpus, side) => [nameOf(corpus), count.types[side]]),
        count.examples.join(", "),
        count.names,
      ]),
    ),
    ...remedies.length > 0 ? [`Flags for train that would mend this:\n\n${remedies.join("")}`] : [],
  ].join("\n");
}
