/** The jobs of the bridge. */
import { defineJob, type Job } from "../job.ts";
import type { Table2Settings } from "../table2/record.ts";
import { BRIDGE_METHODS, type BridgeSettings, KIND, RESULTS_VERSION } from "./record.ts";

/** 2% of the sentences: enough to start SSPAN, and few enough to leave the 5-split what it is. */
const INITIAL_EVERY = 50;
/** Each round is a whole training. */
const ROUNDS = 3;

/** The trainings of a job at most: 0 on the initial set, and from 1 on everything. */
export function roundsOf({ method, rounds = 1 }: BridgeSettings): number[] {
  const startsWarm = method === "sspan" || method === "hard-warm";
  return [...Array(rounds + 1).keys()].slice(startsWarm ? 0 : 1);
}

/**
 * Every method, for each seed of Table 2's jobs. They take the data, the folds and the recipe of
 * its 5-split Partial, and the initial model takes the recipe of its small Standard.
 */
export function planBridge(table2: readonly Job<Table2Settings>[]): Job<BridgeSettings>[] {
  const rows = (method: string) =>
    table2.filter(({ settings }) => settings.method === method && settings.types.length === 5);
  const small = rows("standard-small");
  return rows("partial").flatMap((partial, i) =>
    BRIDGE_METHODS.map((method) => {
      const { corpus, types, recipe, seed, hashes } = partial.settings;
      const settings: BridgeSettings = {
        ...{ corpus, types, method, recipe, seed, hashes },
        initialEvery: INITIAL_EVERY,
        initialRecipe: small[i].settings.recipe,
        rounds: method === "sspan" ? ROUNDS : undefined,
      };
      return defineJob({
        kind: KIND,
        resultsVersion: RESULTS_VERSION,
        settings,
        title: `${corpus} bridge ${method} ${recipe.name} seed ${seed}`,
        needs: [],
        seconds: roundsOf(settings)
          .reduce((sum, round) => sum + (round === 0 ? small[i] : partial).seconds, 0),
      });
    })
  );
}
