import assert from "node:assert/strict";
import { countTokens } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { loadRuns } from "../../lib/experiments/experiment.ts";
import { tableFiles } from "../../lib/experiments/table.ts";
import { testWithPermissions } from "../support.ts";
import { TINY } from "../training/support.ts";

testWithPermissions(
  "rounds keep to both limits, and a final run learns from their answers",
  async (out) => {
    // These read the environment on loading.
    const { ACTIVE } = await import("../../lib/experiments/active.ts");
    const { saveRecord } = await import("../../lib/jobs/records.ts");
    const jobs = (await ACTIVE.plan({ full: false, corpus: "toy", vectors: null, warn() {} }))(1);
    assert.equal(new Set(jobs.map(({ id }) => id)).size, 9);

    const pair = jobs.filter(({ title }) => title.includes("bits-type both"));
    assert.deepEqual(pair.map(({ needs }) => needs), [[], [pair[0].id]]);
    for (const job of pair) {
      // Only the recipe named `paper` is not given more epochs on a small corpus.
      const identity = { ...job.identity!, recipe: "paper" };
      const policy = { ...job.settings.policy, budgets: [0.02, 0.05] };
      const settings = { ...job.settings, policy, recipe: { ...TINY, epochs: 2 } };
      const brief = { ...job, identity, settings };
      await saveRecord(out, brief, null, await ACTIVE.run(brief, { out }, () => {}));
    }

    const records = await loadRuns(ACTIVE, out);
    const [rounds, final] = ["rounds", "final"]
      .map((stage) => records.find(({ settings }) => settings.stage === stage)!);
    const { train, types } = toyDataset();
    const asked = Object.entries(rounds.asked!).flatMap(([type, indices]) =>
      indices.map((index) => ({ type, ...train[index] }))
    );
    const marked = asked.flatMap(({ type, spans }) => spans.filter((span) => span.type === type));
    const { spent } = rounds.rounds[1];
    assert.equal(spent.decisions, countTokens(asked) / (types.length * countTokens(train)));
    assert.equal(spent.mentions, marked.length / train.flatMap(({ spans }) => spans).length);
    const most = Math.max(spent.decisions, spent.mentions);
    assert.ok(most > 0.045 && most <= 0.05, `${most}`);
    assert.deepEqual(final.rounds.map((round) => round.spent), [spent]);

    const [header, ...lines] = tableFiles(ACTIVE.tables, records)["active.csv"].trim().split("\n");
    const columns =
      "corpus,strategy,cost,recipe,seed,round,decisions_share,mentions_share,devel_f1,f1";
    assert.ok(header.startsWith(columns));
    assert.deepEqual(lines.map((line) => line.split(",").at(-2) !== "").sort(), [
      false,
      true,
      true,
    ]);
  },
);
