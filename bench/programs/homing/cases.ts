import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

/** The target moves to a random position every 50 ticks, sometimes a corner. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2003);
  const pickCoordinate = (max: number): number => (random(3) ? random(max + 1) : random(2) * max);
  return [
    { x: createArray(4, () => random(160)), y: createArray(4, () => random(176)) },
    ...createArray(1499, (n) => (n % 50 ? {} : { targetX: pickCoordinate(159), targetY: pickCoordinate(175) })),
  ];
}
