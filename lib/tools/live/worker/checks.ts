/** Hears of every call of `check`, so that a verdict shows and counts wherever in a cell it is. */
import type { check } from "../../../lessons/exercises/exercise.ts";
import type { Verdict } from "../../../lessons/exercises/verdict.ts";
import type { CheckResult } from "../protocol.ts";
import { bundleOf, publish, wasShown } from "./display.ts";

/** The names that the lessons' modules of exercises export them by. */
const names = new Map<unknown, string>();
/** The running cell's calls of `check`. */
const calls: Promise<unknown>[] = [];
/** Its last verdict on each exercise. */
const verdicts = new Map<unknown, Verdict>();

/** A module as a cell gets it, with its `check` wrapped. `path` is its name in `MODULES`. */
export function watchChecks(path: string, module: object): object {
  if (path.includes("/exercises/")) {
    for (const [name, exercise] of Object.entries(module)) names.set(exercise, name);
  }
  if (path !== "partial-ner/course") return module;
  const judge = Reflect.get(module, "check") as typeof check;
  const watched: typeof check = (exercise, ...answer) => {
    const call = judge(exercise, ...answer);
    calls.push(call.then((verdict) => verdicts.set(exercise, verdict)));
    return call;
  };
  return { ...module, check: watched };
}

/** Settles when every call has its verdict, whether or not the cell awaited it. */
export const checksEnded = (): Promise<unknown> => Promise.all(calls);

/** At the end of a cell: shows the verdicts that it did not, and gives them all. */
export async function takeVerdicts(): Promise<CheckResult[]> {
  const taken = [...verdicts];
  verdicts.clear();
  calls.length = 0;
  for (const [, verdict] of taken) {
    if (!wasShown(verdict.text)) publish("display_data", { data: await bundleOf(verdict) });
  }
  return taken.flatMap(([exercise, { status, text }]) =>
    names.has(exercise) ? { exercise: names.get(exercise)!, status, text } : []
  );
}
