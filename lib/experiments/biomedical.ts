/** The corpora of the shipped biomedical model, and the search on devel sets that chose them. */
import { z } from "zod";
import { type Corpus, typedCorpus } from "../corpus/sentence.ts";
import { moveConsensus } from "../tagger/consensus.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { learnConvention } from "../text/convention.ts";
import { SHRINKAGE } from "../training/recipes.ts";
import { defineArms, type ScoredRecord, scoreOn, withScores } from "./arms.ts";
import { type LoadedMember, loadMembers, type Member, removedFrom } from "./members.ts";
import { type Cell, columnMean, defineTable, meanOf, seedCount, where } from "./table.ts";
import { runColumns } from "./tagger_job.ts";

/** The model always learns from these, and only they judge it. */
const JUDGES: Member[] = [
  { name: "BC2GM", types: { GENE: "Gene" } },
  { name: "BC5CDR", types: { Chemical: "Chemical", Disease: "Disease" } },
  { name: "NCBI-disease", types: { Disease: "Disease" } },
  { name: "linnaeus", types: { Species: "Species" } },
];

/** The manifest's other corpora of these types, but for BioNLP13CG and 13PC, which are share-alike. */
const ADDITIONS = {
  nothing: [],
  CRAFT: [{ name: "CRAFT", types: { GGP: "Gene", CHEBI: "Chemical", Taxon: "Species" } }],
  BioNLP11ID: [{
    name: "BioNLP11ID",
    types: { Protein: "Gene", Chemical: "Chemical", Organism: "Species" },
  }],
  JNLPBA: [{ name: "jnlpba", types: { protein: "Gene" } }],
  "four protein corpora": (["BioNLP09", "BioNLP11EPI", "BioNLP13GE", "Ex-PTM"] as const)
    .map((name) => ({ name, types: { Protein: "Gene" } })),
} satisfies Record<string, Member[]>;
type Addition = keyof typeof ADDITIONS;

const Arm = z.object({ added: z.enum(Object.keys(ADDITIONS) as Addition[]) });
type Arm = z.infer<typeof Arm>;

const membersOf = (added: readonly Addition[]): Member[] =>
  JUDGES.concat(...added.map((name) => ADDITIONS[name]));

/** Each type of each judge, apart, by a name such as `BC5CDR: Disease`. */
function byType(judges: readonly LoadedMember[], part: "devel" | "test"): [string, Corpus][] {
  return judges.flatMap(({ name, [part]: corpus }) =>
    corpus.types.map((
      type,
    ): [string, Corpus] => [`${name}: ${type}`, {
      ...corpus,
      ...typedCorpus(corpus.sentences, [type]),
    }])
  );
}

export async function biomedicalCorpora(added: readonly Addition[]) {
  const members = await loadMembers(membersOf(added));
  const judges = members.slice(0, JUDGES.length);
  return { members, judges, devel: byType(judges, "devel"), test: byType(judges, "test") };
}

/**
 * The trained tagger, with the judges' rules for tokens and types. The additions outnumber the judges,
 * and mark genes far more narrowly. Changes the tagger's weights.
 */
export function forShipping(tagger: Tagger, judges: readonly LoadedMember[]): Tagger {
  moveConsensus(tagger, { Gene: "BC2GM", Chemical: "BC5CDR", Species: "linnaeus" });
  return { ...tagger, convention: learnConvention(judges.flatMap(({ train }) => train.sentences)) };
}

const biomedicalRows = (records: readonly ScoredRecord<Arm>[]) =>
  records.flatMap((record) =>
    record.scores.map(({ name, score: { f1 } }) => (
      { added: record.settings.trial.added, devel_set: name, ...runColumns(record), f1 }
    ))
  );
type BiomedicalRow = ReturnType<typeof biomedicalRows>[number];

const meanF1 = (rows: readonly BiomedicalRow[], added: Addition) =>
  columnMean(where(rows, { added }), "f1");

/** Those that raise the mean F1 of the devel sets. */
export function helpfulAdditions(records: readonly ScoredRecord[]): Addition[] {
  const rows = biomedicalRows(records as ScoredRecord<Arm>[]);
  return Arm.shape.added.options.filter((added) => meanF1(rows, added) > meanF1(rows, "nothing"));
}

const TABLE = defineTable({
  name: "biomedical",
  rows: biomedicalRows,
  columns: "all",
  pivot: {
    caption: ({ recipe }) =>
      `Devel F1 of the four corpora, ${recipe} recipe, with others added to training`,
    lines: { Added: ({ added }) => added },
    cells: (grid) => [
      ["Seeds", seedCount],
      ...[...new Set(grid.map((row) => row.devel_set))]
        .map((
          devel_set,
        ): [string, Cell<BiomedicalRow>] => [devel_set, meanOf("f1", { devel_set })]),
      ["Mean", (line) => columnMean(line, "f1").toFixed(2)],
    ],
    order: ({ added }) => [Arm.shape.added.options.indexOf(added)],
  },
});

export const BIOMEDICAL = defineArms({
  description: "which corpora help the shipped biomedical model, on devel sets",
  kind: "biomedical",
  layout: withScores(Arm),
  refuses: { flags: ["--corpus", "--train"], reason: "has corpora of its own" },
  arms: () => Arm.shape.added.options.map((added) => ({ added })),
  title: ({ added }) => `adding ${added}`,
  datasets: ({ added }) => membersOf([added]).map(({ name }) => name),
  circumstances: () => ({ shrinkage: SHRINKAGE }),
  async prepare({ added }) {
    const { members, judges, devel } = await biomedicalCorpora([added]);
    return {
      corpora: members.map(({ train }) => train),
      devel: judges.map(({ devel }) => devel),
      score: (tagger) => ({
        facts: removedFrom(members),
        // No interval is drawn, so the counts of each sentence are not kept.
        scores: devel.map(([name, set]) => ({ ...scoreOn(name, tagger, set), counts: [] })),
      }),
    };
  },
  tables: [TABLE],
});
