/** Marks one submission with our checkers, while its code runs in a sandbox. */
import { isNotAttempted, outcomeOf } from "../../display/exercises/exercise.ts";
import { explainThrown } from "../../display/exercises/thrown.ts";
import type { Outcome } from "../../display/exercises/verdict.ts";
import type { Exercise } from "../../display/exercises.ts";
import { type Exercises, loadExercises } from "./lessons.ts";
import type { Plan, Step } from "./plan.ts";
import { Sandbox, type SandboxOptions } from "./sandbox.ts";
import { readSubmission, type Submission } from "./submissions.ts";

export interface GradingOptions extends SandboxOptions {
  /** For one statement, and for all the cases of one exercise. */
  seconds: number;
}

export const DEFAULT_LIMITS = { seconds: 10, megabytes: 1024 };

/** Other limits, as multiples of `seconds`. Loading tfjs is slow on a busy machine. */
const IMPORT_TIME = 6, UNNEEDED_STEPS_TIME = 2, SUBMISSION_TIME = 30;

export interface Mark {
  readonly name: string;
  readonly exercise: Exercise<unknown>;
  readonly outcome: Outcome;
}

export interface Graded {
  readonly submission: Submission;
  readonly lesson?: string;
  /** One for each of the lesson's exercises. */
  readonly marks: readonly Mark[];
  /** Why nothing was run. */
  readonly fault?: string;
}

const failed = (message: string): Outcome => ({ status: "failed", message });
const NOT_ATTEMPTED: Outcome = { status: "not attempted", message: "The todo() is still there." };

async function judge(
  sandbox: Sandbox,
  name: string,
  exercise: Exercise<unknown>,
  seconds: number,
): Promise<Outcome> {
  const outcome = await outcomeOf(sandbox.within(seconds, async () => {
    const { isFunction, value } = await sandbox.ask("evaluate", name);
    const answer = isFunction ? (...args: unknown[]) => sandbox.ask("call", name, args) : value;
    return await exercise.judge(answer, { hidden: true });
  }));
  if (sandbox.ending) return failed(`Your answer ${sandbox.ending}, and was stopped.`);
  return outcome.status === "not attempted" ? NOT_ATTEMPTED : outcome;
}

/** What running a plan found. Of several answers to one exercise, the last attempt stands. */
interface Findings {
  outcomes: Map<string, Outcome>;
  faults: Map<Step, Outcome>;
  /** The steps that ended their process. */
  fatal: Set<Step>;
  outOfTime: boolean;
}

/** When a step or an answer ends the process, a new one repeats the steps that went well. */
async function runPlan(
  first: Sandbox,
  plan: Plan,
  exercises: Exercises,
  options: GradingOptions,
): Promise<Findings> {
  const { seconds } = options;
  const outcomes: Findings["outcomes"] = new Map(), faults: Findings["faults"] = new Map();
  const needed = new Set([...plan.needs.values()].flatMap((steps) => [...steps]));
  const deadline = performance.now() + 1000 * SUBMISSION_TIME * seconds;
  let unneededTimeLeft = 1000 * UNNEEDED_STEPS_TIME * seconds;
  const fatal = new Set<Step>(),
    judged = new Map(plan.steps.map((step) => [step, new Set<string>()]));

  /** False if the process ended on the way. */
  async function runSteps(sandbox: Sandbox): Promise<boolean> {
    for (const step of plan.steps) {
      if (performance.now() > deadline) return false;
      if (fatal.has(step) || (!needed.has(step) && unneededTimeLeft < 0)) continue;
      const start = performance.now(), isImport = step.kind === "import";
      const offered = await sandbox.within(seconds * (isImport ? IMPORT_TIME : 1), async () => {
        await sandbox.ask("run", step).catch((error) => {
          const message = `A statement in cell ${step.place} threw ${explainThrown(error)}`;
          faults.set(step, isNotAttempted(error) ? NOT_ATTEMPTED : failed(message));
        });
        return await sandbox.ask("takeOffered").catch((): string[] => []);
      });
      if (!needed.has(step) && !isImport) unneededTimeLeft -= performance.now() - start;
      if (sandbox.ending) {
        fatal.add(step);
        const where = `The statement on line ${step.line} of cell ${step.place}`;
        faults.set(step, failed(`${where} ${sandbox.ending}, and was left out.`));
        return false;
      }
      for (const [name, exercise] of exercises) {
        if (!Array.isArray(offered) || !offered.includes(name) || judged.get(step)!.has(name)) {
          continue;
        }
        judged.get(step)!.add(name);
        const outcome = await judge(sandbox, name, exercise, seconds);
        if (outcome !== NOT_ATTEMPTED || !outcomes.has(name)) outcomes.set(name, outcome);
        if (sandbox.ending) return false;
      }
    }
    return true;
  }

  let finished = await runSteps(first);
  while (!finished && performance.now() <= deadline) {
    await using sandbox = await Sandbox.start(options);
    finished = await runSteps(sandbox);
  }
  return { outcomes, faults, fatal, outOfTime: !finished };
}

/** An answer that is not right is told of whatever went wrong on the way to it. */
function explained(name: string, plan: Plan, findings: Findings): Outcome {
  const { outcomes, faults, fatal, outOfTime } = findings;
  const outcome = outcomes.get(name);
  if (outcome?.status === "passed") return outcome;
  const met = [...faults].filter(([step]) => plan.needs.get(name)?.has(step) || fatal.has(step))
    .map(([, fault]) => fault);
  if (met.includes(NOT_ATTEMPTED)) return NOT_ATTEMPTED;
  const missing = outcome?.message.match(/(\S+) (?:is not defined|has no value)/)?.[1];
  const unparsed = plan.unparsed
    .filter(({ source }) => source.includes(name) || (missing && source.includes(missing)))
    .map(({ place, fault }) => `Cell ${place} ${fault}.`);
  const causes = [...unparsed, ...met.map(({ message }) => message)].slice(0, 3);
  if (outcome) return { ...outcome, message: [...causes, outcome.message].join(" ") };
  if (outOfTime) causes.push("The notebook ran out of time before this exercise.");
  if (causes.length) return failed(causes.join(" "));
  return { status: "not attempted", message: `No cell reaches check(exercises.${name}, …).` };
}

export async function gradeSubmission(
  submission: Submission,
  options: GradingOptions,
): Promise<Graded> {
  const { lesson, cells, fault } = await readSubmission(submission.path);
  if (!lesson) {
    const unknown = "The notebook imports no lesson's exercises, and has no lesson's name.";
    return { submission, marks: [], fault: fault ?? unknown };
  }
  const exercises = await loadExercises(lesson);
  if (!exercises.size) {
    return { submission, lesson, marks: [], fault: "This lesson has no exercises." };
  }
  const marksBy = (outcomeOf: (name: string) => Outcome) =>
    [...exercises].map(([name, exercise]) => ({ name, exercise, outcome: outcomeOf(name) }));
  const refused = (fault: string) => ({
    submission,
    lesson,
    marks: marksBy(() => failed(fault)),
    fault,
  });
  if (fault) return refused(fault);

  await using sandbox = await Sandbox.start(options);
  // None of the submission's code has run yet, so this one reply can be trusted.
  const plan = await sandbox.within(
    options.seconds,
    () => sandbox.ask("plan", cells, [...exercises.keys()]),
  )
    .catch(() => undefined);
  if (!plan) return refused("The notebook's code is too long or too deeply nested to be read.");
  const findings = await runPlan(sandbox, plan, exercises, options);
  return { submission, lesson, marks: marksBy((name) => explained(name, plan, findings)) };
}
