import { UserError } from "../../base/errors.ts";
import { RECIPES } from "../../training/recipes.ts";
import type { Experiment } from "../experiment.ts";
import type { Job } from "../job.ts";
import { TABLE2_EXPERIMENTS } from "../table2/experiments.ts";
import type { Table2Settings } from "../table2/record.ts";
import { planBridge } from "./plan.ts";
import { groupRuns, loadBridgeRuns } from "./record.ts";
import { bridgeFiles, formatBridge } from "./tables.ts";

export const BRIDGE_EXPERIMENT: Experiment = {
  description: "SSPAN against marginal likelihood, and the bits in an annotation",
  async plan(request) {
    if (request.recipe && RECIPES[request.recipe].selfTraining) {
      throw new UserError(
        `The bridge fills in labels its own way, so it has no ${request.recipe} recipe`,
      );
    }
    return planBridge(await TABLE2_EXPERIMENTS.table2.plan(request) as Job<Table2Settings>[]);
  },
  async report(out, ids) {
    const records = await loadBridgeRuns(out);
    return {
      files: bridgeFiles(groupRuns(records)),
      text: formatBridge(groupRuns(records.filter(({ id }) => ids.has(id)))),
    };
  },
};
