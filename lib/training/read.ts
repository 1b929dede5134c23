/** Reading: from the files and sentences that a user names to the data of a run. */
import { basename, dirname, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { sum } from "../base/numbers.ts";
import { joinSubtypes, type Subtypes } from "../corpus/subtypes.ts";
import { renamer } from "../formats/renaming.ts";
import { guidelinesOf } from "../tagger/guidelines.ts";
import { modelFile } from "../tagger/shipped.ts";
import type { Convention } from "../text/convention.ts";
import { SHIPPED_VECTORS } from "../vectors/load.ts";
import { settleTokens } from "./conventions.ts";
import type { Init } from "./init.ts";
import { mergesCopies } from "./method.ts";
import type { TrainOptions } from "./options.ts";
import { markText, readTerms, readText } from "./raw_text.ts";
import { type CorpusSource, type NamedCorpus, readCorpus } from "./sources.ts";

/** The corpora of a run as training will see them. */
export interface TrainingData {
  readonly corpora: readonly NamedCorpus[];
  readonly devel: readonly NamedCorpus[];
  /** Text to self-train on. Text that terms mark is the last of the `corpora` instead. */
  readonly text: readonly NamedCorpus[];
  readonly subtypes?: Subtypes;
  /** How the model will cut running text. */
  readonly convention?: Convention;
  readonly init?: Init;
  /** Null for no pretrained word vectors. */
  readonly vectorFile: string | null;
  /** Every file that the run reads. */
  readonly inputs: readonly string[];
  /** Checking and planning add theirs, and the user hears them after the report on the corpora. */
  readonly warnings: string[];
}

const folderOf = ({ path }: NamedCorpus) => path && dirname(resolve(path));

/** A corpus's possible names, shortest first. `ncbi.tsv` goes by `ncbi`, and `BC5CDR/train.tsv` by `BC5CDR`. */
function candidates(corpus: NamedCorpus): string[] {
  if (corpus.path === undefined) return [corpus.name];
  const file = basename(resolve(corpus.path));
  const folder = basename(folderOf(corpus)!);
  const stem = file.replace(/(?<=.)(\.\w+)?(\.gz)?$/, "");
  return [...stem.startsWith("train") ? [folder, stem] : [stem, folder], file, `${folder}/${file}`];
}

function nameOf(corpus: NamedCorpus, all: readonly NamedCorpus[]): string {
  const place = ({ path, name }: NamedCorpus) => path === undefined ? name : resolve(path);
  const taken = all.filter((other) => place(other) !== place(corpus)).flatMap(candidates);
  return candidates(corpus).find((name) => !taken.includes(name)) ??
    `corpus ${all.indexOf(corpus) + 1}`;
}

/**
 * `--guidelines`: names each corpus's guideline. A devel set follows the one corpus that is in its
 * folder or, if there are as many of each, the corpus at its place in the list.
 */
function withGuidelines(data: TrainingData): TrainingData {
  const corpora = data.corpora.map((corpus, _, all) => (
    { ...corpus, guideline: corpus.guideline ?? nameOf(corpus, all) }
  ));
  if (guidelinesOf(corpora, data.subtypes).every(({ types }) => types.length === 0)) {
    throw new UserError(
      "Cannot learn guidelines: no two corpora annotate the same type. If they call one type by " +
        "two names, join those with --rename",
    );
  }
  const devel = data.devel.map((set, place) => {
    const beside = corpora.filter((corpus) => set.path && folderOf(corpus) === folderOf(set));
    const atPlace = data.devel.length === corpora.length ? corpora[place] : undefined;
    const partner = beside.length === 1 ? beside[0] : atPlace;
    return { ...set, guideline: set.guideline ?? partner?.guideline };
  });
  const warnings = devel.filter(({ guideline }) => guideline === undefined).map(({ name }) =>
    `${name} is judged by the consensus. For a corpus's own guideline, give a --dev for each ` +
    "--corpus, in the same order."
  );
  return { ...data, corpora, devel, warnings: [...data.warnings, ...warnings] };
}

export async function readData(options: TrainOptions, init?: Init): Promise<TrainingData> {
  const { rename, guidelines, onWarning, vectors = init ? null : SHIPPED_VECTORS } = options;
  const stated = [init?.tagger.subtypes, options.subtypes].filter((each) => each !== undefined);
  const subtypes = stated.length > 0 ? joinSubtypes(stated, renamer(rename)) : undefined;

  const sources = [options.corpora, options.devel, options.text].map((list) => list?.length ?? 0);
  const reading = { onWarning, shared: sum(sources) > 1, ...options.reading };
  const readAll = (role: string, sources: readonly CorpusSource[] = []) =>
    Array.fromAsync(
      sources,
      (source, i) => readCorpus(source, rename, `${role} ${i + 1}`, reading),
    );
  const annotated = await readAll("corpus", options.corpora);
  const judges = await readAll("devel set", options.devel);
  const lists = await Array.fromAsync(options.terms ?? [], (source) => readTerms(source, rename));
  const raw = await Array.fromAsync(options.text ?? [], (source) => readText(source, reading));
  const inputs = [
    ...[...annotated, ...judges, ...raw].flatMap(({ files }) => files),
    ...lists.map(({ path }) => path),
    vectors,
    options.init && modelFile(options.init),
  ].flatMap((path) => path ?? []);

  const merges = mergesCopies(options) && !guidelines;
  const cut = settleTokens([...annotated, ...raw], judges, { init: init?.tagger, merges });
  const { convention, devel, warnings } = cut;
  const corpora = cut.corpora.slice(0, annotated.length);
  const text = cut.corpora.slice(annotated.length);
  if (lists.length > 0) corpora.push(markText(text.splice(0), lists, convention, warnings));
  if (init?.tagger.guidelines) {
    warnings.push(
      "The new model starts from the old one's default rules, and will not take tag --as.",
    );
  }
  const data = {
    corpora,
    devel,
    text,
    subtypes,
    convention,
    init,
    vectorFile: vectors,
    inputs,
    warnings,
  };
  return guidelines ? withGuidelines(data) : data;
}
