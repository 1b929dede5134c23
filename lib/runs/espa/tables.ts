/** The files and text that are derived from the records of "Partial or Complete". */
import { type Counts, scoreCounts } from "../../scoring/f1.ts";
import { asMarkdown, sortedCsv } from "../grid.ts";
import type { EspaRecord } from "./record.ts";
import { espaRows, estimate, formatGain, pairedGains, PUBLISHED_GAINS } from "./rows.ts";

const RIVALS = ["complete", "complete-drop-empty"] as const;

export function formatEspa(records: readonly EspaRecord[]): string {
  const tasks = [...Map.groupBy(records, ({ settings }) => settings.task)];
  const scores = tasks.map(([task, runs]) => {
    const meanF1 = (countsOf: (run: EspaRecord) => Counts) =>
      estimate(runs.map((run) => scoreCounts(countsOf(run)).f1)).mean.toFixed(2);
    const whole = ({ outcomes }: EspaRecord) => outcomes.find(({ budget }) => budget === 100)!;
    return [
      task,
      `${runs.length}`,
      meanF1((run) => run.baseline),
      meanF1((run) => run.initial),
      meanF1((run) => whole(run).test),
      `${whole(runs[0]).lifted} of ${runs[0].data.pool.structures}`,
    ];
  });
  const gains = tasks.flatMap(([task, runs]) =>
    RIVALS.map((rival) => {
      const { overall, best } = pairedGains(runs, rival);
      // The authors' scripts drop Complete's empty structures, so only that row is like theirs.
      const published = rival === "complete" ? "" : `+${PUBLISHED_GAINS[task].toFixed(2)}`;
      return [
        task,
        rival,
        formatGain(overall),
        `${formatGain(best)} at ${best.budget}%`,
        published,
      ];
    })
  );
  return [
    asMarkdown({
      caption: "Mean test F1, and the structures of the whole pool whose labels lift a constraint",
      header: ["Task", "Seeds", "Trivial baseline", "Initial set only", "Whole pool", "Lifted"],
      rows: scores,
      textColumns: 1,
    }),
    asMarkdown({
      caption: "ESPA minus Complete in test F1, with 95% intervals over paired seeds",
      header: [
        "Task",
        "Against",
        "Mean over budgets below 100%",
        "Best budget",
        "Ning et al., at best",
      ],
      rows: gains,
      textColumns: 2,
    }),
  ].join("\n");
}

export function espaFiles(records: readonly EspaRecord[]): Record<string, string> {
  const csv = sortedCsv(records.flatMap(espaRows), ["task", "scheme", "budget", "seed", "f1"]);
  return { "espa.csv": csv, "espa.md": formatEspa(records) };
}
