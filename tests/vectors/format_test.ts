import assert from "node:assert/strict";
import { projectPath } from "../../lib/base/files.ts";
import {
  decodeSafetensors,
  encodeSafetensors,
  type Safetensors,
} from "../../lib/base/safetensors.ts";
import { decodeVectors, encodeVectors } from "../../lib/vectors/format.ts";
import { loadVectors, nearestWords, SHIPPED_VECTORS } from "../../lib/vectors/load.ts";
import { SKIP_GRAM } from "../../lib/vectors/skipgram.ts";
import { TEXT_CORPORA } from "../../lib/vectors/text.ts";
import { testWithPermissions } from "../support.ts";

const TOY = {
  words: ["cell", "α", "t cell"],
  dimensions: 3,
  values: Float32Array.of(0.5, -7.5, 2.5, 15, 13, -1, 0, 0, 0),
};

Deno.test("vectors on the 4-bit grid come back exactly, with their provenance", () => {
  const provenance = { tokens: 7 };
  assert.deepEqual(decodeVectors(encodeVectors(TOY, provenance), "v"), { ...TOY, provenance });
});

testWithPermissions("a version 1 file still loads", async () => {
  assert.deepEqual(await loadVectors(projectPath("tests/fixtures/vectors-v1.safetensors")), TOY);
});

const DAMAGE: [kind: string, harm: (file: Safetensors) => unknown, message: RegExp][] = [
  ["another kind of file", (file) => file.metadata = {}, /not of our vectors/],
  ["a later version", (file) => file.metadata.version = "2", /version 2/],
  ["no word list", (file) => file.arrays.delete("words"), /word list/],
  ["the wrong dimensions", (file) => file.metadata.dimensions = "8", /do not fit/],
  ["a NaN scale", (file) => file.arrays.get("scales")!.values.fill(NaN), /not finite/],
];

for (const [kind, harm, message] of DAMAGE) {
  Deno.test(`decodeVectors() refuses ${kind}`, () => {
    const file = decodeSafetensors(encodeVectors(TOY, {}), "v");
    harm(file);
    assert.throws(() => decodeVectors(encodeSafetensors(file), "v"), {
      name: "UserError",
      message,
    });
  });
}

testWithPermissions("the shipped vectors follow the recipe, and know some biology", async () => {
  const { provenance, words } = decodeVectors(await Deno.readFile(SHIPPED_VECTORS), "shipped");
  assert.deepEqual(provenance.settings, SKIP_GRAM);
  assert.deepEqual(provenance.corpora, TEXT_CORPORA);
  const vectors = await loadVectors(SHIPPED_VECTORS);
  // Loading lower-cases words and drops repeats, so there were none to change.
  assert.deepEqual(vectors.words, words);
  assert.ok(nearestWords(vectors, "IL-2", 3).some(({ word }) => word === "interleukin-2"));
  assert.ok(nearestWords(vectors, "monocytes", 3).some(({ word }) => word === "macrophages"));
});
