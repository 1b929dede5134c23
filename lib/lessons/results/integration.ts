/** The stored runs on four real corpora that each mark one type, as lesson 9 shows them. */
import { mean } from "../../base/numbers.ts";
import type { PairedGap } from "../../experiments/gaps.ts";
import {
  INTEGRATION_METHODS,
  INTEGRATION_TITLES,
  integrationRows,
} from "../../experiments/integration.ts";
import { where } from "../../experiments/table.ts";
import { heatmap } from "../figures/grids.ts";
import type { Figure } from "../figures/figure.ts";
import { type DataFrame, type Rows, rowsOf, table } from "../output/tables.ts";
import { requireGap } from "./runs.ts";
import { requireKnown, storedRecords } from "./stored.ts";

/**
 * The taggers of four real corpora as a danfojs frame, with a row for each method, seed, test set
 * (`corpus`) and type. `role` is `own` if the corpus taught the type, `hidden` if only its test set
 * marks it, and `unmarked` if there is no gold to score by. `found` is the entities predicted in
 * 1,000 tokens, and `devel` is the type's F1 on the devel set of the corpus that taught it.
 */
export async function storedIntegration(options: { yours?: boolean } = {}): Promise<DataFrame> {
  const all = await storedRecords("integration", options);
  const runs = INTEGRATION_METHODS.flatMap((name) => all.filter((r) => r.settings.method === name));
  return table(runs.flatMap((run) => {
    const { method, seed, corpora } = run.settings;
    const scores = integrationRows([run]);
    const { devel } = run.epochs[run.keptEpoch - 1];
    return run.tests.flatMap(({ corpus, predicted, tokens }) =>
      corpora.map(({ type }) => {
        const score = scores.find((row) => row.test_corpus === corpus && row.entity_type === type);
        const { supervision: role = "unmarked", precision, recall, f1 } = score ?? {};
        return {
          method: INTEGRATION_TITLES[method],
          seed,
          corpus,
          type,
          role,
          found: 1000 * predicted[type] / tokens,
          devel: devel.types[type].f1,
          precision,
          recall,
          f1,
        };
      })
    );
  }));
}

/** Partial's lead over `rival` on each test set and type of the four real corpora. */
export async function integrationGaps(
  rival: "Separate" | "Concat",
): Promise<(PairedGap & { name: string })[]> {
  const tests = Map.groupBy(
    integrationRows(await storedRecords("integration")),
    (row) => `${row.test_corpus}: ${row.entity_type}${row.scored.hidden ? " (hidden)" : ""}`,
  );
  return [...tests.keys()].sort().map((name) => {
    const [partial, other] = ["Partial", rival].map((title) =>
      tests.get(name)!.filter(({ method }) => INTEGRATION_TITLES[method] === title)
    );
    return { name, ...requireGap(partial, other, `Partial with ${rival}`) };
  });
}

interface Found {
  method: string;
  corpus: string;
  type: string;
  role: string;
  found: number;
}

/**
 * For one method of `storedIntegration()`, the entities of each type that it finds in each test
 * set. A type's own corpus is on the diagonal, and all methods share one scale.
 */
export function whereFound(integration: Rows, method: string): Figure {
  const all = rowsOf<Found>(integration);
  requireKnown("method", method, all.map((row) => row.method));
  const own = all.filter(({ role }) => role === "own").map(({ corpus, type }) => [corpus, type]);
  const typeOf = new Map(own.sort() as [string, string][]);
  const corpora = [...typeOf.keys()];
  const values = [...typeOf.values()].map((type) =>
    corpora.map((corpus) => mean(where(all, { method, type, corpus }).map(({ found }) => found)))
  );
  return heatmap({
    title: `${method}: entities found in 1,000 tokens`,
    x: "Test set",
    y: "Predicted type",
    z: "Entities",
    digits: 1,
    layout: { height: 280 },
    columns: corpora,
    rows: [...typeOf.values()],
    values,
    reach: Math.max(...all.map(({ found }) => found)),
  });
}
