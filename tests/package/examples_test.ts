import assert from "node:assert/strict";
import { projectPath } from "../../lib/base/files.ts";
import { finish, printed, start } from "../cli/support.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions("every example in lib/mod.ts runs", async () => {
  const examples = (await Deno.readTextFile(projectPath("lib/mod.ts"))).match(/```ts/g)!.length;
  const args = ["test", "-RW", "--doc", "lib/mod.ts"];
  const report = await printed(finish(start(projectPath(), Deno.execPath(), args)));
  assert.match(report, new RegExp(`ok \\| ${examples} passed \\| 0 failed`));
});
