/** What `train` prints before it starts and after it ends. `inspect` shows the same tables. */
import { asMarkdown } from "../base/grid.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import { describeF1 } from "../scoring/uncertainty.ts";
import type { Overlap } from "../training/comparison.ts";
import type { Provenance } from "../training/save.ts";
import type { NamedCorpus, Supervision } from "../training/sources.ts";

/** As in `Recall of half.tsv: 0.52 for protein, DNA; 1 for RNA`. */
function formatRecalls({ name, recall }: Supervision): string[] {
  if (!recall) return [];
  const groups = Map.groupBy(Object.keys(recall), (type) => +recall[type].toPrecision(2));
  const clauses = [...groups].map(([share, types]) => `${share} for ${types.join(", ")}`);
  return [`Recall of ${name}: ${clauses.join("; ")}`];
}

/** With more types than this, the table has a row for each type, so that it fits a terminal. */
const MOST_TYPE_COLUMNS = 8;

/** The types by corpus. With `devel`, even an empty one, the table also says what each is for. */
export function formatSupervision(
  corpora: readonly Supervision[],
  devel?: readonly Supervision[],
): string {
  const all = [...corpora, ...devel ?? []];
  const types = [...new Set(all.flatMap(({ entities }) => entities.map(({ type }) => type)))];
  const rows = all.map(({ name, sentences, entities, hidden, guideline, fromTerms }, c) => {
    const role = c >= corpora.length ? "devel" : fromTerms ? "train, by terms" : "train";
    const use = guideline === undefined ? role : `${role}, as ${guideline}`;
    const countOf = (type: string) =>
      entities.find((each) => each.type === type)?.count ??
        (hidden.includes(type) ? "hidden" : "-");
    return [name, ...devel ? [use] : [], sentences, ...types.map(countOf)].map(String);
  });
  const header = ["Corpus", ...devel ? ["Use"] : [], "Sentences", ...types];
  const columns = header.map((title, i) => [title, ...rows.map((row) => row[i])]);
  const table = asMarkdown({
    caption: 'Entities that each corpus supervises ("-": it says nothing about the type)',
    ...types.length > MOST_TYPE_COLUMNS && types.length > all.length
      ? { header: columns[0], rows: columns.slice(1), textColumns: 1 }
      : { header, rows, textColumns: devel ? 2 : 1 },
  });
  const hiding = all.filter(({ hidden }) => hidden.length > 0)
    .map(({ name, hidden }) => `Hidden in ${name}: ${hidden.join(", ")}`);
  const notes = [...hiding, ...corpora.flatMap(formatRecalls)];
  return notes.length > 0 ? `${table}\n${notes.join("\n")}\n` : table;
}

/** The sentences that the corpora share, with each other and with devel sets. Empty if none. */
export function formatOverlap(devel: readonly NamedCorpus[], overlap: Overlap): string {
  const { shared, conflicts, merged, inDevel } = overlap;
  const use = merged
    ? "Each is one example, with the types of all its corpora."
    : "Each copy is an example of its own.";
  return [
    shared > 0 && `Sentences in several corpora: ${shared}, with conflicts in ${conflicts}. ${use}`,
    ...devel.map(({ name }, d) =>
      inDevel[d] > 0 && `Sentences of ${name} that are in a training corpus too: ${inDevel[d]}.`
    ),
  ].flatMap((line) => line ? `${line}\n` : []).join("");
}

/** What becomes of each type, since its spelling decides that. */
export function formatInit(model: string, known: TypeSet, annotated: TypeSet): string {
  const fates = {
    "Kept as they are": known.filter((type) => !annotated.includes(type)),
    "Trained further": known.filter((type) => annotated.includes(type)),
    "New": annotated.filter((type) => !known.includes(type)),
  };
  const clauses = Object.entries(fates)
    .filter(([, types]) => types.length > 0)
    .map(([fate, types]) => `${fate}: ${types.join(", ")}.`);
  return `Continuing from ${model}. ${clauses.join(" ")}\n`;
}

export function formatScores(provenance: Provenance): string {
  const { develScores, keptEpoch, epochs, selection, init, initF1 } = provenance;
  if (selection === "matches") {
    return `Kept epoch ${keptEpoch} of ${epochs}. It has no score: matches of the terms cannot ` +
      "show what it finds in real text. To measure that, annotate some sentences and give them as --dev.\n";
  }
  const rows = [...Object.entries(develScores.types), ["micro", develScores.micro] as const]
    .map(([type, { gold, predicted, precision, recall, f1 }]) => [
      type,
      `${gold}`,
      ...[precision, recall, f1].map((score) => gold + predicted > 0 ? score.toFixed(2) : "-"),
    ]);
  const judge = {
    given: "the devel sets",
    "held-out": "held-out sentences",
    training: "its own training sentences",
  };
  const table = asMarkdown({
    caption: `Kept epoch ${keptEpoch} of ${epochs}. Its scores on ${judge[selection]}`,
    header: ["Type", "Entities", "Precision", "Recall", "F1"],
    rows,
    textColumns: 1,
  });
  const before = initF1 === undefined
    ? ""
    : `The starting model, ${init!.name}, scores ${initF1.toFixed(2)} on the same sentences.\n`;
  return table + formatIntervals(develScores) + before;
}

/** Intervals are absent where the model was judged on its own training sentences. */
function formatIntervals({ micro, interval, unseen }: Provenance["develScores"]): string {
  if (!interval || !unseen) return "";
  const { gold, f1 } = unseen.micro;
  const novelty = gold === 0
    ? "Every one of these entities is in the training data too, so new names may score far lower."
    : `On the ${gold} of ${micro.gold} entities whose names were unseen in training, F1 is ` +
      `${describeF1(f1, unseen.interval)}.`;
  return `\nF1 is ${describeF1(micro.f1, interval)}.\n${novelty}\n`;
}
