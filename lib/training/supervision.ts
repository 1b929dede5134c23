/** What is likely to be a mistake in the corpora of a run, or in the types stated for them. */
import { UserError } from "../base/errors.ts";
import { MAX_TYPES } from "../corpus/limits.ts";
import { allTypes, countEntities, type TypeSet } from "../corpus/sentence.ts";
import { confusableTypes, fineTypes, relatedTypes, type Subtypes } from "../corpus/subtypes.ts";
import { listed, quoted } from "../base/text.ts";
import { iobesLabels } from "../crf/labels.ts";
import { costOf, excessOf, TRAINING_BUDGET } from "../tagger/cost.ts";
import type { Comparison } from "./comparison.ts";
import { describeMarks, describeRemedy, remediesFor } from "./remedies.ts";
import type { NamedCorpus, Renaming } from "./sources.ts";

/** Past this many types epochs are slow, since the CRF has four label pairs for each pair of them. */
const SLOW_TYPES = 30;

function caseWarnings(types: TypeSet): string[] {
  const groups = Map.groupBy(types, (type) => type.normalize("NFKC").toLowerCase()).values();
  return [...groups].filter(({ length }) => length > 1).map((alike) =>
    `The types ${listed(alike)} differ only in case or Unicode form, and are kept apart. ` +
    `If they are one type, add --rename ${alike[1]}=${alike[0]}`
  );
}

/** A stated type that a corpus never marks is a typing slip, unless another corpus teaches it. */
function absenceWarnings(corpus: NamedCorpus, taught: TypeSet, trains: boolean): string[] {
  const { name, types, hidden } = corpus;
  const absent = types.filter((type) => countEntities([corpus], [type]) === 0);
  const marked = [...types.filter((type) => !absent.includes(type)), ...hidden];
  const fact = (type: string) =>
    `${name} is stated to annotate ${quoted(type)}, which never occurs in it ` +
    `(it marks ${listed(marked) || "nothing"})`;
  return absent.map((type) => {
    if (taught.includes(type)) return `${fact(type)}. Its text is taken to hold none.`;
    if (!trains) return `${fact(type)}.`;
    throw new UserError(`${fact(type)}, and no other corpus teaches that type`);
  });
}

function subtypeWarnings(corpora: readonly NamedCorpus[], subtypes: Subtypes, known: TypeSet) {
  const related = relatedTypes(subtypes, [...known, ...allTypes(corpora)]);
  const relabelled = known.find((type) => Object.hasOwn(subtypes, type));
  if (relabelled) {
    throw new UserError(
      `Cannot give ${quoted(relabelled)} subtypes: the starting model has it as a fine type`,
    );
  }
  // The starting model tells its own types apart.
  const confusable = confusableTypes(subtypes, [...corpora.map(({ types }) => types), known]);
  const groups = [...confusable].map(([type, others]) => listed([type, ...others].sort()));
  return [
    ...Object.keys(subtypes).filter((coarse) => !related.includes(coarse))
      .map((coarse) => `No corpus marks ${quoted(coarse)} or a subtype of it.`),
    ...groups.map((group) =>
      `No corpus tells ${group} apart, so the model's choice among them will mean nothing. ` +
      "Check their spelling, or tag with --level coarse."
    ),
  ];
}

function develWarnings(
  devel: readonly NamedCorpus[],
  types: TypeSet,
  known: TypeSet,
  subtypes: Subtypes,
): string[] {
  if (devel.length === 0) return [];
  const taught = relatedTypes(subtypes, types);
  if (countEntities(devel, taught) === 0) {
    throw new UserError(
      `Cannot choose an epoch by ${
        devel.map(({ name }) => name).join(", ")
      }: it has no entity of ` +
        `${listed(types)}. Use --rename if its types have other names, or leave out --dev.`,
    );
  }
  const judged = allTypes(devel);
  const untaught = judged.filter((type) => !taught.includes(type) && !known.includes(type));
  const unjudged = types.filter((type) => !relatedTypes(subtypes, judged).includes(type));
  return [
    untaught.length > 0 && `No corpus teaches ${listed(untaught)}, so devel scores leave that out.`,
    unjudged.length > 0 &&
    `No devel set annotates ${listed(unjudged)}, so the epoch is chosen without regard to that.`,
  ].filter((warning) => warning !== false);
}

/** Batches can be cut to fit the memory, but a sentence cannot. */
export function requireAffordable(corpora: readonly NamedCorpus[], types: TypeSet): void {
  const pairs = iobesLabels(types).pairs.length;
  const { tokens, characters, potentials } = TRAINING_BUDGET;
  const limits = {
    tokens: `${tokens} tokens`,
    characters: `${characters} characters`,
    potentials: `${
      Math.floor(potentials / pairs)
    } tokens, the most that memory allows with ${types.length} types`,
  };
  for (const { name, sentences } of corpora) {
    sentences.forEach(({ tokens }, s) => {
      const excess = excessOf(costOf(tokens, pairs), TRAINING_BUDGET);
      if (!excess) return;
      throw new UserError(
        `Cannot use ${name}: sentence ${s + 1}, ${quoted(tokens.slice(0, 6).join(" "))}, has over ${
          limits[excess]
        }; cut it into shorter ones`,
      );
    });
  }
}

/**
 * Returns warnings, and throws where training could not give what was asked for. `known` are the
 * types of a model that it continues from.
 */
export function checkSupervision(
  corpora: readonly NamedCorpus[],
  devel: readonly NamedCorpus[],
  renaming: Renaming,
  known: TypeSet = [],
  subtypes: Subtypes = {},
): string[] {
  const stated = [...known, ...allTypes(corpora)];
  const types = fineTypes(subtypes, stated);
  const all = [...corpora, ...devel];
  if (types.length > MAX_TYPES) {
    throw new UserError(`Cannot train on ${types.length} types: the limit is ${MAX_TYPES}`);
  }
  requireAffordable(all, types);
  const taught = relatedTypes(
    subtypes,
    stated.filter((type) => known.includes(type) || countEntities(corpora, [type]) > 0),
  );
  const unused = Object.keys(renaming).filter((old) =>
    renaming[old] !== old && !all.some(({ renamed }) => renamed.includes(old))
  );
  return [
    ...corpora.flatMap((corpus) => absenceWarnings(corpus, taught, true)),
    ...devel.flatMap((corpus) => absenceWarnings(corpus, taught, false)),
    ...unused.map((old) => `No corpus marks ${quoted(old)}, so renaming it changes nothing.`),
    ...caseWarnings([...new Set([...known, ...allTypes(all)])]),
    ...subtypeWarnings(corpora, subtypes, known),
    ...develWarnings(devel, allTypes(corpora), known, subtypes),
    ...types.length > SLOW_TYPES ? [`With ${types.length} types, expect slow epochs.`] : [],
  ];
}

/** What a run's corpora have in common, with each other and with its devel sets. */
export interface Overlap extends Comparison {
  /** Whether each shared sentence is one example. Guidelines and some methods keep copies apart. */
  readonly merged: boolean;
  /** For each devel set, the number of its sentences that are in a training corpus too. */
  readonly inDevel: readonly number[];
}

/** Any two samples share a few headings. Past this share, a devel set's score is inflated. */
const MOST_SHARE_TRAINED_ON = 0.1;

export function comparisonWarnings(
  corpora: readonly NamedCorpus[],
  devel: readonly NamedCorpus[],
  overlap: Overlap,
): string[] {
  const warnings: string[] = [];
  const commonest = overlap.spans.find(({ kind }) => kind !== "agreed");
  if (commonest) {
    const [first, second] = commonest.corpora.map((corpus, side) =>
      `${corpora[corpus].name} marks ${describeMarks(commonest, side)}`
    );
    const outcome = overlap.merged
      ? "On the disputed tokens training allows either reading, and teaches neither."
      : "This run keeps the corpora apart, so each of them teaches its own reading.";
    warnings.push(
      `The corpora contradict each other in ${overlap.conflicts} of their ${overlap.shared} shared ` +
        `sentences: ${first} where ${second}, for example. ${outcome} inspect lists the conflicts.`,
    );
  }
  warnings.push(...remediesFor(corpora, overlap).map(describeRemedy));
  devel.forEach(({ name, sentences }, d) => {
    if (overlap.inDevel[d] <= MOST_SHARE_TRAINED_ON * sentences.length) return;
    warnings.push(
      `${overlap.inDevel[d]} of the ${sentences.length} sentences of ${name} are in a training ` +
        "corpus too, so its scores will be higher than those on new text.",
    );
  });
  return warnings;
}
