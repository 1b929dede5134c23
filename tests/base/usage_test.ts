import assert from "node:assert/strict";
import { peakMegabytes, usage } from "../../lib/base/usage.ts";

Deno.test("the peak memory is of the size of the present memory", () => {
  const ratio = peakMegabytes() / usage().megabytes;
  assert.ok(ratio > 0.5 && ratio < 100, `${ratio}`);
});

Deno.test("on macOS the peak memory is right, whether it comes in bytes or in KiB", () => {
  for (const unit of [1, 1024]) {
    const mac = {
      platform: "darwin",
      memoryUsage: () => ({ rss: 100e6 }),
      resourceUsage: () => ({ maxRSS: 512e6 / unit }),
    };
    assert.equal(peakMegabytes(undefined, mac), 512);
    assert.equal(peakMegabytes(64e6 / unit, mac), 64);
  }
});
