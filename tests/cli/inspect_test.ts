/** Comparing corpora, doubting a file, describing a model, and choosing what `tag` writes. */
import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { testWithPermissions } from "../support.ts";
import { assertRefused, printed, task, writeFiles } from "./support.ts";

/** From sentences such as `IL-2/B-P binds`, in which a token with no tag is `O`. */
const conll = (...sentences: string[]) =>
  sentences.map((sentence) =>
    sentence.split(" ").map((word) => word.includes("/") ? word.replace("/", "\t") : `${word}\tO`)
      .join("\n")
  ).join("\n\n") + "\n";
const json = async (folder: string, command: string) =>
  JSON.parse(await printed(task(folder, `${command} --json`)));

const CORPORA = {
  "a.tsv": conll("Tat/B-protein binds TAR/B-RNA", "Rev/B-protein acts", "It ends", "Nef/B-protein"),
  "b.jsonl": [
    { text: "Tat binds TAR", spans: [[0, 3, "GENE"]] },
    { text: "It ends", spans: [] },
  ].map((record) => JSON.stringify(record)).join("\n"),
  "test.tsv": conll("Rev acts", "Vif acts"),
};

testWithPermissions(
  "inspect finds shared sentences, conflicts and their remedy",
  async (folder) => {
    await writeFiles(folder, CORPORA);
    const report = await json(folder, "inspect a.tsv b.jsonl test.tsv");
    assert.deepEqual([report.sentences, report.shared, report.conflicts], [8, 3, 1]);
    assert.deepEqual(report.pairs, [
      { corpora: ["a.tsv", "b.jsonl"], shared: 2, conflicts: 1 },
      { corpora: ["a.tsv", "test.tsv"], shared: 1, conflicts: 0 },
    ]);
    assert.equal(report.remedies[0].flag, "--rename GENE=protein");

    // Now the test file says that its sentences hold no protein.
    const command = `inspect a.tsv=protein b.jsonl test.tsv=protein ${report.remedies[0].flag}`;
    const text = await printed(task(folder, command));
    assert.match(text, /^Hidden in a\.tsv: RNA\n\nShared sentences: 3\n.* conflicts: 1$/m);
    assert.match(
      text,
      /\| unmarked \| a\.tsv +\| "Rev" as "protein" \| test\.tsv +\| nothing \| +1 \|/,
    );
    await assertRefused(task(folder, "inspect a.tsv --top 3"), /--top with one file/);
    await assertRefused(task(folder, "inspect a.tsv --as b"), /--as needs --model/);
  },
);

testWithPermissions("train gives the same report, and a dry run writes nothing", async (folder) => {
  await writeFiles(folder, CORPORA);
  const command = "train --corpus a.tsv b.jsonl --dev a.tsv --vectors none";
  const { code, stdout, stderr } = await task(folder, `${command} --dry-run --out m`);
  assert.equal(code, 0, stderr);
  assert.match(stdout, /in several corpora: 2, with conflicts in 1\. Each is one example/);
  assert.match(stdout, /Training on 4 sentences/);
  assert.match(stderr, /a\.tsv marks "Tat" as "protein" where b\.jsonl marks "Tat" as "GENE"/);
  assert.match(stderr, /4 of the 4 sentences of a\.tsv are in a training corpus/);
  assert.deepEqual(readdirSync(folder).sort(), Object.keys(CORPORA));
  await assertRefused(task(folder, `${command} --spare-words 9 --out m`), /with --vectors none/);
});

const SENTENCE = "In Jurkat/B-cell_line cells/I-cell_line , STAT5/B-protein binds the " +
  "CD25/B-DNA promoter/I-DNA .";

testWithPermissions("inspect --model names the line of a wrong label", async (folder) => {
  await writeFiles(folder, { "a.tsv": conll(SENTENCE, SENTENCE.replace("B-protein", "B-RNA")) });
  const { doubts: [{ probability, ...doubt }, ...others] } = await json(
    folder,
    "inspect a.tsv --model jnlpba",
  );
  assert.ok(probability < 0.01 && others.length === 0);
  assert.deepEqual(doubt, {
    file: "a.tsv",
    line: 16,
    sentence: 2,
    marked: [{ type: "RNA", text: "STAT5" }],
    predicted: [{ type: "protein", text: "STAT5" }],
    context: "In Jurkat cells , «STAT5» binds the CD25 promoter .",
  });
});

testWithPermissions("inspect describes a model, whatever its name or version", async (folder) => {
  copyFileSync(projectPath("tests", "fixtures", "model-v1.safetensors"), join(folder, "old"));
  const text = await printed(task(folder, "inspect old"));
  assert.match(text, /^Model: version 1, [^]*^Types: protein, DNA$[^]*with the tiny recipe/m);
  assert.match(text, /\| toy-b +\| train \| +270 \| +hidden \| +87 \|[^]*Kept epoch 8 of 8/);
  const { types, provenance } = await json(folder, "inspect jnlpba");
  assert.deepEqual([types.length, provenance.corpora[0].sentences], [5, 16807]);
  await assertRefused(task(folder, "inspect old --repair"), /--repair on a model/);
});

testWithPermissions("tag --types and --min-confidence only leave out", async (folder) => {
  await writeFiles(folder, {
    "a.txt": "In Jurkat cells, STAT5 binds the CD25 promoter, the kappa site and Ig in T blasts.",
    "a.tsv": conll("In Jurkat/B-line cells/I-line , STAT5 binds the CD25 promoter ."),
  });
  type Found = { type: string; confidence: number };
  const spans = async (args: string): Promise<Found[]> =>
    JSON.parse(await printed(task(folder, `tag --format jsonl ${args}`))).spans;
  const all = await spans("a.txt");
  const wanted = all.filter(({ type }) => type === "protein" || type === "DNA");
  const [, least] = wanted.map(({ confidence }) => confidence).sort((a, b) => a - b);
  assert.ok(wanted.length > 2 && wanted.length < all.length);
  assert.deepEqual(
    await spans(`a.txt --types protein,DNA --min-confidence ${least}`),
    wanted.filter(({ confidence }) => confidence >= least),
  );
  const completed = await spans("a.tsv=line,protein --keep-gold --types DNA,protein");
  assert.deepEqual(completed.map(({ type }) => type).filter((type) => type !== "DNA"), ["line"]);
  await assertRefused(task(folder, "tag a.txt --types Gene"), /"Gene": the model finds "protein"/);
  await assertRefused(task(folder, "tag a.tsv=line"), /without --keep-gold.*use --types/);
});
