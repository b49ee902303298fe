import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

/** Twenty random initial states, each simulated for 100 ticks. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2001);
  return createArray(2000, (n) =>
    n % 100 ? {} : { y: createArray(3, () => random(40961)), speed: createArray(3, () => random(2049) - 1024) },
  );
}
