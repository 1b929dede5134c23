import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions("deno task vectors refuses a bad --out before it learns", async (folder) => {
  await Deno.writeTextFile(join(folder, "file"), "");
  for (const out of [folder, join(folder, "file", "vectors.safetensors")]) {
    const { code, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--quiet", projectPath("lib/cli/vectors.ts"), "--out", out],
      env: { PARTIAL_NER_OFFLINE: "1" },
    }).output();
    assert.equal(code, 1);
    assert.match(new TextDecoder().decode(stderr), /^error: Cannot write .*\n$/);
  }
});
