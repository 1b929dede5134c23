import assert from "node:assert/strict";
import { loadRuns } from "../../lib/experiments/experiment.ts";
import { judgeFalseAlarms } from "../../lib/experiments/false_alarms.ts";
import { INTEGRATION } from "../../lib/experiments/integration.ts";
import { unpackSpans } from "../../lib/experiments/table2/record.ts";
import { REFERENCE_FOLDER } from "../../lib/jobs/records.ts";
import { testWithPermissions } from "../support.ts";
import { obtainDataset } from "../needs.ts";

Deno.test("a false alarm touches no marked entity of its type, and punctuation is of any type", () => {
  const tokens = "Zab1 kinase ( KOX2 ) binds in mice".split(" ");
  const span = (start: number, end: number, type: string) => ({ start, end, type });
  const marked = [span(0, 2, "Gene"), span(3, 4, "Gene")];
  const found = [
    span(0, 1, "Gene"), // Too short, but no false alarm.
    span(2, 3, "Species"),
    span(3, 4, "Gene"),
    span(5, 6, "Gene"),
    span(7, 8, "Species"), // A corpus of genes cannot judge it.
  ];
  const { micro, alarms, punctuation } = judgeFalseAlarms(
    [{ types: ["Gene"], sentences: [{ tokens, spans: marked }] }],
    [[found]],
  );
  assert.deepEqual([micro.gold, micro.predicted, micro.correct], [2, 3, 1]);
  assert.deepEqual({ alarms, punctuation }, { alarms: 1, punctuation: 1 });
});

const bc2gm = await obtainDataset("BC2GM");

testWithPermissions(
  "Partial's stored runs mark as much punctuation as the manual says",
  async () => {
    const runs = (await loadRuns(INTEGRATION, REFERENCE_FOLDER))
      .filter(({ settings }) => settings.method === "partial")
      .sort((a, b) => a.settings.seed - b.settings.seed);
    const counts = runs.map(({ settings, tests }) => {
      const types = settings.corpora.map(({ type }) => type);
      const found = tests.find(({ corpus }) => corpus === "BC2GM")!.spans
        .map((packed) => unpackSpans(packed, types));
      return judgeFalseAlarms([{ types: ["GENE"], sentences: bc2gm!.test }], [found]).punctuation;
    });
    const manual = Deno.readTextFileSync(new URL("../../docs/training.md", import.meta.url));
    const stated = manual.match(/mark\s+(\d+),\s+(\d+)\s+and\s+(\d+)\s+bare/)?.slice(1).map(Number);
    assert.deepEqual(stated, counts);
  },
  { ignore: !bc2gm },
);
