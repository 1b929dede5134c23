/** @deprecated The released lessons import this. Use `fiveSplitRuns` of `partial-ner/course`. */
import type { Table2Record, Table2Settings } from "../runs/table2/record.ts";

type RunMethod = Table2Settings["method"];

/** Runs on JNLPBA's 5-split that share a recipe and a seed, and so their folds. */
export interface ChosenRuns {
  /** As in "JNLPBA 5-split, quick recipe, seed 1". */
  readonly caption: string;
  /** Every run of that recipe and seed, asked for or not. */
  readonly all: readonly Table2Record[];
  of(method: RunMethod): Table2Record;
}

const TYPE_COUNT = 5;
/** The recipes on which every method is run, the longer first. */
const RECIPE_NAMES = ["fast", "quick"];

/** The first of those recipes that has all of `methods`, at its lowest seed that does. */
export function chooseRuns(
  records: readonly Table2Record[],
  methods: readonly RunMethod[],
): ChosenRuns {
  const candidates = records
    .filter(({ settings: { corpus, types, share } }) =>
      corpus === "jnlpba" && types.length === TYPE_COUNT && share === 1
    )
    .toSorted((a, b) => a.settings.seed - b.settings.seed);
  for (const name of RECIPE_NAMES) {
    const ofRecipe = candidates.filter(({ settings }) => settings.recipe.name === name);
    for (const [seed, all] of Map.groupBy(ofRecipe, ({ settings }) => settings.seed)) {
      const byMethod = Map.groupBy(all, ({ settings }) => settings.method);
      const complete = (method: RunMethod) =>
        byMethod.get(method)?.length === (method === "teacher" ? TYPE_COUNT : 1);
      if (!methods.every(complete)) continue;
      const caption = `JNLPBA 5-split, ${name} recipe, seed ${seed}`;
      const of = (method: RunMethod) => {
        const [run] = byMethod.get(method) ?? [];
        if (!run) throw new RangeError(`There is no ${method} run on the ${caption}`);
        return run;
      };
      return { caption, all, of };
    }
  }
  throw new RangeError(`No recipe has JNLPBA 5-split runs of ${methods.join(", ")} on one seed`);
}
