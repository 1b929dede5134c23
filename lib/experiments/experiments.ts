/** Every experiment, by the name that `--experiment` takes. */
import { ACTIVE } from "./active.ts";
import { BIOMEDICAL } from "./biomedical.ts";
import { BRIDGE } from "./bridge/experiment.ts";
import { ENCODERS } from "./encoders.ts";
import { ESPA } from "./espa.ts";
import type { Experiment } from "./experiment.ts";
import { FALSE_ALARMS } from "./false_alarms.ts";
import { FORENSICS } from "./forensics.ts";
import { GUIDELINES } from "./guidelines.ts";
import { INTEGRATION } from "./integration.ts";
import { LITTLE_DATA, TEXT } from "./little_data.ts";
import { MISSING } from "./missing.ts";
import { ABLATION, APPENDIX, BUDGET, PRETRAINED, STRONG, TABLE2 } from "./table2/experiments.ts";

export const EXPERIMENTS = {
  table2: TABLE2,
  appendix: APPENDIX,
  strong: STRONG,
  budget: BUDGET,
  ablations: ABLATION,
  forensics: FORENSICS,
  espa: ESPA,
  bridge: BRIDGE,
  integration: INTEGRATION,
  missing: MISSING,
  guidelines: GUIDELINES,
  "false-alarms": FALSE_ALARMS,
  biomedical: BIOMEDICAL,
  encoders: ENCODERS,
  pretrained: PRETRAINED,
  "little-data": LITTLE_DATA,
  text: TEXT,
  active: ACTIVE,
} satisfies Record<string, Experiment>;

export type ExperimentName = keyof typeof EXPERIMENTS;

/** Any experiment that can run and read the jobs of this kind. */
export function experimentOfKind(kind: string): Experiment {
  return Object.values<Experiment>(EXPERIMENTS).find((experiment) => experiment.kind === kind)!;
}
