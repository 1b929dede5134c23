import assert from "node:assert/strict";
import { keepTypes, type Sentence } from "../../lib/corpus/sentence.ts";
import { precedentsIn, scoreType } from "../../lib/experiments/integration.ts";
import { upgradeRecord } from "../../lib/jobs/identity.ts";
import { loadRuns } from "../../lib/experiments/experiment.ts";
import { unpackSpans } from "../../lib/experiments/table2/record.ts";
import { scoreEntities } from "../../lib/scoring/f1.ts";
import { tableFiles } from "../../lib/experiments/table.ts";
import { testWithPermissions } from "../support.ts";
import { TINY } from "../training/support.ts";

const span = (start: number, end: number, type = "Disease") => ({ start, end, type });
const sentence = (text: string, ...spans: Sentence["spans"]) => ({
  tokens: text.split(" "),
  spans,
});

const TAUGHT = [
  sentence("Breast cancer causes pain", span(0, 2)),
  sentence("no anaemia"),
  sentence("anaemia with chronic pain", span(0, 1), span(2, 4)),
];

Deno.test("a phrase's precedent is what the training corpus did with it", () => {
  const precedentOf = precedentsIn(TAUGHT);
  assert.deepEqual(
    ["breast CANCER", "anaemia", "pain", "cancer", "cancer causes", "pain no", "nausea"]
      .map((phrase) => precedentOf(phrase.split(" "))),
    ["marked", "marked", "unmarked", "nested", "nested", "absent", "absent"],
  );
});

Deno.test("each gold entity has one outcome and one precedent", () => {
  const gold = [span(0, 1), span(2, 3), span(3, 4), span(4, 5), span(5, 6, "Chemical")];
  const found = [span(0, 1), span(1, 3), span(3, 4, "GENE"), span(5, 6)];
  const test = sentence("anaemia lung cancer nausea pain aspirin", ...gold);
  assert.deepEqual(scoreType("Disease", [test], [found], TAUGHT), {
    type: "Disease",
    counts: [[1, 3, 4]],
    outcomes: { exact: 1, boundary: 1, otherType: 1, missed: 1 },
    precedents: {
      marked: { correct: 1, predicted: 1, gold: 1 },
      unmarked: { correct: 0, predicted: 0, gold: 1 },
      nested: { correct: 0, predicted: 0, gold: 1 },
      absent: { correct: 0, predicted: 2, gold: 1 },
    },
  });
});

testWithPermissions("a job's record gives the table, and no hidden type trains", async (out) => {
  // These read the environment on loading.
  const { INTEGRATION, loadCollection } = await import(
    "../../lib/experiments/integration.ts"
  );
  const { saveRecord } = await import("../../lib/jobs/records.ts");

  const jobs = (await INTEGRATION.plan({ full: false, corpus: "toy", vectors: null, warn() {} }))(
    1,
  );
  const planned = jobs.map(({ settings }) => settings);
  assert.deepEqual(
    planned.map(({ method, corpora }) => `${method} ${corpora.length}`),
    ["concat 4", "partial 4", ...Array(4).fill("separate 1")],
  );
  const job = { ...jobs[1], settings: { ...planned[1], recipe: TINY } };
  await saveRecord(out, job, null, await INTEGRATION.run(job, { out }, () => {}));
  const [record] = await loadRuns(INTEGRATION, out), members = await loadCollection("toy");

  const { train, devel, test, type, hidden } = members[1];
  const count = (sentences: readonly Sentence[], type: string) =>
    sentences.flatMap((own) => keepTypes(own, [type]).spans).length;
  assert(count(train, hidden!) > 0 && count(devel, hidden!) > 0);
  assert.equal(record.training[1].entities, count(train, type));
  assert.equal(record.epochs[0].devel.types[hidden!].gold, count(members[2].devel, hidden!));

  const types = record.settings.corpora.map(({ type }) => type);
  const found = record.tests[1].spans.map((packed) => unpackSpans(packed, types));
  const { f1 } = scoreEntities(test.map(({ spans }) => spans), found, [hidden!]).micro;
  const { "integration.md": text, "integration.csv": csv } = tableFiles(INTEGRATION.tables, [
    record,
  ]);
  assert(f1 > 0);
  assert.match(text, new RegExp(`TOY.*hidden in training.*${f1.toFixed(2)}`, "s"));
  assert.match(
    csv,
    new RegExp(
      `^toy,partial,fast-random-vectors \\(.*\\),1,toy-2,cell_type,hidden,.*,${+f1.toFixed(4)}$`,
      "m",
    ),
  );
});

testWithPermissions("a version 1 record still gives its table", async () => {
  const { INTEGRATION_TABLE, IntegrationRecord } = await import(
    "../../lib/experiments/integration.ts"
  );
  const path = new URL("../fixtures/integration-record-v1.json", import.meta.url);
  const record = IntegrationRecord.parse(upgradeRecord(JSON.parse(Deno.readTextFileSync(path))));
  assert.match(
    tableFiles([INTEGRATION_TABLE], [record])["integration.md"],
    /toy-2 +\| DNA [ |]+ 83\.33 \(1\)/,
  );
});
