/**
 * Exercises that answer back. This module needs no permission, so specifications import it
 * directly, and not through `mod.ts`. For lesson NN:
 *
 * - `notebooks/exercises/NN-name.ts` exports the specifications;
 * - `notebooks/solutions/NN-name.ts` exports the solutions;
 * - `tests/exercises/NN_test.ts` proves, with `testExercise` from `tests/exercises/support.ts`,
 *   that each solution passes and that a plausible wrong answer fails.
 */
import * as fc from "fast-check";
import { DEFAULT_TOLERANCE, firstDifference, sketch } from "./comparison.ts";
import { formatNumber } from "./numbers.ts";
import { type Outcome, type Verdict, verdictOf } from "./verdict.ts";

export type { Verdict };

interface Described {
  title: string;
  /** Shown after a wrong answer. */
  hint?: string;
}

export interface Exercise<Attempt> extends Described {
  readonly judge: (attempt: Attempt) => Promise<Outcome>;
}

class NotAttempted extends Error {
  override name = "NotAttempted";
}

/** The body of a stub. `check` reports it as not attempted. */
export function todo(): never {
  throw new NotAttempted("Replace todo() with your answer");
}

/** Never throws. End a cell with `await check(…)` to show the verdict. */
export async function check<Attempt>(
  exercise: Exercise<Attempt>,
  attempt: NoInfer<Attempt>,
): Promise<Verdict> {
  try {
    return verdictOf(exercise, await exercise.judge(attempt));
  } catch (error) {
    return verdictOf(
      exercise,
      error instanceof NotAttempted
        ? { status: "not attempted", message: `${error.message}, and run the cell again.` }
        : { status: "failed", message: `Checking your answer threw ${thrown(error)}` },
    );
  }
}

const thrown = (error: unknown) => error instanceof Error ? String(error) : sketch(error);

/** An attempt may change its arguments, which must not spoil the cases for the next one. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (ArrayBuffer.isView(value) || value instanceof Set || value instanceof Map) {
    return structuredClone(value);
  }
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as T;
}

export interface FunctionSpec<Args extends unknown[], Result> extends Described {
  /** Gives the expected result. */
  reference: (...args: Args) => Result;
  /** The names of the arguments; or a function that gives the rows to show for a failing case. */
  inputs: readonly string[] | NoInfer<(...args: Args) => Record<string, unknown>>;
  /** Argument lists, tried shortest first; or an arbitrary, whose first failure is shrunk. */
  cases: NoInfer<readonly Args[] | fc.Arbitrary<Args>>;
  /** How many cases to draw from an arbitrary; 100 by default. */
  runs?: number;
  tolerance?: number;
  /** Replaces the comparison, where several results are right. */
  accepts?: NoInfer<(actual: Result, expected: Result, ...args: Args) => boolean>;
}

type Written<Args extends unknown[], Result> = (...args: Args) => Result | Promise<Result>;

/** Write a function that agrees with a reference. */
export function functionExercise<Args extends unknown[], Result>(
  spec: FunctionSpec<Args, Result>,
): Exercise<Written<Args, Result>> {
  const { title, hint, reference, inputs, cases, accepts } = spec;
  const { runs = 100, tolerance = DEFAULT_TOLERANCE } = spec;
  const count = cases instanceof fc.Arbitrary ? runs : cases.length;
  if (count === 0) throw new RangeError(`Cannot check "${title}" without cases`);

  function inputRows(args: Args): [string, string][] {
    if (typeof inputs !== "function") return inputs.map((name, i) => [name, sketch(args[i])]);
    return Object.entries(inputs(...args))
      .map(([name, value]) => [name, typeof value === "string" ? value : sketch(value)]);
  }

  async function failureOn(
    attempt: Written<Args, Result>,
    args: Args,
  ): Promise<Outcome | undefined> {
    const expected = reference(...copyOf(args));
    const failure = (actual: string, reason: string): Outcome => ({
      status: "failed",
      message: `On the smallest failing case, ${reason}.`,
      rows: [...inputRows(args), ["expected", sketch(expected)], ["actual", actual]],
    });
    try {
      const actual = await attempt(...copyOf(args));
      const difference = firstDifference(actual, expected, tolerance);
      if (accepts ? accepts(actual, expected, ...args) : !difference) return undefined;
      const located = !accepts && difference && !difference.startsWith("got");
      return failure(sketch(actual), located ? difference : "the result is wrong");
    } catch (error) {
      if (error instanceof NotAttempted) throw error;
      return failure(thrown(error), "your function threw an error");
    }
  }

  async function judge(attempt: Written<Args, Result>): Promise<Outcome> {
    // Shrinking moves only to smaller cases that fail, so the last failure is the smallest.
    let failure: Outcome | undefined;
    async function passes(args: Args): Promise<boolean> {
      const found = await failureOn(attempt, args);
      failure = found ?? failure;
      return !found;
    }
    if (cases instanceof fc.Arbitrary) {
      await fc.assert(fc.property(cases, passes), { seed: 1, numRuns: runs }).catch((error) => {
        if (!failure) throw error.cause ?? error;
      });
    } else {
      const size = (args: Args) => inputRows(args).join().length;
      for (const args of cases.toSorted((a, b) => size(a) - size(b))) {
        if (!await passes(args)) break;
      }
    }
    const message = count === 1
      ? "The one case passed."
      : `All ${formatNumber(count)} cases passed.`;
    return failure ?? { status: "passed", message };
  }
  return { title, hint, judge };
}

/** An answer, or a function that gives it. A stub must be a function: `() => todo()`. */
export type Answer<T> = T | (() => T | Promise<T>);

const valueOf = <T>(answer: Answer<T>): T | Promise<T> =>
  answer instanceof Function ? answer() : answer;

export interface NumberSpec extends Described {
  answer: Answer<number>;
  /** Relative above 1; 0.001 by default. An integer answer must be exact, unless this is given. */
  tolerance?: number;
  /** Likely wrong answers, each with what to say to it. */
  mistakes?: readonly (readonly [value: number, advice: string])[];
}

/** Work out a number. A wrong one is called too high or too low, which keeps the answer hidden. */
export function numberExercise(spec: NumberSpec): Exercise<Answer<number>> {
  const { title, hint, mistakes = [] } = spec;
  async function judge(attempt: Answer<number>): Promise<Outcome> {
    const [actual, expected] = [await valueOf(attempt), await valueOf(spec.answer)];
    if (typeof actual !== "number" || Number.isNaN(actual)) {
      return { status: "failed", message: `Expected a number, and got ${sketch(actual)}.` };
    }
    const { tolerance = Number.isInteger(expected) ? 0 : 1e-3 } = spec;
    const near = (value: number) => !firstDifference(actual, value, tolerance);
    if (near(expected)) return { status: "passed", message: `${sketch(actual)} is right.` };
    const advice = mistakes.find(([value]) => near(value))?.[1] ?? "";
    const side = actual > expected ? "high" : "low";
    return { status: "failed", message: `${sketch(actual)} is too ${side}. ${advice}`.trim() };
  }
  return { title, hint, judge };
}

export interface CounterexampleSpec<Candidate> extends Described {
  /** What must be true of the candidate, by description. They are tested in order. */
  conditions: Readonly<Record<string, (candidate: Candidate) => boolean>>;
  /** Rows to show with the verdict, such as the two sides of an inequality. */
  measure?: (candidate: Candidate) => Record<string, unknown>;
}

/** Find any value that meets some conditions. */
export function counterexampleExercise<Candidate>(
  { title, hint, conditions, measure }: CounterexampleSpec<Candidate>,
): Exercise<Answer<Candidate>> {
  const all = Object.entries(conditions);
  if (all.length === 0) throw new RangeError(`Cannot check "${title}" without conditions`);
  async function judge(attempt: Answer<Candidate>): Promise<Outcome> {
    const candidate: Candidate = await valueOf(attempt);
    const unmet = all.findIndex(([, holds]) => !holds(candidate));
    const rows = all.slice(0, unmet < 0 ? undefined : unmet + 1)
      .map(([condition], i): [string, string] => [i === unmet ? "✗" : "✓", condition]);
    // Earlier conditions may be what makes a candidate fit to measure.
    if (measure && (unmet < 0 || unmet === all.length - 1)) {
      for (const [name, value] of Object.entries(measure(candidate))) {
        rows.push([name, sketch(value)]);
      }
    }
    return unmet < 0
      ? { status: "passed", message: "Your example meets every condition.", rows }
      : { status: "failed", message: "Your example misses a condition.", rows };
  }
  return { title, hint, judge };
}
