/** Returns an integer from 0 to `limit - 1`. */
export type Random = (limit: number) => number;

/** Xorshift32. The recorded benchmark figures depend on this exact sequence. */
export function createSeededRandom(seed: number): Random {
  let state = seed;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) % limit;
  };
}

/** Hashes `seed` first, because xorshift produces similar initial sequences for consecutive seeds. */
export const createHashedRandom = (seed: number): Random =>
  createSeededRandom(Math.imul(seed + 1, 0x9e3779b1) ^ (seed >>> 3) || 1);

export const pickElement = <T>(random: Random, choices: readonly T[]): T => choices[random(choices.length)];

export const pickInteger = (random: Random, lo: number, hi: number): number => lo + random(hi - lo + 1);

/** The values at which carries, signs and widths change. */
const BOUNDARY_VALUES = [
  -32768, -257, -256, -255, -129, -128, -127, -2, -1, 0, 1, 2, 7, 8, 127, 128, 129, 254, 255, 256, 257, 32767, 32768,
];

export const listBoundaryValues = (lo: number, hi: number): number[] =>
  [...new Set([lo, lo + 1, ...BOUNDARY_VALUES, hi - 1, hi])].filter((value) => value >= lo && value <= hi);

/** Returns an integer from `lo` to `hi`. With probability 1/3 it is drawn from the boundary values. */
export const pickEdgeCaseValue = (random: Random, lo: number, hi: number): number =>
  random(3) ? pickInteger(random, lo, hi) : pickElement(random, listBoundaryValues(lo, hi));
