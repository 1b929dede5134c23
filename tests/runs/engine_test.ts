import assert from "node:assert/strict";
import { join } from "node:path";
import { chooseEngine } from "../../lib/runs/engine/engine.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions("the fastest V8 options for this processor change no result", async () => {
  const wanted = Deno.build.arch === "x86_64" ? /revectorize/ : /no-wasm-bounds-checks/;
  assert.match((await chooseEngine()).join(), wanted);
});

testWithPermissions(
  "options that V8 lacks, or that change a result, are passed over",
  async (folder) => {
    const meddler = join(folder, "meddler.js");
    await Deno.writeTextFile(
      meddler,
      "const { sqrt } = Math; Math.sqrt = (x) => sqrt(x) * 1.000001;",
    );
    assert.deepEqual(
      await chooseEngine([["--v8-flags=--no-such-flag"], [`--preload=${meddler}`]]),
      [],
    );
  },
);
