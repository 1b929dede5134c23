/** Checking: what is likely to be a mistake in the corpora of a run, or in their stated types. */
import { UserError } from "../base/errors.ts";
import { listed, quoted } from "../base/text.ts";
import { MAX_TYPES } from "../corpus/limits.ts";
import { allTypes, countEntities, type TypeSet } from "../corpus/sentence.ts";
import { confusableTypes, fineTypes, relatedTypes, type Subtypes } from "../corpus/subtypes.ts";
import { iobesLabels } from "../crf/labels.ts";
import type { Renaming } from "../formats/renaming.ts";
import { costOf, excessOf, TRAINING_BUDGET } from "../tagger/cost.ts";
import { checkRecalls } from "./method.ts";
import type { TrainingData } from "./read.ts";
import type { NamedCorpus } from "./sources.ts";

/** Past this many types epochs are slow, since the CRF has four label pairs for each pair of them. */
const SLOW_TYPES = 30;

function caseWarnings(types: TypeSet): string[] {
  const groups = Map.groupBy(types, (type) => type.normalize("NFKC").toLowerCase()).values();
  return [...groups].filter(({ length }) => length > 1).map((alike) =>
    `The types ${listed(alike)} differ only in case or Unicode form, and are kept apart. ` +
    `If they are one type, add --rename ${alike[1]}=${alike[0]}`
  );
}

/** A name in lower case, and each spelling of it with one letter left out. */
function nearSpellings(type: string): string[] {
  const name = type.toLowerCase();
  // In a short name, such as DNA, one letter makes another word.
  const letters = name.length < 5 ? [] : [...name.matchAll(/\p{L}/gu)];
  return [name, ...letters.map(({ index }) => name.slice(0, index) + name.slice(index + 1))];
}

/** The entities of a hidden type are read as unmarked, which is a loss if it is only misspelt. */
function misspellingWarnings({ name, types, hidden }: NamedCorpus): string[] {
  return hidden.flatMap((type) => {
    const spellings = nearSpellings(type);
    const meant = types.find((other) => nearSpellings(other).some((s) => spellings.includes(s)));
    if (meant === undefined) return [];
    return `${name} marks ${
      quoted(type)
    }, which is not among its stated types and so is ignored. ` +
      `If it is a slip for ${quoted(meant)}, correct it or add --rename ${type}=${meant}`;
  });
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
    const names = devel.map(({ name }) => name).join(", ");
    throw new UserError(
      `Cannot choose an epoch by ${names}: it has no entity of ${listed(types)}. ` +
        "Use --rename if its types have other names, or leave out --dev.",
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
  const longest = Math.floor(potentials / pairs);
  const limits = {
    tokens: `${tokens} tokens`,
    characters: `${characters} characters`,
    potentials: `${longest} tokens, the most that memory allows with ${types.length} types`,
  };
  for (const { name, sentences } of corpora) {
    sentences.forEach(({ tokens }, s) => {
      const excess = excessOf(costOf(tokens, pairs), TRAINING_BUDGET);
      if (!excess) return;
      const sentence = `sentence ${s + 1}, ${quoted(tokens.slice(0, 6).join(" "))}`;
      throw new UserError(
        `Cannot use ${name}: ${sentence}, has over ${limits[excess]}; cut it into shorter ones`,
      );
    });
  }
}

/** Adds to the data's warnings, and throws where training could not give what was asked for. */
export function checkData(data: TrainingData, renaming: Renaming = {}): void {
  const { corpora, devel, text, subtypes = {} } = data;
  const known = data.init?.tagger.types ?? [];
  const stated = [...known, ...allTypes(corpora)];
  const types = fineTypes(subtypes, stated);
  const all = [...corpora, ...devel];
  if (types.length > MAX_TYPES) {
    throw new UserError(`Cannot train on ${types.length} types: the limit is ${MAX_TYPES}`);
  }
  requireAffordable([...all, ...text], types);
  const taught = relatedTypes(
    subtypes,
    stated.filter((type) => known.includes(type) || countEntities(corpora, [type]) > 0),
  );
  const unused = Object.keys(renaming).filter((old) =>
    renaming[old] !== old && !all.some(({ renamed }) => renamed.includes(old))
  );
  data.warnings.unshift(
    ...corpora.flatMap((corpus) => absenceWarnings(corpus, taught, true)),
    ...devel.flatMap((corpus) => absenceWarnings(corpus, taught, false)),
    ...unused.map((old) => `No corpus marks ${quoted(old)}, so renaming it changes nothing.`),
    ...all.flatMap(misspellingWarnings),
    ...caseWarnings([...new Set([...known, ...allTypes(all)])]),
    ...subtypeWarnings(corpora, subtypes, known),
    ...develWarnings(devel, allTypes(corpora), known, subtypes),
    ...types.length > SLOW_TYPES ? [`With ${types.length} types, expect slow epochs.`] : [],
  );
  checkRecalls(corpora, known, subtypes);
}
