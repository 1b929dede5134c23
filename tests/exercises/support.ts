import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectPath } from "../../lib/base/files.ts";
import { Answers } from "../../lib/course/kit/answers.ts";
import { checkersPath, loadExercises } from "../../lib/course/kit/lessons.ts";
import { planAnswers } from "../../lib/course/kit/plan.ts";
import { sealCheckers } from "../../lib/course/kit/seal.ts";
import { readSubmission } from "../../lib/course/kit/submissions.ts";
import { check, type Exercise, todo } from "../../lib/display/exercises.ts";
import { testWithPermissions } from "../support.ts";

type AttemptAt<E> = E extends Exercise<infer Attempt> ? Attempt : never;

/** What to try at each exercise of a module, besides its worked solution. */
type Attempts<Module> = {
  [Name in keyof Module]: {
    /** Right answers that are written another way, which their types may not allow. */
    right?: unknown[];
    /** At least three, each with what its explanation must say. */
    wrong: Record<string, [attempt: AttemptAt<Module[Name]>, explanation: RegExp]>;
  };
};

/** The answers of a lesson's solutions notebook, found as the grader finds a student's. */
async function workedSolutions(lesson: string, names: string[]): Promise<Map<string, unknown>> {
  const { cells } = await readSubmission(projectPath("notebooks", "solutions", `${lesson}.ipynb`));
  const answers = new Answers(), solutions = new Map<string, unknown>();
  for (const step of planAnswers(cells, names).steps) {
    await answers.run(step);
    for (const name of answers.takeOffered()) {
      const { isFunction, value } = await answers.evaluate(name);
      solutions.set(name, isFunction ? (...args: unknown[]) => answers.call(name, args) : value);
    }
  }
  return solutions;
}

/** The checkers as a handout has them. */
async function sealedCheckers(lesson: string, folder: string) {
  const source = await Deno.readTextFile(checkersPath(lesson)), file = join(folder, "sealed.ts");
  const { code, exposed } = await sealCheckers(source, await loadExercises(lesson), lesson);
  assert.deepEqual(exposed, []);
  assert.doesNotMatch(code, /^\s*(reference|answer|hidden)\b/m);
  const lib = pathToFileURL(projectPath("lib")).href;
  await Deno.writeTextFile(file, code.replaceAll('"../../lib/', `"${lib}/`));
  return await import(pathToFileURL(file).href) as Record<string, Exercise<unknown>>;
}

/**
 * Proves that each checker, and its copy in a handout, passes the right answers, explains the wrong
 * ones, and calls an untouched stub not attempted.
 */
export function testCheckers<Module extends Record<string, Exercise<never>>>(
  lesson: string,
  module: Module,
  attempts: NoInfer<Attempts<Module>>,
): void {
  testWithPermissions(
    `the checkers of ${lesson} tell right from wrong`,
    async (folder, context) => {
      const solutions = await workedSolutions(lesson, Object.keys(module));
      const sealed = await sealedCheckers(lesson, folder);
      for (const name of Object.keys(module)) {
        const { right = [], wrong } = attempts[name];
        await context.step(name, async () => {
          assert.ok(Object.keys(wrong).length >= 3, "Give three wrong answers");
          for (const exercise of [module[name] as Exercise<unknown>, sealed[name]]) {
            for (const answer of [solutions.get(name), ...right]) {
              const outcome = await exercise.judge(answer, { hidden: true });
              assert.equal(outcome.status, "passed", `${answer}: ${JSON.stringify(outcome)}`);
            }
            for (const [mistake, [answer, explanation]] of Object.entries(wrong)) {
              const { status, text } = await check({ ...exercise, hint: undefined }, answer);
              assert.equal(status, "failed", mistake);
              assert.match(text, explanation, `${mistake}:\n${text}`);
            }
            assert.equal((await check(exercise, () => todo())).status, "not attempted");
          }
        });
      }
    },
  );
}
