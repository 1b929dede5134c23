/**
 * 1. Nine of the 45 pairs finished next to each other. For those, both orders remain and the label
 * adds one bit. Any other pair follows by transitivity.
 */
export const lastComparison = 9 / 45;

/** 2. The first blank takes no role, or one of those still free. */
export function countRoles(roles: number, known: (number | null)[]): number {
  const taken = known.filter((label) => label !== null && label > 0);
  if (new Set(taken).size < taken.length) return 0;
  const ways = (blanks: number, free: number): number =>
    blanks === 0 || free === 0 ? 1 : ways(blanks - 1, free) + free * ways(blanks - 1, free - 1);
  return ways(known.filter((label) => label === null).length, roles - taken.length);
}

/**
 * 3. A parity bit. The gains are 1, 1, 1, 0: flat, and then a cliff. One slope cannot tell this
 * from a steady fall, although here stopping after three labels is as good as stopping after one.
 */
export const hiddenConstraint: number[][] = [0, 1].flatMap((a) =>
  [0, 1].flatMap((b) => [0, 1].map((c) => [a, b, c, a ^ b ^ c]))
);

// 4. The theorem holds: every member that agrees with her answers would have led her to ask the same
// questions, so those members stay equally likely. But she never asks what she can infer, and gets
// at least 21.8 / 25 = 0.87 bits a question over the whole sort, against a ceiling of 1. Little is
// left for early stopping to win. Much of its advantage is over an annotator who asks blindly.
