import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath, readBytes, writeAtomically } from "../../lib/base/files.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { testWithPermissions } from "../support.ts";

Deno.test("SHA-256 gives the standard's test value, from text or bytes", () => {
  const expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  assert.equal(sha256("abc"), expected);
  assert.equal(sha256(Uint8Array.of(97, 98, 99)), expected);
});

Deno.test("project paths start at the checkout", () => {
  assert.equal(projectPath("tests", "base", "files_test.ts"), import.meta.filename);
});

testWithPermissions("a write makes its folders and replaces the file whole", async (folder) => {
  const path = join(folder, "new", "file");
  await writeAtomically(path, "longer than what follows");
  await writeAtomically(path, Uint8Array.of(1, 2, 3, 4).subarray(1, 3));
  assert.deepEqual(await readBytes(path), Uint8Array.of(2, 3));
});

testWithPermissions("a failed read or write names the file and leaves no trace", async (folder) => {
  const path = join(folder, "taken");
  const refusal = { name: "UserError", message: `Cannot read ${path}: no such file` };
  await assert.rejects(readBytes(path), refusal);
  await writeAtomically(join(path, "kept"), "kept");
  await assert.rejects(writeAtomically(path, "x"), { name: "UserError", message: /^Cannot write/ });
  assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name), ["taken"]);
  assert.equal(await Deno.readTextFile(join(path, "kept")), "kept");
});
