/** The taggers that one run trains: Propagate's teachers, if any, and then the model. */
import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { allTypes, type Corpus } from "../corpus/sentence.ts";
import type { WordVectors } from "../vectors/load.ts";
import { holdOut } from "./hold_out.ts";
import type { Method } from "./methods.ts";
import { type Recipe, type RecipeName, RECIPES } from "./recipes.ts";
import { sizedRecipe } from "./sizing.ts";
import type { NamedCorpus } from "./sources.ts";
import { countEntities } from "./supervision.ts";

/** Raise it when the same data and settings would train differently, to retire old checkpoints. */
const RESULTS_VERSION = 1;

export interface Stage {
  readonly corpora: readonly NamedCorpus[];
  readonly devel: readonly NamedCorpus[];
  /** Where `devel` came from. The training sentences stand in if there are too few to part. */
  readonly selection: "given" | "held-out" | "training";
  readonly method: Method;
  readonly recipe: Recipe;
}

export interface Schedule {
  /** `fast` and `strong` are fitted to small corpora. Any other, or your own, is used as it is. */
  recipe?: RecipeName | Recipe;
  /** Exactly this many, with no early stopping. The best of them on devel is still the one kept. */
  epochs?: number;
}

/** The recipe that a schedule asks for, before any fitting. */
export function baseRecipe({ recipe = "fast" }: Schedule): Recipe {
  return typeof recipe === "string" ? RECIPES[recipe] : recipe;
}

function recipeOf(corpora: readonly Corpus[], method: Method, schedule: Schedule): Recipe {
  const { recipe: wanted = "fast", epochs } = schedule;
  const sentences = corpora.reduce((sum, corpus) => sum + corpus.sentences.length, 0);
  let recipe = baseRecipe(schedule);
  if (wanted === "fast" || wanted === "strong") {
    recipe = sizedRecipe(recipe, sentences);
    // Where Concat is told that real entities are O, its devel score can stall for many epochs.
    const misled = corpora.some(({ types }) => types.length < allTypes(corpora).length);
    if (method === "concat" && misled) recipe = { ...recipe, patience: null };
  }
  return epochs === undefined ? recipe : { ...recipe, epochs, patience: null };
}

/** Judges by the devel sets that annotate one of its types, or else by sentences held out. */
export function planStage(
  all: readonly NamedCorpus[],
  given: readonly NamedCorpus[],
  method: Method,
  options: Schedule & { seed: number },
): Stage {
  const types = allTypes(all);
  const stage = (
    selection: Stage["selection"],
    { corpora, devel }: Pick<Stage, "corpora" | "devel">,
  ) => ({
    corpora,
    devel: devel.filter((own) =>
      own.sentences.length > 0 && own.types.some((t) => types.includes(t))
    ),
    selection,
    method,
    recipe: recipeOf(corpora, method, options),
  });
  if (countEntities(given, types) > 0) return stage("given", { corpora: all, devel: given });
  const parted = holdOut(all, options.seed);
  if (countEntities(parted.devel, types) > 0) return stage("held-out", parted);
  return stage("training", { corpora: all, devel: all });
}

/** One for each corpus that has entities of a type which another corpus does not annotate. */
export function planTeachers(
  { corpora, devel, selection, method }: Stage,
  options: Schedule & { seed: number },
): Map<NamedCorpus, Stage> {
  if (!method.startsWith("propagate")) return new Map();
  const lacking = allTypes(corpora).filter((t) => corpora.some(({ types }) => !types.includes(t)));
  const judges = selection === "training" ? [] : devel;
  return new Map(
    corpora.filter((corpus) => countEntities([corpus], lacking) > 0)
      .map((corpus) => [corpus, planStage([corpus], judges, "concat", options)]),
  );
}

/** The SHA-256 of a corpus as training sees it, however its file was named or laid out. */
export function fingerprintCorpus({ types, sentences }: Corpus): string {
  const hash = createHash("sha256").update(JSON.stringify(types));
  for (const { tokens, spans } of sentences) {
    hash.update(JSON.stringify([tokens, spans.map(({ start, end, type }) => [start, end, type])]));
  }
  return hash.digest("hex");
}

/** The SHA-256 of all that decides a stage's result. `teachers` are their fingerprints. */
export function fingerprintStage(
  { corpora, devel, method, recipe }: Stage,
  { seed, vectors, teachers }: { seed: number; vectors?: WordVectors; teachers?: string[] },
): string {
  const data = [corpora, devel].map((side) => side.map(fingerprintCorpus));
  return createHash("sha256")
    .update(stringify([RESULTS_VERSION, data, method, recipe, seed, teachers]))
    .update(stringify([vectors?.dimensions, vectors?.words]))
    .update(vectors?.values ?? "")
    .digest("hex");
}
