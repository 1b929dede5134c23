import assert from "node:assert/strict";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { textTable } from "../../lib/base/markdown.ts";

Deno.test("a Markdown reader finds each cell's own text in a table", () => {
  const markdown = new MarkdownIt({ html: true });
  const piece = fc.constantFrom(..."a | \\ * _ __ ` ~~ <b> [a](b) &amp; ! #".split(" "));
  const cells = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(cells, (cell) => {
      const html = markdown.render(textTable([["Type", "F1"], [cell, "1"]]));
      const shown = [...html.matchAll(/<td[^>]*>(.*)<\/td>/g)].map(([, text]) => text);
      assert.deepEqual(shown, [markdown.utils.escapeHtml(cell), "1"]);
    }),
    { seed: 1, numRuns: 300, examples: [["a|b"]] },
  );
  assert.match(textTable([["cell_type"]]), /cell_type/);
});
