/**
 * `fixtures/label-studio` has three exports of one project in Label Studio 1.23.2, whose tasks
 * `suggest` chose from `pool.txt`. A script corrected them in a browser: it added a mention, accepted
 * a task, skipped one, deleted a suggestion, added another mention, left a draft, and left one alone.
 */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import { projectPath } from "../../lib/base/files.ts";
import type { Report } from "../../lib/cli/suggest_report.ts";
import { countTokens, type Sentence } from "../../lib/corpus/sentence.ts";
import { readSentences } from "../../lib/formats/read.ts";
import { loadModel, saveModel } from "../../lib/tagger/model_file.ts";
import { createTagger, disposeTagger } from "../../lib/tagger/tagger.ts";
import { buildVocabulary } from "../../lib/tagger/vocabulary.ts";
import { snapshotOf, testWithPermissions } from "../support.ts";
import { assertRefused, finish, printed, start, task, writeFiles } from "./support.ts";

const fixture = (name: string) => projectPath("tests", "fixtures", "label-studio", name);
const pool = () => readFileSync(fixture("pool.txt"), "utf8");
const read = (path: string) => readSentences(path, { onWarning() {} });
/** The questions of a `.tsv` file with the model's guesses, as if they had all been accepted. */
function accepted(path: string): Promise<Sentence[]> {
  writeFileSync(path, readFileSync(path, "utf8").replace(/^# UNCHECKED.*\n/gm, ""));
  return read(path);
}
const characters = ({ tokens }: Sentence) => tokens.join("");
const mentions = ({ tokens, spans }: Sentence) =>
  spans.map(({ start, end }) => tokens.slice(start, end).join(" "));

async function suggest(folder: string, flags: string, text = pool()): Promise<Report> {
  return JSON.parse(await printed(task(folder, `suggest - --json ${flags}`, text)));
}

/** Does to each page in a folder of brat what its annotator does last. */
function markAsChecked(folder: string): void {
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".ann"))) {
    const path = join(folder, name);
    writeFileSync(path, readFileSync(path, "utf8").replace(/^T\d+\tUNCHECKED.*\n/m, ""));
  }
}

testWithPermissions("a real export gives the submitted tasks, and no others", async () => {
  for (const name of ["export.json", "export-min.json", "export.csv"]) {
    const sentences = await read(fixture(name));
    const expected = [["Orf9"], ["Tarp"], [], ["𝛽 chain", "receptor"]];
    assert.deepEqual(sentences.map(mentions), expected, name);
  }
});

testWithPermissions("answered and skipped tasks are not asked again", async (folder) => {
  await writeFiles(folder, { "answers.json": readFileSync(fixture("export.json"), "utf8") });
  await suggest(folder, "--model jnlpba --budget 9999 --known answers.json=protein --out q");
  const asked = async (type: string) =>
    (await accepted(join(folder, `q/${type}.tsv`))).map(characters);
  const [protein, DNA] = [await asked("protein"), await asked("DNA")];
  assert.equal(DNA.length, 16);
  const closed = DNA.filter((text) => !protein.includes(text)).map((text) => text.slice(0, 4));
  assert.deepEqual(closed.sort(), ["Anti", "Puri", "Stab", "The\ud835", "Zab1"]);
});

testWithPermissions("each type's file has that type alone, within the budget", async (folder) => {
  const text = `${pool()}\n<i>Zab1</i> is a tran-\r\nscription factor of <b>T cells</b>.\n`;
  const flags = "--model jnlpba --budget 300 --out q";
  const { files, byType, train } = await suggest(folder, flags, text);
  assert.deepEqual(
    readdirSync(join(folder, "q")).sort(),
    ["DNA.tsv", "RNA.tsv", "cell_line.tsv", "cell_type.tsv", "protein.tsv"],
  );
  let decisions = 0;
  for (const { path, types: [type] } of files) {
    const sentences = await accepted(join(folder, path));
    const marked = new Set(sentences.flatMap(({ spans }) => spans.map((span) => span.type)));
    assert.deepEqual([...marked], [type]);
    assert.equal(countTokens(sentences), byType.find((row) => row.type === type)!.decisions);
    assert.ok(sentences.every((each) => text.replace(/\s/g, "").includes(characters(each))));
    assert.ok(train.includes(`${type}.tsv=${type}`));
    decisions += countTokens(sentences);
  }
  assert.ok(250 < decisions && decisions <= 300, `${decisions}`);

  const before = snapshotOf(folder);
  await assertRefused(task(folder, `suggest - ${flags}`, text), /q: it is not empty/);
  assert.deepEqual(snapshotOf(folder), before);
});

testWithPermissions("folded text is marked, and paid for, in its own tokens", async (folder) => {
  const text = "We found that <i>NF-κB</i> is active in these cells.";
  const { byType } = await suggest(
    folder,
    "--model jnlpba --budget 99 --types protein --out q",
    text,
  );
  const [sentence] = await accepted(join(folder, "q/protein.tsv"));
  assert.equal(characters(sentence), text.replaceAll(" ", ""));
  assert.deepEqual(mentions(sentence), ["NF-κB"]);
  assert.equal(byType[0].decisions, sentence.tokens.length);
});

testWithPermissions("a table's sentence is an answer only once it is checked", async (folder) => {
  const flags = "--model jnlpba --budget 9999 --types protein";
  await suggest(folder, `${flags} --out q`);
  const path = join(folder, "q/protein.tsv");
  const questions = readFileSync(path, "utf8").split(/(?<=\n\n)/);
  const train = "train --init jnlpba --corpus q/protein.tsv=protein --out m.safetensors";
  const { code, stderr } = await task(folder, train);
  assert.equal(code, 1);
  assert.match(stderr, /still marked UNCHECKED: 16,.*holds no sentences/s);

  const partly = questions.map((rows, q) => q === 1 || q === 4 ? rows.replace(/.*\n/, "") : rows);
  const all = await accepted(path);
  const asTable = (cell: (text: string) => string, gap: string) =>
    partly.join("").split("\n").map((row) => {
      const [token, tag = ""] = row.split("\t");
      return [token, tag].map((text) => text && cell(text)).join(gap);
    }).join("\r\n");
  const saved = {
    "padded.tsv": asTable((text) => text, "\t"),
    "quoted.tsv": asTable((text) => `"${text}"`, "\t"),
    "quoted.csv": asTable((text) => `"${text}"`, ","),
    "spaces.txt": partly.join("").replaceAll("\t", " "),
    "header.tsv": `token\ttag\n${partly.join("")}`,
    "gap.tsv": partly.join("").replace(/^# UNCHECKED.*\n/gm, "$&\n"),
    "answers.tsv": partly.join(""),
  };
  await writeFiles(folder, saved);
  for (const name of Object.keys(saved)) {
    assert.deepEqual(await read(join(folder, name)), [all[1], all[4]], name);
  }
  const { files } = await suggest(folder, `${flags} --known answers.tsv=protein --out r`);
  assert.equal(files[0].sentences, 14);
});

testWithPermissions("a page of brat is an answer only once it is checked", async (folder) => {
  const flags = "--model jnlpba --budget 9999 --types protein,DNA";
  await suggest(folder, `${flags} --format brat --out q`);
  await assert.rejects(read(join(folder, "q/protein")), /holds no sentences/);

  const second = readFileSync(join(folder, "q/protein/2.ann"), "utf8");
  markAsChecked(join(folder, "q/protein"));
  writeFileSync(join(folder, "q/protein/2.ann"), second);
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const answered = await readSentences(join(folder, "q/protein"), { onWarning });
  assert.equal(answered.length, 10);
  assert.ok(answered.flatMap(mentions).includes("𝛽 chain"));
  assert.match(warnings.join(), /still marked UNCHECKED: 1, the first on line .*2\.ann/);

  const { files } = await suggest(folder, `${flags} --known q/protein=protein --ask all --out r`);
  const sizes = files.map(({ path, sentences }) => [path.slice("r/".length), sentences]);
  assert.deepEqual(sizes, [["protein+DNA.tsv", 6], ["DNA.tsv", 10]]);
});

testWithPermissions("a tokenised pool is not asked again after brat", async (folder) => {
  const sentences = ["Zab1 binds p56(lck) . It is in Fig . 2 .", "A heading", "-LRB- 5' end -RRB-"];
  const rows = sentences.map((text) => `${text.replaceAll(" ", "\tO\n")}\tO\n`).join("\n");
  const flags = "--model jnlpba --budget 999 --types DNA";
  await suggest(folder, `${flags} --format brat --out q`, rows);
  markAsChecked(join(folder, "q/DNA"));
  assert.ok((await read(join(folder, "q/DNA"))).length > sentences.length);
  const { code, stderr } = await task(folder, `suggest - ${flags} --known q/DNA=DNA --out r`, rows);
  assert.equal(code, 1);
  assert.match(stderr, /have all been answered/);
  assert.ok(!existsSync(join(folder, "r")));
});

const ODD_TYPES = [
  "../up",
  "Job Title",
  "Job_Title",
  "job_title",
  "a,b",
  `$R&D's "<x>"`,
  "蛋白",
  "con",
];

async function saveOddModel(folder: string): Promise<void> {
  const vocabulary = buildVocabulary([{ tokens: pool().split(/\s+/) }]);
  const tagger = createTagger({ types: ODD_TYPES, vocabulary });
  await saveModel(join(folder, "odd.safetensors"), tagger);
  disposeTagger(tagger);
}

testWithPermissions("Label Studio's tasks fit their config, and are no answers", async (folder) => {
  await saveOddModel(folder);
  const flags = "--model odd.safetensors --budget 9999 --format label-studio --out q";
  const { files } = await suggest(folder, flags);
  const names = readdirSync(join(folder, "q")).map((name) => name.toLowerCase());
  assert.equal(new Set(names).size, 2 * ODD_TYPES.length);
  for (const { path } of files) {
    const labels: string[] = [];
    const parser = new SaxesParser();
    parser.on("opentag", ({ name, attributes }) => {
      if (name === "Label") labels.push(`${attributes.value}`);
    });
    parser.write(readFileSync(join(folder, path.replace(/json$/, "xml")), "utf8")).close();
    assert.match(labels.join("\n"), /^[^$\n]+$/);
    for (const { data, predictions } of JSON.parse(readFileSync(join(folder, path), "utf8"))) {
      for (const { value } of predictions[0].result) {
        assert.deepEqual(value.labels, labels);
        assert.equal([...data.text].slice(value.start, value.end).join(""), value.text);
      }
    }
    await assert.rejects(read(join(folder, path)), /holds no sentences/);
  }
});

testWithPermissions("the closing command trains, whatever the types are called", async (folder) => {
  await saveOddModel(folder);
  const flags = "--model odd.safetensors --budget 60 --format brat --out q";
  const { files, train } = await suggest(folder, flags, "Zab1 rose. It fell.");
  assert.equal(files.length, ODD_TYPES.length);
  for (const { path } of files) {
    assert.match(
      readFileSync(join(folder, path, "annotation.conf"), "utf8"),
      /^.entities.\n[\w-]+\n/,
    );
    markAsChecked(join(folder, path));
  }
  const command = `${train.replace("deno task", '"$0" task --quiet --config "$1"')} --epochs 1`;
  await printed(
    finish(start(folder, "sh", ["-c", command, Deno.execPath(), projectPath("deno.json")])),
  );
  const tagger = await loadModel(join(folder, "q", "model.safetensors"));
  assert.deepEqual(tagger.types, ODD_TYPES);
  disposeTagger(tagger);
}, { ignore: Deno.build.os === "windows" });
