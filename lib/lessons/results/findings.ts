/** The papers' claims as our runs answer them: in words, in a picture, and under the forensics. */
import { mean } from "../../base/numbers.ts";
import type { Finding } from "../../experiments/claims.ts";
import { CHANGES, forensicsRows, partialUnder, PLAIN } from "../../experiments/forensics.ts";
import { formatGap, pairedGap } from "../../experiments/gaps.ts";
import { METHOD_TITLES } from "../../experiments/table2/data.ts";
import { paperF1 } from "../../experiments/table2/tables.ts";
import type { Table2Record } from "../../experiments/table2/record.ts";
import { widen } from "../../scoring/verdict.ts";
import type { Figure } from "../figures/figure.ts";
import { intervalChart } from "../figures/intervals.ts";
import { markdown, note } from "../output/notes.ts";
import { formatNumber } from "../output/numbers.ts";
import type { Displayable } from "../output/output.ts";

const VERDICTS = /holds( but \w+)?|does not hold|inconclusive/g;

/** Each claim's sentence, with its verdicts in bold. */
export function findingsList(findings: readonly Finding[]): Displayable {
  if (findings.length === 0) {
    const text = "Run deno task reproduce on JNLPBA, and then this cell again.";
    return note(text, { title: "No runs to judge" });
  }
  const lines = findings.map(({ sentence }) => `- ${sentence.replace(VERDICTS, "**$&**")}`);
  return markdown(lines.join("\n"));
}

/** Every comparison of these claims: our interval, the published gap, and the verdict. */
export function verdictChart(findings: readonly Finding[], title: string): Figure {
  const rows = findings.flatMap(({ paper, statement, region, noise, comparisons }) =>
    comparisons.map((ours) => ({
      ...ours,
      group: statement,
      region,
      remark: ours.verdict,
      name: paper === "ning" ? `against ${ours.comparison.split(":").at(-1)}` : ours.where,
      published: ours.paperGap,
      oneRun: widen(ours, noise),
    }))
  );
  return intervalChart(rows, { title, x: "Gap in test F1" });
}

/** Each changed or unchanged rival of Partial, with Partial's lead over it. */
function leadsOverRivals(records: readonly Table2Record[]) {
  const rows = forensicsRows(records);
  const lines = Map.groupBy(rows, ({ method, variant }) => `${method} ${variant}`);
  return [...lines.values()].flatMap((runs) => {
    const { method, variant } = runs[0];
    const partial = partialUnder(variant, rows);
    const lead = method !== "partial" && pairedGap(partial, runs);
    if (!lead) return [];
    return {
      ...lead,
      method,
      name: CHANGES[variant] + (partial[0].variant === PLAIN ? "" : ", for both"),
      group: METHOD_TITLES[method],
      f1: mean(runs.map(({ f1 }) => f1)),
      published: paperF1(5, "partial")! - paperF1(5, method)!,
    };
  });
}

/**
 * Partial's lead on the 5-split under each change of the forensics, beside the published lead, and
 * then what that shows, in words. Give both to `show`.
 */
export function forensicsReport(records: readonly Table2Record[]): Displayable[] {
  const all = leadsOverRivals(records);
  if (all.length === 0) {
    const text = "deno task reproduce --experiment forensics makes them.";
    return [note(text, { title: "No runs of the forensics are stored", tone: "warning" })];
  }
  const lines = [...Map.groupBy(all, ({ method }) => method)].map(([method, rows]) => {
    const [plain, ...changes] = rows;
    const { published, group } = plain;
    const quoted = formatNumber(paperF1(5, method)!, 2);
    const start = `- **${group}** has ${quoted} in the paper, ${formatNumber(published, 2)} ` +
      `behind Partial, and ${formatNumber(plain.f1, 2)} on these seeds.`;
    if (changes.length === 0) return `${start} No run with a change is stored.`;
    const [nearest] = changes.toSorted((a, b) =>
      Math.abs(a.gap - published) - Math.abs(b.gap - published)
    );
    const reaches = nearest.low <= published && published <= nearest.high;
    const seeds = nearest.seeds === 1 ? "one seed" : `${nearest.seeds} seeds`;
    const opening = changes.length > 1 ? "The change that comes nearest is" : "We tried";
    return `${start} ${opening} _${nearest.name}_ (${seeds}). ` +
      `It then scores ${formatNumber(nearest.f1, 2)}, ` +
      `and Partial's lead is ${formatGap(nearest)}, ` +
      `which **${reaches ? "takes in" : "leaves out"}** the published lead.`;
  });
  // Concat is some sixty points behind, and would flatten the rest.
  const drawn = all.filter(({ method }) => method !== "concat")
    .map((row) => ({ ...row, group: `Against ${row.group}` }));
  const title = "Partial's lead on the 5-split, under one change at a time";
  return [
    intervalChart(drawn, { title, x: "Partial's lead in test F1" }),
    markdown(lines.join("\n")),
  ];
}
