import assert from "node:assert/strict";
import * as fc from "fast-check";
import { agree, claim, firstDifference } from "../../lib/display/comparison.ts";
import {
  check,
  counterexampleExercise,
  functionExercise,
  numberExercise,
  todo,
} from "../../lib/display/exercises.ts";
import { testExercise } from "../exercises/support.ts";

const reference = (values: number[]) => values.reduce((a, b) => a + b, 0);
const spec = { title: "Sum", hint: "Add them.", reference, inputs: ["values"] };
const listed = functionExercise({ ...spec, cases: [[[5, 6, 7]], [[3, 4]], [[1]]] });
const drawn = functionExercise({ ...spec, cases: fc.tuple(fc.array(fc.nat(1000))) });
const paths = numberExercise({
  title: "Paths",
  answer: () => 3 ** 7,
  mistakes: [[21, "Multiply."]],
});
const square = counterexampleExercise<number>({
  title: "Squares",
  conditions: { "x is positive": (x) => x > 0, "x² < x": (x) => x * x < x },
  measure: (x) => ({ "x²": x * x }),
});

testExercise(listed, { solution: reference, wrong: { "first only": (values) => values[0] } });
testExercise(drawn, {
  solution: (values) => Promise.resolve(reference(values)),
  wrong: { NaN: () => NaN },
});
testExercise(paths, { solution: 2187, wrong: { "off by one": 2188, NaN: NaN } });
testExercise(square, { solution: () => 0.5, wrong: { negative: -1, large: 2 } });

Deno.test("a wrong function is shown its shortest failing case, and the hint", async () => {
  const { rows, text } = await check(listed, (values) => values[0]);
  assert.deepEqual(rows, [["values", "[3, 4]"], ["expected", "7"], ["actual", "3"]]);
  assert.match(text, /Hint: Add them/);
});

Deno.test("a failing random case is shrunk", async () => {
  const { rows } = await check(drawn, (values) => reference(values.filter((value) => value < 500)));
  assert.deepEqual(rows, [["values", "[500]"], ["expected", "500"], ["actual", "0"]]);
});

Deno.test("an answer that throws anything, or is no function, fails with a verdict", async () => {
  for (const error of [new TypeError("oops"), "oops", null]) {
    const verdict = await check(drawn, () => Promise.reject(error));
    assert.equal(verdict.status, "failed");
    assert.deepEqual(verdict.rows?.[0], ["values", "[]"]);
  }
  assert.equal((await check(listed, undefined as never)).status, "failed");
  assert.equal(
    (await check(listed, (values) => values.length ? todo() : 0)).status,
    "not attempted",
  );
});

Deno.test("an answer that empties its argument does not spoil the next check", async () => {
  assert.equal(
    (await check(listed, (values) => reference(values.splice(0)))).message,
    "All 3 cases passed.",
  );
  assert.equal((await check(listed, () => 0)).status, "failed");
});

Deno.test("a wrong number gets advice and not the answer", async () => {
  assert.equal((await check(paths, 21)).message, "21 is too low. Multiply.");
});

Deno.test("a counterexample is told the first condition that it misses", async () => {
  assert.deepEqual((await check(square, -1)).rows, [["✗", "x is positive"]]);
  assert.deepEqual((await check(square, 2)).rows, [["✓", "x is positive"], ["✗", "x² < x"], [
    "x²",
    "4",
  ]]);
});

Deno.test("values agree by content, to a tolerance", () => {
  const alike = [[1e6 + 1e-4, 1e6], [-Infinity, -Infinity], [Uint8Array.of(1), [1]], [
    new Set([1, 2]),
    new Set([2, 1]),
  ]];
  const unlike = [
    [NaN, NaN],
    [[NaN], [NaN]],
    [0, -Infinity],
    ["1", 1],
    [[1], [1, 2]],
    [{ a: 1, b: 2 }, { a: 1 }],
    [new Map([[1, 2]]), new Map([[1, 3]])],
    [null, {}],
  ];
  for (const [a, b] of alike) assert.equal(firstDifference(a, b, 1e-9), undefined);
  for (const [a, b] of unlike) assert.ok(firstDifference(a, b, 1e-9));
});

Deno.test("agree() and claim() throw, saying what is wrong", () => {
  assert.throws(() => agree("α", [[0], [1, 2]], [[0], [1, 3]]), /α: at \[1\]\[1\], got 2 where 3/);
  assert.throws(() => agree("a misspelt import", undefined, undefined), /undefined/);
  assert.throws(() => claim("1 > 2", false), /1 > 2/);
});
