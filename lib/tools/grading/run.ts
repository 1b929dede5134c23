/** Runs a submission's cells in a sandbox, whole and in order, and judges each answer as it comes. */
import { CheckerError, isNotAttempted, judgementOf } from "../../lessons/exercises/exercise.ts";
import { explainThrown } from "../../lessons/exercises/thrown.ts";
import type { Judgement } from "../../lessons/exercises/verdict.ts";
import type { Exercise } from "../../lessons/exercises.ts";
import type { Exercises } from "./lessons.ts";
import { type OutlinedCell, type SourceCell, Variables } from "./outline.ts";
import { Sandbox, type SandboxOptions, type StopReason } from "./sandbox.ts";

export interface GradingOptions extends SandboxOptions {
  /** On the sandbox's clock: for one cell, and for all the cases of one answer. */
  seconds: number;
}

/** The limit for a cell that is tagged slow or has an import, as a multiple of `seconds`. */
const SLOW_CELL_TIME = 6;
/** The limit for a whole notebook, likewise. */
const RUN_TIME = 30;
const MOST_CHECKS = 200;

/** Deno's words for a file, a host or a program that the sandbox keeps from a submission. */
const DENIED = /Requires \w+ access/;

export type ExerciseResult = Judgement | {
  readonly status: "not graded";
  readonly message: string;
};

export const NOT_ATTEMPTED: ExerciseResult = {
  status: "not attempted",
  message: "The todo() is still there.",
};
const failed = (message: string): ExerciseResult => ({ status: "failed", message });
export const notGraded = (message: string): ExerciseResult => ({ status: "not graded", message });

/** Why a cell did not reach its end, whether by its own error or the grader's limits. */
export interface CellFailure {
  /** What becomes of an exercise whose check the cell did not reach. */
  readonly result: ExerciseResult;
  /** Whether the cell might have gone further in the student's own kernel. */
  readonly isCutShort: boolean;
}

export const SKIPPED: CellFailure = {
  result: notGraded("A slow cell was skipped."),
  isCutShort: true,
};

/** What became of one cell. */
export interface CellRun {
  readonly cell: OutlinedCell;
  /** One for each check that it reached, in order. */
  readonly attempts: { exercise: string; result: ExerciseResult }[];
  failure?: CellFailure;
  /** Whether it is not to run, since it is skipped or has ended a process. */
  isLeftOut?: boolean;
}

const titleOf = ({ name }: SourceCell) => name[0].toUpperCase() + name.slice(1);

function stopped(subject: string, { how, isOwnFault }: StopReason): ExerciseResult {
  return isOwnFault
    ? failed(`${subject} ${how}, and was stopped.`)
    : notGraded(`${subject} ${how}.`);
}

const cutShort = (cell: SourceCell, why: string): CellFailure => (
  { result: notGraded(`${titleOf(cell)} ${why}.`), isCutShort: true }
);

function failureOfThrown(cell: SourceCell, error: unknown): CellFailure {
  const { name, message } = error as Error;
  if (DENIED.test(message)) {
    const [need] = message.split(", run again");
    return cutShort(cell, `needs what the grader does not allow: ${need}`);
  }
  const isSyntax = name === "SyntaxError" && /^line \d+: /.test(message);
  const what = isSyntax ? `has a syntax error on ${message}.` : `threw ${explainThrown(error)}`;
  const result = isNotAttempted(error) ? NOT_ATTEMPTED : failed(`${titleOf(cell)} ${what}`);
  return { result, isCutShort: false };
}

/** Judges the answer at which the sandbox's cell is waiting. */
async function judge(sandbox: Sandbox, exercise: Exercise<unknown>, seconds: number) {
  // Whatever else is thrown comes from the checker, and says nothing of the answer.
  const thrownByAnswer = new Set<unknown>();
  const trackingErrors = <T>(reply: Promise<T>) =>
    reply.catch((error) => {
      thrownByAnswer.add(error);
      throw error;
    });
  const { value, error, stop } = await sandbox.within(seconds, async () => {
    const { isFunction, value } = await trackingErrors(sandbox.ask("answer"));
    const answer = isFunction
      ? (...args: unknown[]) => trackingErrors(sandbox.ask("call", args))
      : value;
    return await exercise.judge(answer, { hidden: true });
  });
  if (stop) return stopped("Your answer", stop);
  if (isNotAttempted(error)) return NOT_ATTEMPTED;
  if (!value && !thrownByAnswer.has(error)) {
    return notGraded(
      error instanceof CheckerError ? error.message : `The checker threw ${explainThrown(error)}`,
    );
  }
  const outcome = value ?? await judgementOf(Promise.reject(error));
  const wasDenied = [...thrownByAnswer].some((error) => DENIED.test((error as Error).message));
  return wasDenied ? notGraded("Your answer needs what the grader does not allow.") : outcome;
}

/** Marks the slow cells as skipped, except any that may check an answer. */
function skipSlowCells(runs: readonly CellRun[]): void {
  const variables = new Variables();
  for (const run of runs) {
    const mayCheck = variables.add(run.cell).some(({ name }) => name === "check");
    if (run.cell.isSlow && !mayCheck) Object.assign(run, { failure: SKIPPED, isLeftOut: true });
  }
}

/**
 * What became of each cell; nothing if the cells cannot be parsed within the limits. When a cell or
 * an answer brings its process down, a new one starts again from the top.
 */
export async function runNotebook(
  cells: readonly SourceCell[],
  exercises: Exercises,
  options: GradingOptions & { skipsSlowCells: boolean },
): Promise<CellRun[] | undefined> {
  const { seconds } = options;
  let runs: CellRun[] | undefined;
  let checks = 0;
  /** The time used by the processes that have ended. */
  let secondsBefore = 0;

  async function runCell(sandbox: Sandbox, run: CellRun): Promise<void> {
    const { cell, attempts } = run;
    if (secondsBefore + sandbox.seconds > RUN_TIME * seconds) {
      run.failure = cutShort(cell, "was not run, since the notebook had used up its time");
      return;
    }
    const isLong = cell.isSlow || cell.declares.some(({ kind }) => kind === "import");
    const limit = seconds * (isLong ? SLOW_CELL_TIME : 1);
    let step = await sandbox.within(limit, () => sandbox.ask("run", cell.source, cell.name));
    for (let i = 0; step.value !== undefined; i++) {
      if (++checks > MOST_CHECKS) {
        run.failure = cutShort(cell, `goes past ${MOST_CHECKS} checks in the notebook`);
        attempts.push({ exercise: step.value, result: run.failure.result });
        return;
      }
      // An answer that an earlier process gave is not judged again: it may be what ended that one.
      if (i === attempts.length) {
        const exercise = exercises.get(step.value);
        const result = exercise ? await judge(sandbox, exercise, seconds) : NOT_ATTEMPTED;
        attempts.push({ exercise: step.value, result });
        if (sandbox.hasEnded) return;
      }
      step = await sandbox.within(limit, () => sandbox.ask("resume"));
    }
    run.failure = "error" in step ? failureOfThrown(cell, step.error) : undefined;
    if (!step.stop) return;
    run.failure = { result: stopped(titleOf(cell), step.stop), isCutShort: true };
    run.isLeftOut = sandbox.hasEnded;
  }

  while (true) {
    await using sandbox = await Sandbox.start(options);
    // None of the submission's code has run in this process yet, so this reply can be trusted.
    const prepare = () => sandbox.ask("prepare", cells, [...exercises.keys()]);
    const { value: outlined } = await sandbox.within(seconds, prepare);
    if (!outlined) return;
    if (!runs) {
      runs = outlined.map((cell) => ({ cell, attempts: [] }));
      if (options.skipsSlowCells) skipSlowCells(runs);
    }
    for (const run of runs.filter(({ isLeftOut }) => !isLeftOut)) {
      await runCell(sandbox, run);
      if (sandbox.hasEnded) break;
    }
    if (!sandbox.hasEnded) return runs;
    secondsBefore += sandbox.seconds;
  }
}
