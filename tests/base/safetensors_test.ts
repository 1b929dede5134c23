import assert from "node:assert/strict";
import {
  decodeSafetensors,
  encodeSafetensors,
  type StoredArray,
} from "../../lib/base/safetensors.ts";

const stored = {
  metadata: { format: "test", note: "β 細胞" },
  arrays: new Map<string, StoredArray>([
    ["bytes", { shape: [3], values: Uint8Array.of(1, 2, 255) }],
    ["matrix", { shape: [2, 2], values: Float32Array.of(9, 0.5, -1, 1e-40, Infinity).subarray(1) }],
    ["empty", { shape: [0, 4], values: new Float32Array() }],
  ]),
};

/** A file put together by the format's description, without our writer. */
function fileOf(header: unknown, ...data: number[]): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(header));
  return Uint8Array.of(json.length, 0, 0, 0, 0, 0, 0, 0, ...json, ...data);
}

Deno.test("arrays and metadata come back as stored, from any offset in a buffer", () => {
  const shifted = Uint8Array.of(0, ...encodeSafetensors(stored)).subarray(1);
  assert.deepEqual(decodeSafetensors(shifted, "model"), stored);
});

Deno.test("another writer's file is read, little-endian", () => {
  const file = fileOf({ w: { dtype: "F32", shape: [1], data_offsets: [0, 4] } }, 0, 0, 192, 63);
  assert.deepEqual(decodeSafetensors(file, "model").arrays.get("w")?.values, Float32Array.of(1.5));
});

Deno.test("a file cut at any byte is refused by name", () => {
  const bytes = encodeSafetensors(stored), refusal = { name: "UserError", message: /read model: / };
  for (const length of bytes.keys()) {
    assert.throws(() => decodeSafetensors(bytes.subarray(0, length), "model"), refusal);
  }
});

Deno.test("a foreign or inconsistent file is refused with its cause", () => {
  const array = (dtype: string, shape: number[]) =>
    fileOf({ w: { dtype, shape, data_offsets: [0, 2] } }, 0, 0);
  const text = new TextEncoder().encode("Zab1\tB-protein\n");
  assert.throws(() => decodeSafetensors(text, "model"), /not a safetensors file/);
  assert.throws(() => decodeSafetensors(array("F16", [1]), "model"), /other than float32/);
  assert.throws(() => decodeSafetensors(array("U8", [3]), "model"), /does not fit its shape/);
});
