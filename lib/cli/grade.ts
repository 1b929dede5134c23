/** `deno task grade`: marks students' notebooks. */
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { writeAtomically } from "../base/files.ts";
import { forEachNotebook } from "../course/execute.ts";
import { DEFAULT_LIMITS, type Graded, gradeSubmission } from "../course/kit/grade.ts";
import { makeDenoDir } from "../course/kit/sandbox.ts";
import { feedbackFor, feedbackName, gradeSheet, printable, totalOf } from "../course/kit/sheet.ts";
import { findSubmissions } from "../course/kit/submissions.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

interface Options {
  out: string;
  feedback?: string;
  jobs?: number;
  timeout: number;
  memory: number;
}

const say = (line: string) => console.error(printable(line).replaceAll("\n", " "));

await runCommand(
  defineCommand(
    "grade",
    "Mark students' notebooks with this checkout's checkers, each in a sandbox.",
  )
    .argument("<FOLDER|FILE...>", "notebooks, or folders with notebooks at any depth")
    .requiredOption("--out <FILE.csv>", "the sheet: a row for each exercise of each submission")
    .option("--feedback <FOLDER>", "a text file a submission (default: FILE-feedback)")
    .option(
      "--timeout <SECONDS>",
      "the limit for one exercise",
      wholeNumber(1, 3600),
      DEFAULT_LIMITS.seconds,
    )
    .option(
      "--memory <MB>",
      "the limit for one submission",
      wholeNumber(256, 65536),
      DEFAULT_LIMITS.megabytes,
    )
    .option("--jobs <N>", "submissions at a time (default: one a core)", wholeNumber(1, 256))
    .action(async (paths: string[], { out, feedback, jobs, timeout, memory }: Options) => {
      // A shell's `--out *.ipynb` must not replace a student's work.
      if (!/\.csv$/i.test(out)) throw new UserError(`--out names a .csv file, and not ${out}`);
      const folder = feedback ?? `${out.slice(0, -4)}-feedback`;
      const { submissions, others } = await findSubmissions(paths);
      for (const name of others.slice(0, 10)) {
        say(`warning: Not a notebook, so not graded: ${name}`);
      }
      if (others.length > 10) say(`warning: ${others.length - 10} more files are not notebooks`);

      await using stack = new AsyncDisposableStack();
      const options = { seconds: timeout, megabytes: memory, denoDir: await makeDenoDir(stack) };
      const byPath = new Map(submissions.map((submission) => [submission.path, submission]));
      const all: Graded[] = [];
      await forEachNotebook([...byPath.keys()], async (path) => {
        const graded = await gradeSubmission(byPath.get(path)!, options);
        const { name } = graded.submission;
        await writeAtomically(join(folder, feedbackName(name)), feedbackFor(graded));
        say(`[${all.push(graded)}/${byPath.size}] ${name}: ${graded.fault ?? totalOf(graded)}`);
      }, { jobs });
      await writeAtomically(out, gradeSheet(all));
      console.log(`Wrote ${out}, and feedback in ${folder}`);
    }),
);
