import { CorpusUnavailable } from "../corpus/fetch.ts";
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

/** What `--full` means on its own: Table 2 and, on real data, ESPA with its own number of seeds. */
export const BOTH_PAPERS: Experiment = {
  description: "both papers",
  async plan(request) {
    const jobs = await EXPERIMENTS.table2.plan(request);
    if (request.corpus === "toy") return jobs;
    try {
      return [...jobs, ...await EXPERIMENTS.espa.plan({ ...request, seeds: undefined })];
    } catch (error) {
      if (request.corpus || !(error instanceof CorpusUnavailable)) throw error;
      request.warn(`The espa experiment is left out, for want of its corpora.\n${error.message}`);
      return jobs;
    }
  },
  async report(out, ids) {
    const reports = await Promise.all(
      ["table2", "espa"].map((name) => EXPERIMENTS[name].report(out, ids)),
    );
    return {
      files: new Map(reports.flatMap(({ files }) => [...files])),
      text: reports.map(({ text }) => text).filter(Boolean).join("\n"),
    };
  },
};
