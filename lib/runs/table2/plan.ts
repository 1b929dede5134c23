/** The jobs of Table 2, and of the experiments around it. */
import type { Dataset } from "../../corpus/datasets.ts";
import { countTokens } from "../../corpus/sentence.ts";
import type { Architecture } from "../../tagger/architecture.ts";
import { ONE_FOLD_RECIPES, type Recipe, type RecipeName, RECIPES } from "../../training/recipes.ts";
import { SHIPPED_ENRICHMENT } from "../../vectors/enrich.ts";
import { defineJob, type Job } from "../job.ts";
import type { VectorChoice } from "../job_vectors.ts";
import { trainingSeconds } from "../training_events.ts";
import type { Simulation } from "./data.ts";
import { KIND, RESULTS_VERSION, type Table2Method, type Table2Settings } from "./record.ts";

/** What a seed's runs have in common. */
export interface Setup {
  readonly dataset: Dataset;
  readonly recipe: RecipeName;
  readonly vectors: VectorChoice;
  readonly seed: number;
}

type Ablation = Partial<Architecture> & { vectors?: false; subwords?: false };

/** Each takes one thing away. Its name follows the recipe's, as in `fast-no-characters`. */
export const ABLATIONS: Record<string, Ablation> = {
  "no-vectors": { vectors: false },
  "no-subwords": { subwords: false },
  "no-characters": { characterUnits: 0 },
  "no-pairwise": { potential: "emission-transition" },
  "no-constraints": { constrained: false },
};

/** The annotation budgets of the sweep, as shares of Table 2's. */
const BUDGET_SHARES = [1 / 8, 1 / 4, 1 / 2, 1] as const;

type Table2Job = Job<Table2Settings>;
type Run = Omit<Simulation, "seed" | "share"> & { share?: number; ablation?: string };

const onOneFold = ({ method }: Run) => method === "teacher" || method === "standard-small";

/**
 * The shipped vectors lack many words that the paper's would have, so `quick` and `fast` make up for
 * that with subword vectors. A file of the user's is read as it is.
 */
function takesSubwords({ recipe, vectors }: Setup): boolean {
  return (recipe === "quick" || recipe === "fast") && vectors.name === undefined;
}

function recipeOf(setup: Setup, run: Run): Recipe {
  const { method, share = 1, ablation } = run;
  const base = (onOneFold(run) ? ONE_FOLD_RECIPES : RECIPES)[setup.recipe];
  const { vectors = true, subwords = true, ...architecture } = ablation ? ABLATIONS[ablation] : {};
  const enrichment = takesSubwords(setup) && vectors ? SHIPPED_ENRICHMENT : base.enrichment;
  // Concat's devel score is near zero for many epochs, so it always runs to the cap.
  const patience = method === "concat" ? null : base.patience;
  return {
    ...base,
    name: [base.name, setup.vectors.name, ablation].filter(Boolean).join("-"),
    architecture: { ...base.architecture, ...architecture },
    enrichment: subwords ? enrichment : undefined,
    // A smaller budget has shorter epochs. Counted in steps, its schedule stays the same.
    epochs: Math.round(base.epochs / share),
    patience: patience && Math.round(patience / share),
    decay: base.decay * share,
  };
}

function jobOf(setup: Setup, run: Run, needs: Table2Job[] = []): Table2Job {
  const { dataset, seed } = setup, { types, method, fold, share = 1, ablation } = run;
  const recipe = recipeOf(setup, run);
  const vectors = ablation && ABLATIONS[ablation].vectors === false ? null : setup.vectors.hash;
  const corpus = dataset.name as Table2Settings["corpus"], hashes = { ...dataset.hashes, vectors };
  const tokens = countTokens(dataset.train) * share / (onOneFold(run) ? types.length : 1);
  const title = [
    corpus,
    method === "one-type" ? `${method} ${types[0]}` : `${types.length}-split ${method}`,
    fold !== undefined && types[fold],
    share !== 1 && `budget ${share}`,
    `${recipe.name} seed ${seed}`,
  ];
  return defineJob({
    kind: KIND,
    resultsVersion: RESULTS_VERSION,
    settings: { corpus, types, method, fold, share, recipe, seed, hashes },
    title: title.filter(Boolean).join(" "),
    needs: needs.map(({ id }) => id),
    seconds: trainingSeconds(recipe, tokens, countTokens(dataset.devel)),
  });
}

/** One block of the table. Teachers come early, and the short run last, to keep the cores busy. */
function planSplit(setup: Setup, size: number, hardReading: boolean): Table2Job[] {
  const types = setup.dataset.types.slice(0, size);
  const job = (method: Table2Method, needs?: Table2Job[]) => jobOf(setup, { types, method }, needs);
  const teachers = types.map((_, fold) => jobOf(setup, { types, method: "teacher", fold }));
  return [
    job("partial"),
    ...teachers,
    job("standard-all"),
    job("concat"),
    job("propagate", teachers),
    ...hardReading ? [job("propagate-hard", teachers)] : [],
    job("standard-small"),
  ];
}

/** The 5-split, or every split. `quick` leaves out the rows that the paper's table lacks. */
export function planTable2(setup: Setup, full: boolean): Table2Job[] {
  const extras = setup.recipe !== "quick";
  const oneType = extras && setup.seed === 1 ? setup.dataset.types : [];
  return [
    ...planSplit(setup, 5, extras),
    ...(full ? [4, 3] : []).flatMap((size) => planSplit(setup, size, false)),
    ...oneType.map((type) => jobOf(setup, { types: [type], method: "one-type" })),
  ];
}

/** Some rows of the 5-split that need no teachers. */
export function planRows(setup: Setup, methods: readonly Table2Method[]): Table2Job[] {
  return methods.map((method) => jobOf(setup, { types: [...setup.dataset.types], method }));
}

/** Partial beside full annotation of a fifth as many sentences, at each budget. */
export function planBudgets(setup: Setup): Table2Job[] {
  return (["partial", "standard-small"] as const).flatMap((method) =>
    BUDGET_SHARES.map((share) => jobOf(setup, { types: [...setup.dataset.types], method, share }))
  );
}

/** The 5-split Partial, whole and with each ablation. */
export function planAblations(setup: Setup): Table2Job[] {
  return [undefined, ...Object.keys(ABLATIONS)].map((ablation) =>
    jobOf(setup, { types: [...setup.dataset.types], method: "partial", ablation })
  );
}
