import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { testWithPermissions } from "../support.ts";

testWithPermissions("a duration has seconds only below an hour", async () => {
  // Its progress bars read the environment on loading.
  const { duration } = await import("../../lib/base/progress.ts");
  assert.deepEqual([0.2, 304, 3614, 3650, 8700].map(duration), [
    "1s",
    "5m 4s",
    "1h",
    "1h 1m",
    "2h 25m",
  ]);
});

testWithPermissions("the bar shows in a terminal, and leaves nothing in a log", async () => {
  const { ProgressBar } = await import("../../lib/base/progress.ts");
  function written(isTTY: boolean, share?: number): string {
    const chunks: string[] = [];
    const stream = new Writable({
      write(chunk, _, done) {
        chunks.push(`${chunk}`);
        done();
      },
    });
    using bar = new ProgressBar(Object.assign(stream, { isTTY }));
    bar.show("of the work", share);
    return chunks.join("");
  }
  assert.match(written(true, 0.25), / 25% of the work/);
  assert.match(written(true), /^[^%]*of the work/);
  assert.equal(written(false, 0.25), "");
});
