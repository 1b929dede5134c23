import assert from "node:assert/strict";
import { Markup, plainOf } from "../../lib/lessons/output/markup.ts";
import { note } from "../../lib/lessons/output/notes.ts";
import { formatNumber, logSumExp } from "../../lib/lessons/output/numbers.ts";
import { DISPLAY, type Displayable } from "../../lib/lessons/output/output.ts";
import { highlight, maskGrid } from "../../lib/lessons/output/sentences.ts";
import { plainLabels } from "../../lib/crf/labels.ts";
import { partialMask } from "../../lib/crf/masks.ts";
import { testWithPermissions } from "../support.ts";

const plain = async (value: unknown) => (await (value as Displayable)[DISPLAY]())["text/plain"];
const TYPED = `<img src=x> "$x$" <b>&amp;`;

async function assertShowsTyped(value: Displayable, times: number): Promise<void> {
  const source = (await value[DISPLAY]())["text/html"] as string;
  assert.doesNotMatch(source, /<img|\$/);
  assert.equal(plainOf(new Markup(source)).split(TYPED).length - 1, times);
}

Deno.test("users' text stays text in sentences, masks and notes", async () => {
  const tokens = [TYPED, TYPED];
  await assertShowsTyped(
    highlight({ [TYPED]: { tokens, spans: [{ start: 1, end: 2, type: TYPED }] } }),
    4,
  );
  await assertShowsTyped(
    maskGrid({ labels: plainLabels([TYPED]), tokens, allowed: new Uint8Array(4) }),
    3,
  );
  await assertShowsTyped(note(TYPED, { title: TYPED }), 2);
});

Deno.test("sentences and masks read as plain text", async () => {
  const tokens = ["Ada", "saw", "Rome"];
  const spans = [{ start: 0, end: 1, type: "PER" }, { start: 2, end: 3, type: "LOC" }];
  assert.equal(await plain(highlight({ tokens, spans })), "[Ada PER] saw [Rome LOC]");
  assert.equal(await plain(highlight({ tokens: { tokens, spans: [] } })), "tokens  Ada saw Rome");
  const labels = plainLabels(["PER", "LOC"]);
  const grid = maskGrid({ labels, tokens, allowed: partialMask(labels, [1, 0, 2], ["LOC"]) });
  assert.deepEqual((await plain(grid)).split("\n"), [
    "     Ada  saw  Rome",
    "O    ●    ●    ·",
    "PER  ●    ●    ·",
    "LOC  ·    ·    ●",
  ]);
});

Deno.test("numbers are rounded for reading", () => {
  const shown = [18546, 72.2431, -0.5, 1e-7, -Infinity, 0].map((value) => formatNumber(value));
  assert.deepEqual(shown, ["18,546", "72.24", "−0.5", "1.00e−7", "−∞", "0"]);
  assert.equal(formatNumber(-0.001, 2), "0.00");
});

testWithPermissions(
  "tables match cells by name, align numbers and dash what is missing",
  async () => {
    const { table } = await import("../../lib/lessons/output/tables.ts");
    const rows = [{ name: "007", F1: 72.2431, n: 18546 }, { F1: 0.5, name: "b", n: null }];
    assert.deepEqual((await plain(table(rows, { caption: "Scores" }))).split("\n"), [
      "Scores",
      "name     F1       n",
      "007   72.24  18,546",
      "b      0.50       –",
    ]);
    assert.match(
      await plain(table(rows, { digits: 1, maxRows: 1 })),
      /72\.2 {2}18,546\n… and 1 more/,
    );
    assert.match(await plain(table([{ a: 1 }, { a: 3 }]).describe()), /mean +2\.000/);
    assert.match(await plain(table(table(rows).sortValues("F1"))), /b .*\n007/);
    assert.match(await plain(table(rows).column("F1")), /72\.24/);
    const headed = table([{ f1_mean: 1, constructor: 2 }], { headings: { f1_mean: "mean F1" } });
    assert.match(await plain(headed), /^mean F1 {2}constructor\n/);
    assert.deepEqual(headed["f1_mean"].values, [1]);
    assert.equal(await plain(table([])), "No rows");
    await assertShowsTyped(table([{ [TYPED]: TYPED }], { caption: TYPED }), 3);
  },
);

testWithPermissions("loading the display module and using danfojs prints nothing", async () => {
  const module = import.meta.resolve("../../lib/lessons/output/tables.ts");
  const code = `const { table } = await import(${
    JSON.stringify(module)
  }); table([{ a: 1 }]).tensor.sum();`;
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--quiet", code],
  }).output();
  assert.deepEqual([success, stdout.length, new TextDecoder().decode(stderr)], [true, 0, ""]);
});

Deno.test("logSumExp takes any number of values, of any size", () => {
  const paths = 3 ** 11;
  assert.ok(Math.abs(logSumExp(Array(paths).fill(1000)) - (1000 + Math.log(paths))) < 1e-9);
  assert.equal(logSumExp([]), -Infinity);
  assert.equal(logSumExp([0, Infinity]), Infinity);
});
