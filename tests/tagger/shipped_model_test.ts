import assert from "node:assert/strict";
import { projectPath } from "../../lib/base/files.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { JNLPBA_TYPES } from "../../lib/corpus/parts.ts";
import { scoreEntities } from "../../lib/scoring/f1.ts";
import { tagText } from "../../lib/tagger/entities.ts";
import { loadModel, readModel, SHIPPED_MODEL } from "../../lib/tagger/model_file.ts";
import { rounded } from "../../lib/tagger/rounded.ts";
import { bestSpans, tagWithConfidences } from "../../lib/tagger/tagging.ts";
import { testWithPermissions } from "../support.ts";
import card from "../../outputs/reference/biomedical-model.json" with { type: "json" };
import { obtainDataset } from "../needs.ts";

testWithPermissions("the shipped model is small, and tags JNLPBA's five types", async () => {
  assert(Deno.statSync(SHIPPED_MODEL).size <= 6e6);
  const { tagger, provenance } = await readModel();
  assert.deepEqual(tagger.types, JNLPBA_TYPES);
  assert.doesNotMatch(JSON.stringify(provenance), /[/\\]/);
  const tokens =
    "In Jurkat cells , but not in monocytes , STAT5 binds the CD25 promoter and raises CD25 mRNA ."
      .split(" ");
  assert.deepEqual(
    bestSpans(tagger, [tokens])[0].map((
      { start, end, type },
    ) => [tokens.slice(start, end).join(" "), type]),
    [
      ["Jurkat cells", "cell_line"],
      ["monocytes", "cell_type"],
      ["STAT5", "protein"],
      ["CD25 promoter", "DNA"],
      ["CD25 mRNA", "RNA"],
    ],
  );
});

testWithPermissions(
  "the biomedical model is the one that its card scored, and finds four types",
  async () => {
    assert.equal(
      sha256(Deno.readFileSync(projectPath("data", "biomedical.safetensors"))),
      card.sha256,
    );
    const { tagger, provenance } = await readModel("biomedical");
    assert.doesNotMatch(JSON.stringify(provenance), /[/\\]/);
    const found = tagText(tagger, "In rats, cisplatin causes renal failure and raises TNF-alpha.");
    assert.deepEqual(found.map(({ text, type }) => `${text}: ${type}`), [
      "rats: Species",
      "cisplatin: Chemical",
      "renal failure: Disease",
      "TNF-alpha: Gene",
    ]);
  },
);

const jnlpba = await obtainDataset("jnlpba");

testWithPermissions("the shipped model has the test F1 that the manual states", async () => {
  const { test, types } = jnlpba!;
  const found = bestSpans(await loadModel(), test.map(({ tokens }) => tokens));
  const { f1 } = scoreEntities(test.map(({ spans }) => spans), found, types).micro;
  const manual = Deno.readTextFileSync(new URL("../../docs/models.md", import.meta.url));
  const stated = Number(manual.match(/test F1\s+is\s+(\d+\.\d+)/)?.[1]);
  assert(Math.abs(f1 - stated) < 0.05, `It scores ${f1}, and the manual says ${stated}`);
}, { ignore: !jnlpba });

testWithPermissions(
  "rounding to 16 bits stays within the bounds that the manual states",
  async () => {
    const devel = jnlpba!.devel.slice(0, 1000);
    const tokens = devel.map((sentence) => sentence.tokens);
    for (const name of ["jnlpba", "biomedical"]) {
      const tagger = await loadModel(name);
      const exact = tagWithConfidences(tagger, tokens);
      const fast = tagWithConfidences(rounded(tagger), tokens);
      assert(scoreEntities(exact, fast, tagger.types).micro.f1 > 99.95);
      const gaps = exact.flatMap((spans, s) =>
        spans.flatMap(({ start, end, type, confidence }) =>
          fast[s].filter((span) => span.start === start && span.end === end && span.type === type)
            .map((span) => Math.abs(span.confidence - confidence))
        )
      );
      assert(gaps.length > 1000 && Math.max(...gaps) < 0.001, `${name}: ${Math.max(...gaps)}`);
    }
  },
  { ignore: !jnlpba },
);
