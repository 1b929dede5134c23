/** What grading writes: one sheet for the lecturer, and a page of feedback for each submission. */
import { stripVTControlCharacters } from "node:util";
import { sha256 } from "../../base/hash.ts";
import { verdictOf } from "../../display/exercises/verdict.ts";
import { formatNumber } from "../../display/numbers.ts";
import { sortedCsv } from "../../runs/grid.ts";
import type { Graded, Mark } from "./grade.ts";

const possibleOf = ({ exercise }: Mark) => exercise.points ?? 1;
const pointsOf = (mark: Mark) => mark.outcome.status === "passed" ? possibleOf(mark) : 0;

/** Feedback quotes a submission, which must not get to write control codes to a terminal. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");

const shortened = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most)}…` : text;

/** As in "3 of 4". */
export function totalOf({ marks }: Graded): string {
  return [pointsOf, possibleOf]
    .map((of) => formatNumber(marks.reduce((sum, mark) => sum + of(mark), 0))).join(" of ");
}

/** A row for each exercise of each submission; or one row, if its exercises are unknown. */
export function gradeSheet(all: readonly Graded[]): string {
  const rows = all.flatMap(({ submission: { name: submission }, lesson = "", marks, fault = "" }) =>
    marks.length
      ? marks.map((mark) => ({
        submission,
        lesson,
        exercise: mark.name,
        points: pointsOf(mark),
        possible: possibleOf(mark),
        feedback: shortened(printable(mark.outcome.message).replaceAll("\n", " "), 1000),
      }))
      : [{ submission, lesson, exercise: "", points: 0, possible: 0, feedback: fault }]
  );
  return sortedCsv(rows, ["submission", "lesson", "exercise", "points", "possible", "feedback"]);
}

export function feedbackFor(graded: Graded): string {
  const { submission, lesson, marks, fault } = graded;
  const verdicts = marks.map((mark) =>
    `${mark.name}: ${pointsOf(mark)} of ${possibleOf(mark)}\n` +
    shortened(verdictOf(mark.exercise, mark.outcome).text, 5000)
  );
  const heading = `${submission.name}\n${lesson ?? "Unknown lesson"}: ${totalOf(graded)} points`;
  return `${printable([heading, ...fault ? [fault] : verdicts].join("\n\n"))}\n`;
}

/** The submission's name with `.txt` for `.ipynb`, cut where a file system would refuse it. */
export function feedbackName(submission: string): string {
  const [, folder, name] = submission.replace(/\.ipynb$/, "").match(/^(.*\/)?(.*)$/s)!;
  const fits = new TextEncoder().encode(name).length <= 200;
  return `${folder ?? ""}${
    fits ? name : [...name].slice(0, 45).join("") + sha256(name).slice(0, 8)
  }.txt`;
}
