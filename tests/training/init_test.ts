/** Continuing from a model, and the convention of tokens that a model keeps. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { scoreSentences } from "../../lib/scoring/f1.ts";
import { tagText, tagTokens } from "../../lib/tagger/entities.ts";
import { loadModel } from "../../lib/tagger/model_file.ts";
import { trainOnCorpora } from "../../lib/training/train_on_corpora.ts";
import type { TrainOptions } from "../../lib/training/options.ts";
import { printed, task } from "../cli/support.ts";
import { testWithPermissions } from "../support.ts";
import { TINY } from "./support.ts";

const toy = toyDataset({ train: 500, devel: 50, test: 300 });
const BRIEF = { recipe: TINY, epochs: 3, onWarning() {} };

testWithPermissions("a model gains a type, keeps its own, and resumes", async (folder) => {
  const [init, out, resumed] = ["old", "new", "resumed"].map((name) => join(folder, name));
  const corpus = (
    from: number,
    type: string,
  ) => [{ sentences: toy.train.slice(from, from + 250), types: [type] }];
  const devel = (type: string) => [{ sentences: toy.devel, types: [type] }];
  await trainOnCorpora({
    ...BRIEF,
    epochs: 8,
    corpora: corpus(0, "protein"),
    devel: devel("protein"),
    vectors: null,
    out: init,
  });
  const options: TrainOptions = {
    ...BRIEF,
    recipe: { ...TINY, rate: 0.005 },
    epochs: 2,
    corpora: corpus(250, "cell_type"),
    devel: devel("cell_type"),
    init,
  };
  const { provenance } = await trainOnCorpora({ ...options, out });
  assert.deepEqual([provenance.init?.name, provenance.init?.types, provenance.vectors], ["old", [
    "protein",
  ], null]);

  const [before, after] = await Promise.all([init, out].map((path) => loadModel(path)));
  const [old, now] = [before, after].map((tagger) =>
    scoreSentences(toy.test, tagTokens(tagger, toy.test.map(({ tokens }) => tokens))).types
  );
  assert.ok(
    old.protein.f1 > 50 && now.protein.f1 > old.protein.f1 - 1,
    `${old.protein.f1} to ${now.protein.f1}`,
  );
  assert.ok(now.cell_type.f1 > 50, `${now.cell_type.f1}`);
  assert.ok([...before.vocabulary.words.keys()].every((word) => after.vocabulary.words.has(word)));

  await assert.rejects(
    trainOnCorpora({ ...options, out: resumed, onEpoch: () => assert.fail("stopped") }),
    /stopped/,
  );
  await trainOnCorpora({ ...options, out: resumed });
  assert.deepEqual(Deno.readFileSync(resumed), Deno.readFileSync(out));

  await assert.rejects(trainOnCorpora({ ...options, out: init }), /one of the inputs/);
  await assert.rejects(trainOnCorpora({ ...options, vectors: null }), /keeps its own/);
});

const drugCorpus = (line: string) => ({
  name: line,
  sentences: ["cisplatin", "heparin", "morphine"].flatMap((drug) =>
    Array(12).fill({
      tokens: line.replace("DRUG", drug).split(" "),
      spans: [{ start: 1, end: 2, type: "Drug" }],
    })
  ),
});
const CUT = drugCorpus("Some DRUG - induced harm ."),
  WHOLE = drugCorpus("Some DRUG is well-known .");

testWithPermissions("running text is cut as the model's corpus was", async (folder) => {
  const out = join(folder, "m"), text = "Some cisplatin-induced harm.";
  await trainOnCorpora({ ...BRIEF, epochs: 8, corpora: [CUT], devel: [CUT], vectors: null, out });
  assert.deepEqual(tagText(await loadModel(out), text).map(({ text }) => text), ["cisplatin"]);

  const tag = (input: string, flags = "") => printed(task(folder, `tag --model m${flags}`, input));
  assert.equal(await tag(text), "Some\tO\ncisplatin\tB-Drug\n-\tO\ninduced\tO\nharm\tO\n.\tO\n\n");
  const record = JSON.stringify({ text, spans: [[15, 27, "Effect"]] });
  assert.match(await tag(record, " --keep-gold"), /^-\tO\ninduced\tB-Effect\nharm\tI-Effect$/m);
  assert.match(await tag("cisplatin-induced\tO\n", " --from conll"), /^cisplatin-induced\t/);
});

Deno.test("a corpus that is cut unlike the rest is named", async () => {
  const warnings: string[] = [], onWarning = (message: string) => warnings.push(message);
  await trainOnCorpora({
    ...BRIEF,
    epochs: 1,
    corpora: [CUT, CUT, WHOLE],
    vectors: null,
    onWarning,
  });
  assert.match(warnings.join("\n"), /cut running text at hyphens, unlike Some DRUG is well-known/);
});

testWithPermissions("a corpus of text is cut wherever its entities need it", async (folder) => {
  const path = join(folder, "a.jsonl"), endings = ["induced", "related", "treated", "based"];
  const records = ["cisplatin", "heparin", "morphine"].flatMap((drug) =>
    endings.map((ending) =>
      JSON.stringify({
        text: `Some ${drug}-${ending} long-term harm.`,
        spans: [[5, 5 + drug.length, "Drug"]],
      })
    )
  );
  Deno.writeTextFileSync(path, `${records.join("\n")}\n`.repeat(3));
  const { tagger } = await trainOnCorpora({ ...BRIEF, epochs: 8, corpora: [path], vectors: null });
  assert.deepEqual(tagText(tagger, "Some heparin-free harm.").map(({ text }) => text), ["heparin"]);
});

testWithPermissions("a misspelt type is named, and so is the starting model's score", async () => {
  const { train, devel } = toyDataset({ train: 30, devel: 30, test: 0 });
  const slip = { tokens: ["Zab1"], spans: [{ start: 0, end: 1, type: "protien" }] };
  const warnings: string[] = [];
  const { provenance } = await trainOnCorpora({
    init: "jnlpba",
    corpora: [{ sentences: [...train, slip], types: ["protein", "DNA"] }],
    devel: [{ sentences: devel, types: ["protein"] }],
    epochs: 1,
    onWarning: (warning) => warnings.push(warning),
  });
  assert.deepEqual(
    warnings.flatMap((warning) => warning.match(/--rename .*/) ?? []),
    ["--rename protien=protein"],
  );
  const found = tagTokens(await loadModel("jnlpba"), devel.map(({ tokens }) => tokens));
  assert.equal(provenance.initF1, scoreSentences(devel, found, ["protein"]).micro.f1);
});
