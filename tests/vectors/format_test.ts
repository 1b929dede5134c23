import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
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

testWithPermissions("files of every version load", async () => {
  for (const name of ["vectors-v1.safetensors", "vectors-v2.safetensors"]) {
    assert.deepEqual(await loadVectors(projectPath("tests", "fixtures", name)), TOY);
  }
});

function assertRefusedWithFlip(bytes: Uint8Array, byte: number, bit: number): void {
  const damaged = bytes.with(byte, bytes[byte] ^ 1 << bit);
  assert.throws(() => decodeVectors(damaged, "v"), { name: "UserError" }, `${byte}, bit ${bit}`);
}

Deno.test("any one flipped bit is refused", () => {
  const bytes = encodeVectors(TOY, { tokens: 7 });
  for (let bit = 0; bit < 8 * bytes.length; bit++) assertRefusedWithFlip(bytes, bit >> 3, bit % 8);
});

testWithPermissions("so is one in a copy of a shipped file, which has no checksum", async () => {
  for (const name of ["vectors", "subwords"]) {
    const bytes = await Deno.readFile(projectPath("data", `${name}.safetensors`));
    const seed = Buffer.from(bytes).indexOf('seed\\":1') + 'seed\\":'.length;
    for (const byte of [seed, bytes.length >> 1]) assertRefusedWithFlip(bytes, byte, 1);
  }
});

const DAMAGE: [kind: string, harm: (file: Safetensors) => unknown, message: RegExp][] = [
  ["another kind of file", (file) => file.metadata = {}, /not of our vectors/],
  ["a later version", (file) => file.metadata.version = "3", /version 3/],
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
