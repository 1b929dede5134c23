import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { testWithPermissions } from "../support.ts";
import { runTask } from "./support.ts";

testWithPermissions("without Jupyter, lab gives the line that installs it", async (folder) => {
  const { code, stderr } = await runTask(["lab"], { env: { PATH: folder } });
  assert.equal(code, 1);
  assert.match(stderr, /^error: .*pip install jupyterlab plotly\n$/);
});

testWithPermissions("lab passes arguments on, and warns if Plotly is missing", async (folder) => {
  const standIns = {
    "jupyter": `echo '${JSON.stringify({ data: [folder] })}'`,
    "jupyter-lab": 'printf "%s\\n" "$JUPYTER_PATH" "$@"; exit 7',
  };
  for (const [name, script] of Object.entries(standIns)) {
    await Deno.writeTextFile(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const args = ["--port", "9000", "a $b.ipynb", "--ServerApp.x=1"];
  const lab = () => runTask(["lab", ...args], { env: { PATH: folder, JUPYTER_PATH: "theirs" } });
  const { code, stdout, stderr } = await lab();
  assert.deepEqual([code, stdout.split("\n")], [7, [
    `${projectPath(".jupyter")}:theirs`,
    ...args,
    "",
  ]]);
  assert.match(stderr, /^warning: .*pip install jupyterlab plotly\n$/);
  await Deno.mkdir(join(folder, "labextensions", "jupyterlab-plotly"), { recursive: true });
  assert.equal((await lab()).stderr, "");
}, { ignore: Deno.build.os === "windows" });
