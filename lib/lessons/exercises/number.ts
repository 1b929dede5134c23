/** Exercises whose answer is one number. */
import { sha256 } from "../../base/hash.ts";
import { preview } from "../output/comparison.ts";
import {
  type Answer,
  COMMA_ADVICE,
  type Exercise,
  type ExerciseInfo,
  exerciseInfo,
  valueOf,
} from "./exercise.ts";
import { COMMON_MISTAKES, plainData, readingsOf } from "./forms.ts";
import type { Judgement } from "./verdict.ts";

/**
 * Hashes of the ways to write a number, by which a handout knows it without stating it. Every
 * check goes through them, so that a handout and the grader accept exactly the same answers.
 */
export type AnswerHashes = readonly string[];

export interface NumberSpec extends ExerciseInfo {
  answer: Answer<number> | AnswerHashes;
  /** Relative above 1; 0.001 by default. An integer answer must be exact, unless this is given. */
  tolerance?: number;
  /** The fewest significant figures to which a fraction may be rounded; 2 by default. */
  figures?: number;
  /** For a share whose question names no scale: that of `answer`. The other is then right too. */
  outOf?: 1 | 100;
  /** Likely wrong answers, each with what to say to it. */
  mistakes?: readonly (readonly [value: number | AnswerHashes, advice: string])[];
}

/** Hashes cannot be compared for nearness, so numbers are binned first. So many bins span the tolerance. */
const BINS = 16;

/** Source code that gives a number such as `(0,4)`, which JavaScript takes for 4. */
const DECIMAL_COMMA = /(=>|return)[\s(-]*\d+,\d/;

/** The first 64 bits of the SHA-256, in base 36. */
const hash = (text: string) => BigInt(`0x${sha256(text).slice(0, 16)}`).toString(36);

/** An exercise to work out a number. A wrong one gets advice, and never the answer. */
export function numberExercise(spec: NumberSpec): Exercise<Answer<number | string>> {
  const { title, mistakes = [], tolerance = 1e-3, figures = 2, outOf } = spec;
  const hashed = (forms: string[]) => forms.map((form) => hash(`${title} ${form}`));
  const exactly = (value: number, figures = 15) => `is ${Number(value.toPrecision(figures))}`;
  function binOf(value: number): number {
    const size = Math.abs(value);
    return Math.round(Math.sign(value) * (size > 1 ? 1 + Math.log(size) : size) * BINS / tolerance);
  }

  async function hashesOf(answer: Answer<number> | AnswerHashes): Promise<AnswerHashes> {
    const value = await valueOf<number | AnswerHashes>(answer);
    if (typeof value !== "number") return value;
    const exact = tolerance === 0 || (Number.isInteger(value) && spec.tolerance === undefined);
    if (exact) return hashed([exactly(value)]);
    const fewest = Math.max(figures, Math.abs(value).toFixed().length);
    const rounded = [0, 1, 2, 3].map((more) => exactly(value, fewest + more));
    return hashed([`near ${binOf(value)}`, ...rounded]);
  }

  /** Gives a test of whether any of `values` is the number that some hashes stand for. */
  function matcher(values: number[]): (answerHashes: AnswerHashes) => boolean {
    const forms = values.flatMap((value) => [
      exactly(value),
      exactly(value, 12),
      ...Array.from({ length: 2 * BINS + 1 }, (_, i) => `near ${binOf(value) + i - BINS}`),
    ]);
    const hashes = new Set(hashed(forms));
    return (answerHashes) => answerHashes.some((one) => hashes.has(one));
  }

  const seal = async () => ({
    answer: await hashesOf(spec.answer),
    mistakes: await Promise.all(
      mistakes.map(async ([value, advice]) => [await hashesOf(value), advice] as const),
    ),
  });

  async function judge(attempt: Answer<number | string>): Promise<Judgement> {
    const written = plainData(await valueOf(attempt));
    const readings = readingsOf(written);
    const failed = (message: string): Judgement => ({ status: "failed", message: message.trim() });
    if (written === undefined) return failed("Your answer gave nothing. Is a return missing?");
    if (!readings.length) return failed(`Expected a number, and got ${preview(written)}.`);

    const rescaled = readings.map((value) => outOf === 1 ? value / 100 : value * 100);
    const isAttempt = matcher(outOf ? [...readings, ...rescaled] : readings);
    const known = await seal();
    const shown = preview(written);
    if (isAttempt(known.answer)) return { status: "passed", message: `${shown} is right.` };

    if (DECIMAL_COMMA.test(String(attempt))) return failed(`That gives ${shown}. ${COMMA_ADVICE}`);
    const advice = known.mistakes.find(([value]) => isAttempt(value))?.[1] ??
      COMMON_MISTAKES.find(([factor]) => matcher([readings[0] / factor])(known.answer))?.[1];
    // A handout has only hashes, so it cannot say "too high" or "too low", and students cannot bisect.
    const expected = await valueOf<number | AnswerHashes>(spec.answer);
    const otherScale = outOf && (outOf === 1) === (readings[0] > 1);
    const side = typeof expected !== "number"
      ? "not the answer"
      : `too ${(otherScale ? rescaled : readings)[0] > expected ? "high" : "low"}`;
    return failed(`${shown} is ${side}. ${advice ?? ""}`);
  }
  return { ...exerciseInfo(spec), judge, seal };
}
