/** Exercises whose answer is a function, which is tried on cases beside a reference. */
import * as fc from "fast-check";
import { firstDifference, preview } from "../output/comparison.ts";
import { formatNumber } from "../output/numbers.ts";
import {
  CheckerError,
  type Exercise,
  type ExerciseInfo,
  exerciseInfo,
  isNotAttempted,
} from "./exercise.ts";
import { COMMON_MISTAKES, conform, copyOf, detailsOf, plainData, tryOrUndefined } from "./forms.ts";
import { explainThrown } from "./thrown.ts";
import type { Detail, Judgement } from "./verdict.ts";

type Cases<Args> = readonly Args[] | fc.Arbitrary<Args>;

/** Arguments and results must be data, since they travel to handouts and between processes. */
export interface FunctionSpec<Args extends unknown[], Result> extends ExerciseInfo {
  /** Gives the expected result. */
  reference: (...args: Args) => Result;
  /** The names of the arguments; or a function that gives the rows to show for a failing case. */
  inputs: readonly string[] | NoInfer<(...args: Args) => Record<string, unknown>>;
  /** Argument lists, tried shortest first; or an arbitrary, whose first failure is shrunk. */
  cases: NoInfer<Cases<Args>>;
  /** Cases that only grading tries. If `cases` is an arbitrary, the default is more of them. */
  hidden?: NoInfer<Cases<Args>>;
  /** How many cases to draw from an arbitrary; 100 by default. */
  runs?: number;
  /** Relative above 1. By default it admits float32, and results rounded to two decimal places. */
  tolerance?: number;
  /** Replaces the comparison, where several results are right. */
  accepts?: NoInfer<(actual: Result, expected: Result, ...args: Args) => boolean>;
  /** Rewrites a result that is written another way. */
  read?: NoInfer<(written: Result) => Result>;
  /** A result as text, such as a mask as a grid. */
  show?: NoInfer<(result: Result, expected: Result, ...args: Args) => string>;
  /** Likely wrong functions, each with what to say to one that agrees with it on every case. */
  mistakes?: NoInfer<readonly (readonly [wrong: (...args: Args) => unknown, advice: string])[]>;
}

type StudentFunction<Args extends unknown[], Result> = (...args: Args) => Result | Promise<Result>;

/** One call of the student's function. */
interface CaseResult<Args, Result> {
  args: Args;
  expected: Result;
  passed: boolean;
  /** What it returned, or the error that it threw. */
  written?: unknown;
  threw?: boolean;
}

/** Advice that follows from a single failing case. */
function adviceOn(actual: unknown, expected: unknown): string {
  if (actual === undefined) return "Your function gave nothing. Is a return missing?";
  if (/\bNaN\b/.test(preview(actual))) {
    return "NaN comes from 0 / 0, ∞ − ∞, or arithmetic on undefined.";
  }
  if (!Array.isArray(actual) || !Array.isArray(expected)) return "";
  const [a, b] = [actual, expected].map((items) =>
    items.map((item) => preview(item)).sort().join()
  );
  return a === b ? "Those are the right items in the wrong order." : "";
}

/** An exercise to write a function that agrees with a reference. */
export function functionExercise<Args extends unknown[], Result>(
  spec: FunctionSpec<Args, Result>,
): Exercise<StudentFunction<Args, Result>> {
  const { title, reference, inputs, cases, accepts, read, show, mistakes = [] } = spec;
  const { runs = 100, tolerance = 1e-6 } = spec;
  const hidden = spec.hidden ?? (cases instanceof fc.Arbitrary ? cases : []);
  if ((cases instanceof fc.Arbitrary ? runs : cases.length) === 0) {
    throw new RangeError(`Cannot check "${title}" without cases`);
  }

  const inputRows = (args: Args): Detail[] =>
    typeof inputs === "function"
      ? detailsOf(inputs(...args))
      : inputs.map((name, i) => [name, preview(args[i])]);

  const sizeOf = (args: Args) => inputRows(args).join().length;

  /** The cases as a list, smallest first. `seed` draws them from an arbitrary. */
  async function listed(cases: Cases<Args>, seed: number): Promise<Args[]> {
    const all = cases instanceof fc.Arbitrary
      ? await fc.sample(cases, { seed, numRuns: runs })
      : cases;
    return all.map((args) => ({ args, size: sizeOf(args) }))
      .sort((a, b) => a.size - b.size).map(({ args }) => args);
  }

  const inFormOf = (written: unknown, expected: unknown, rounding = spec.tolerance === undefined) =>
    conform(tryOrUndefined(() => read?.(written as Result)) ?? written, expected, rounding);
  const differenceOf = (written: unknown, expected: unknown) =>
    firstDifference(inFormOf(written, expected), expected, tolerance);

  function expectedOf(args: Args): Result {
    try {
      return plainData(reference(...copyOf(args)));
    } catch (error) {
      throw new CheckerError(
        `The checker's own reference threw ${error}, which is no fault of this answer.`,
      );
    }
  }

  // Every call gets a copy, since a function may change its arguments.
  async function run(
    attempt: StudentFunction<Args, Result>,
    args: Args,
  ): Promise<CaseResult<Args, Result>> {
    const expected = expectedOf(args);
    try {
      const written = plainData(await attempt(...copyOf(args)));
      const passed = accepts
        ? !!tryOrUndefined(() => accepts(inFormOf(written, expected) as Result, expected, ...args))
        : !differenceOf(written, expected);
      return { args, expected, passed, written };
    } catch (error) {
      if (isNotAttempted(error)) throw error;
      return { args, expected, passed: false, written: error, threw: true };
    }
  }

  async function runAll(attempt: StudentFunction<Args, Result>, cases: Args[]) {
    const results: CaseResult<Args, Result>[] = [];
    for (const args of cases) results.push(await run(attempt, args));
    return results;
  }

  /** The advice for the first known mistake that accounts for every result. */
  function diagnose(results: CaseResult<Args, Result>[]): string | undefined {
    const explains = (wrong: (result: CaseResult<Args, Result>) => unknown) =>
      results.every((result) => !result.threw && !differenceOf(result.written, wrong(result)));
    return mistakes.find(([wrong]) => explains(({ args }) => wrong(...copyOf(args))))?.[1] ??
      COMMON_MISTAKES.find(([factor]) =>
        explains(({ expected }) => typeof expected === "number" ? factor * expected : NaN)
      )?.[1];
  }

  /** Shrinking moves only to smaller cases that fail, so the last failure is the smallest. */
  async function shrunk(attempt: StudentFunction<Args, Result>, failure: CaseResult<Args, Result>) {
    if (!(cases instanceof fc.Arbitrary)) return failure;
    let smallest = failure;
    const property = fc.property(cases, async (args) => {
      const result = await run(attempt, args);
      if (!result.passed) smallest = result;
      return result.passed;
    });
    await fc.assert(property, { seed: 1, numRuns: runs }).catch(() => {});
    return sizeOf(smallest.args) <= sizeOf(failure.args) ? smallest : failure;
  }

  function explain(failure: CaseResult<Args, Result>, tally: string, advice?: string): Judgement {
    const { args, expected, written, threw } = failure;
    const shown = (result: unknown) =>
      tryOrUndefined(() => show?.(result as Result, expected, ...args)) ?? preview(result);
    const rows: Detail[] = [...inputRows(args), ["expected", shown(expected)]];
    if (threw) {
      const message = `${tally} On the smallest, your function threw ${explainThrown(written)}`;
      return { status: "failed", message, rows };
    }
    const actual = inFormOf(written, expected, false);
    // A picture shows where the results differ better than an index does, unless their sizes do.
    const difference = accepts ? undefined : differenceOf(written, expected);
    const located = difference?.match(show ? /^the length.*/ : /^(at|the length) .*/)?.[0];
    const message = [
      tally,
      advice ?? adviceOn(actual, expected),
      located ? `In the smallest failing case, ${located}.` : "This is the smallest failing case.",
    ].filter(Boolean).join(" ");
    return { status: "failed", message, rows: [...rows, ["actual", shown(actual)]] };
  }

  const judge: Exercise<StudentFunction<Args, Result>>["judge"] = async (attempt, options) => {
    if (typeof attempt !== "function") {
      const message = `Expected a function, and got ${preview(attempt)}. ` +
        "Give check the function's name, without calling it.";
      return { status: "failed", message };
    }
    const results = await runAll(attempt, await listed(cases, 1));
    const failures = results.filter(({ passed }) => !passed);
    if (failures.length) {
      const tally = `${results.length - failures.length} of ${countOf(results)} passed.`;
      return explain(await shrunk(attempt, failures[0]), tally, diagnose(results));
    }
    // Nothing of a hidden case is shown, not even an error's message, which could quote it.
    const unseen = options?.hidden ? await runAll(attempt, await listed(hidden, 2)) : [];
    const missed = unseen.filter(({ passed }) => !passed).length;
    const all = [...results, ...unseen];
    if (missed) {
      const message = `The visible cases passed, but ${missed} of the ${unseen.length} hidden ` +
        `ones failed. ${diagnose(all) ?? "Does your function work on other inputs too?"}`;
      return { status: "failed", message };
    }
    const subject = all.length === 1 ? "The one case" : `All ${countOf(all)}`;
    return { status: "passed", message: `${subject} passed.` };
  };

  async function seal() {
    const visible = await listed(cases, 1);
    const resultsOf = (give: (...args: Args) => unknown) =>
      visible.map((args) => give(...copyOf(args)));
    return {
      cases: visible,
      results: resultsOf(reference),
      mistakes: mistakes.map(([wrong, advice]) => [resultsOf(wrong), advice]),
    };
  }
  return { ...exerciseInfo(spec), judge, seal };
}

const countOf = ({ length }: unknown[]) => `${formatNumber(length)} case${length === 1 ? "" : "s"}`;
