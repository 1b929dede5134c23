import assert from "node:assert/strict";
import { check, type Exercise, todo } from "../../lib/display/exercises.ts";

/**
 * Proves that an exercise passes its solution, fails each plausible mistake (given by name), and
 * calls an untouched stub not attempted.
 */
export function testExercise<Attempt>(
  exercise: Exercise<Attempt>,
  { solution, wrong }: NoInfer<{ solution: Attempt; wrong: Record<string, Attempt> }>,
): void {
  Deno.test(`exercise "${exercise.title}" tells right from wrong`, async () => {
    const expect = async (status: string, name: string, attempt: Attempt) => {
      const verdict = await check(exercise, attempt);
      assert.equal(verdict.status, status, `${name}: expected "${status}", got\n${verdict.text}`);
    };
    assert.ok(Object.keys(wrong).length > 0, "Give at least one wrong answer");
    await expect("passed", "The solution", solution);
    for (const [mistake, attempt] of Object.entries(wrong)) {
      await expect("failed", mistake, attempt);
    }
    await expect("not attempted", "The stub", todo as Attempt);
  });
}
