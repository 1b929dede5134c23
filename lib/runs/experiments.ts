import { BRIDGE_EXPERIMENT } from "./bridge/experiment.ts";
import { ESPA_EXPERIMENT } from "./espa/experiment.ts";
import type { Experiment } from "./experiment.ts";
import { INTEGRATION } from "./integration/experiment.ts";
import { TABLE2_EXPERIMENTS } from "./table2/experiments.ts";

/** By the name that `--experiment` takes. */
export const EXPERIMENTS: Record<string, Experiment> = {
  ...TABLE2_EXPERIMENTS,
  espa: ESPA_EXPERIMENT,
  bridge: BRIDGE_EXPERIMENT,
  integration: INTEGRATION,
};
