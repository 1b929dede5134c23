/** What every kind of exercise shares, and the two functions that a student calls. */
import { explainThrown } from "./thrown.ts";
import { type Judgement, type Verdict, verdictOf } from "./verdict.ts";

export interface ExerciseInfo {
  title: string;
  /** Shown after a wrong answer. */
  hint?: string;
  /** What a right answer earns in `deno task grade`; 1 by default. */
  points?: number;
}

export interface Exercise<Attempt> extends ExerciseInfo {
  /** Judges an answer. Grading sets `hidden`, to try the hidden cases too. */
  readonly judge: (attempt: Attempt, options?: { hidden?: boolean }) => Promise<Judgement>;
  /** The data that a handout holds in place of the solution. `unseal` reads it. */
  readonly seal?: () => Promise<unknown>;
}

export function exerciseInfo({ title, hint, points = 1 }: ExerciseInfo): ExerciseInfo {
  if (points >= 0 && points < Infinity) return { title, hint, points };
  throw new RangeError(`Cannot give "${title}" ${points} points: expected a number from 0 up`);
}

/** An answer, or a function that gives it. A stub must be a function: `() => todo()`. */
export type Answer<T> = T | (() => T | Promise<T>);

export const valueOf = <T>(answer: Answer<T>): T | Promise<T> =>
  answer instanceof Function ? answer() : answer;

/** An error in the exercise's own code, for which the student is not to blame. */
export class CheckerError extends Error {}

class NotAttempted extends Error {
  override name = "NotAttempted";
}

/** Whether `todo` threw this. It goes by name, since an error from another process has no class. */
export const isNotAttempted = (error: unknown): error is Error =>
  error instanceof Error && error.name === "NotAttempted";

/** The body of a stub. `check` reports it as not attempted. */
export function todo(): never {
  throw new NotAttempted(
    arguments.length
      ? "Write your answer in place of todo(), not between its brackets"
      : "Replace todo() with your answer",
  );
}

/** Awaits `judging`, and turns an error that it throws into a judgement too. */
export function judgementOf(judging: Promise<Judgement>): Promise<Judgement> {
  return judging.catch((error): Judgement => {
    if (error instanceof CheckerError) return { status: "failed", message: error.message };
    return isNotAttempted(error)
      ? { status: "not attempted", message: `${error.message}, and run the cell again.` }
      : { status: "failed", message: `Your answer threw ${explainThrown(error)}` };
  });
}

export const COMMA_ADVICE =
  "A comma splits a number in two: write 0.4 for 0,4, and 1500 for 1,500.";

function refuseComma(): never {
  throw new SyntaxError(`check takes one answer, and was given more. ${COMMA_ADVICE}`);
}

/** Judges an answer, and never throws. End a cell with `await check(…)` to show the verdict. */
export async function check<Attempt>(
  exercise: Exercise<Attempt>,
  attempt: NoInfer<Attempt>,
  ...extra: never[]
): Promise<Verdict> {
  if (typeof exercise?.judge !== "function") {
    return verdictOf({ title: "Unknown exercise" }, {
      status: "failed",
      message: "Write check(exercises.NAME, answer), with the name that the lesson gave it.",
    });
  }
  // `() => 0,4` is two arguments. The error goes through `judge`, so that the grader reports it too.
  const answer = extra.length ? refuseComma as Attempt : attempt;
  return verdictOf(exercise, await judgementOf(exercise.judge(answer)));
}
