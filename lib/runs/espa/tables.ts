/** The files and text that are derived from the records of "Partial or Complete". */
import { type Counts, scoreCounts } from "../../scoring/f1.ts";
import { detectableGap } from "../../scoring/verdict.ts";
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
      const { overall, best, bySeed } = pairedGains(runs, rival);
      // The authors' scripts drop Complete's empty structures, so only that row is like theirs.
      const published = rival === "complete" ? "" : `+${PUBLISHED_GAINS[task].toFixed(2)}`;
      return [
        task,
        rival,
        formatGain(overall),
        runs.length > 1 ? detectableGap(bySeed).toFixed(2) : "",
        `${formatGain(best)} at ${best.budget}%`,
        published,
      ];
    })
  );
  const curves = records.flatMap(({ learningCurve }) => learningCurve ? [learningCurve] : []);
  const mean = (valueOf: (curve: typeof curves[number]) => number) =>
    estimate(curves.map(valueOf)).mean;
  const curve = curves.length === 0 ? [] : asMarkdown({
    caption: "Temporal relations: mean F1 on a held-out fifth of the pool",
    header: ["Learnt from", "Labels", "Devel F1"],
    rows: ["A tenth of the authors' initial set", "All of it", "That and the rest of the pool"].map(
      (name, i) => [
        name,
        mean((points) => points[i].labels).toFixed(0),
        mean((points) => scoreCounts(points[i].devel).f1).toFixed(1),
      ],
    ),
    textColumns: 1,
  });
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
        "Detectable",
        "Best budget",
        "Ning et al., at best",
      ],
      rows: gains,
      textColumns: 2,
    }),
    curve,
  ].flat().join("\n");
}

export function espaFiles(records: readonly EspaRecord[]): Record<string, string> {
  const csv = sortedCsv(records.flatMap(espaRows), ["task", "scheme", "budget", "seed", "f1"]);
  return { "espa.csv": csv, "espa.md": formatEspa(records) };
}
