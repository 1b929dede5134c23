/** E_all is the upper bound divided by m. */
export const fromOverlap = 0.6 / 1.25;

/** Each type's errors, less each pair's common errors: Bonferroni's second inequality. */
export function pairBound(errors: number[][]): number {
  let total = 0;
  for (const row of errors) {
    for (let i = 0; i < row.length; i++) {
      total += row[i];
      for (let j = 0; j < i; j++) total -= row[i] * row[j];
    }
  }
  return total / errors.length;
}

/** Every type's rate falls from 2/3 to 1/3, while E_all rises from 2/3 to 1. */
export const betterOnEveryType = {
  before: [[1, 1, 1], [1, 1, 1], [0, 0, 0]],
  after: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
};

/** The first misses one entity in each sentence. The second gets one right and gives up on the other. */
export const measuresDisagree = {
  first: [{ correct: 4, predicted: 4, gold: 5 }, { correct: 4, predicted: 4, gold: 5 }],
  second: [{ correct: 5, predicted: 5, gold: 5 }, { correct: 0, predicted: 0, gold: 5 }],
};
