import assert from "node:assert/strict";
import * as fc from "fast-check";
import { agree, claim, firstDifference } from "../../lib/lessons/output/comparison.ts";
import {
  check,
  counterexampleExercise,
  describeMask,
  functionExercise,
  numberExercise,
  todo,
} from "../../lib/lessons/exercises.ts";
import { plainLabels } from "../../lib/crf/labels.ts";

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

Deno.test("an answer may be a value, a function that gives it, or asynchronous", async () => {
  const verdicts = [
    await check(listed, reference),
    await check(drawn, (values) => Promise.resolve(reference(values))),
    await check(paths, 2187),
    await check(square, () => 0.5),
  ];
  for (const { status, text } of verdicts) assert.equal(status, "passed", text);
  assert.equal((await check(drawn, () => NaN)).status, "failed");
});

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
  assert.deepEqual((await check(square, -1)).rows, [["✗", "x is positive"], ["you gave", "-1"]]);
  assert.deepEqual((await check(square, 2)).rows, [["✓", "x is positive"], ["✗", "x² < x"], [
    "x²",
    "4",
  ]]);
});

const statusOf = async (...args: Parameters<typeof check<never>>) => (await check(...args)).status;

Deno.test("a number may be rounded, written as text, or on the other scale", async () => {
  const share = numberExercise({ title: "Share", answer: 2 / 7, outOf: 1 });
  for (const right of [0.29, 0.286, 0.285, 28.6, 29, "28.6%", "2/7", "0,286", " 0.2857 "]) {
    assert.equal(await statusOf(share, right as never), "passed", String(right));
  }
  for (const wrong of [0.3, 0.28, 2.86, "", "2/0", "two", [2 / 7], true, null, Infinity]) {
    assert.equal(await statusOf(share, wrong as never), "failed", String(wrong));
  }
  for (const right of [2187n, "2,187", "2 187", Math.exp(7 * Math.log(3))]) {
    assert.equal(await statusOf(paths, right as never), "passed", String(right));
  }
  for (const wrong of [2200, 2187.01, 21.87]) {
    assert.equal(await statusOf(paths, wrong as never), "failed");
  }
  assert.equal((await check(share, 20)).message, "20 is too low.");
  assert.match((await check(paths, 21.87)).message, /100 times too small/);
});

Deno.test("every number within the tolerance passes, and none far beyond it", async () => {
  const anyAnswer = fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 1001 + 1e-7);
  const property = fc.property(
    anyAnswer,
    fc.integer({ min: -99, max: 99 }),
    async (answer, step) => {
      const exercise = numberExercise({ title: "Any", answer, figures: 12 });
      const width = 1e-3 * Math.max(1, Math.abs(answer));
      assert.equal((await check(exercise, answer + width * step / 100)).status, "passed");
      assert.equal(
        (await check(exercise, answer + width * (step < 0 ? -1.1 : 1.1))).status,
        "failed",
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

Deno.test("a result may be written another way, but may not be another result", async () => {
  const gives = (expected: unknown) =>
    functionExercise({ title: "Constant", reference: () => expected, inputs: [], cases: [[]] });
  class Point {
    constructor(readonly a: number) {}
  }
  const forms: [expected: unknown, right: unknown, wrong: unknown][] = [
    [200 / 3, 66.7, 67],
    [2 / 3, "0.67", 0.7],
    [1234, 1234n, 1230],
    [0.1, Math.fround(0.1), 0.101],
    [true, 1, 2],
    [Uint8Array.of(1, 0, 0, 1), [[true, false], [false, true]], [true, false, true, false]],
    [["a", "b"], new Set("ab"), "ab"],
    [new Set([1, 2]), [2, 1], [1, 2, 2]],
    [new Map([["a", 1]]), { a: 1 }, { a: 1, b: 2 }],
    [{ a: 1 }, new Map([["a", 1]]), [1]],
    [{ a: 1 }, new Point(1), new Point(2)],
    [new Point(1), new Point(1), new Point(2)],
    [[0, 1], ["a", "b"].keys(), [0]],
  ];
  for (const [expected, right, wrong] of forms) {
    assert.equal((await check(gives(expected), () => right)).status, "passed", Deno.inspect(right));
    assert.equal((await check(gives(expected), () => wrong)).status, "failed", Deno.inspect(wrong));
  }
});

Deno.test("hidden cases count only in grading, which shows nothing of them", async () => {
  const exercise = functionExercise({ ...spec, cases: [[[1, 2]]], hidden: [[[40, 2]]] });
  const memorised = (values: number[]) => {
    if (values[0] === 1) return 3;
    throw new Error(`The case is ${values}`);
  };
  assert.equal((await check(exercise, memorised)).status, "passed");
  const outcome = await exercise.judge(memorised, { hidden: true });
  assert.equal(outcome.status, "failed");
  assert.doesNotMatch(JSON.stringify(outcome), /40|42/);
  assert.equal((await exercise.judge(reference, { hidden: true })).status, "passed");
});

Deno.test("an exception becomes advice, with its line in the cell", async () => {
  const inCell = (0, eval)("(values) => {\n  return values[9].length;\n}\n//# sourceURL=cell[7]");
  assert.match(
    (await check(listed, inCell)).message,
    /threw a TypeError on line 2 of cell \[7\]: Cannot read .* index past the end/,
  );
});

Deno.test("a beginner's slips are named", async () => {
  const said = async (...args: Parameters<typeof check<never>>) => (await check(...args)).message;
  assert.match(await said(listed, (() => {}) as never), /return missing/);
  assert.match(await said(square, (() => {}) as never), /return missing/);
  assert.match(await said(listed, 7 as never), /without calling it/);
  assert.match(await said(paths, (() => Reflect.apply(todo, null, [2187])) as never), /brackets/);
  assert.match(await said(undefined as never, 1 as never), /name that the lesson gave/);
});

Deno.test("a decimal comma is named as the cause, and never judged as half a number", async () => {
  const none = numberExercise({ title: "None", answer: 0 });
  const verdicts = [
    await check(none, () => 0, 4 as never),
    await check(listed, (values) => values[0] * 0, 5 as never),
    await check(none, (0, eval)("() => (0,4)")),
    await check(none, (0, eval)("() => { return -0,4; }")),
  ];
  for (const { status, message } of verdicts) {
    assert.equal(status, "failed");
    assert.match(message, /write 0\.4 for 0,4/);
  }
});

Deno.test("a reference that throws is not blamed on the student", async () => {
  const broken = functionExercise({
    ...spec,
    reference: () => JSON.parse("{"),
    cases: [[]],
    inputs: [],
  });
  assert.match((await check(broken, () => 1)).message, /checker's own reference threw SyntaxError/);
});

Deno.test("a mask's grid marks the cells that are wrong", () => {
  assert.deepEqual(
    describeMask(plainLabels(["PER"]), ["Ada", "ran"], [1, 1, 0, 0], [1, 0, 1, 0]).split("\n"),
    ["     Ada  ran", "O    ●    -", "PER  +    ·", "+ should be forbidden", "- should be allowed"],
  );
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
