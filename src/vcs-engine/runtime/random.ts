import { ram, u16 } from "../../lang/index.ts";

export const generator = ram({ seed: u16 });
generator.seed = 1;

/**
 * Returns an integer from 0 to 255, from a xorshift generator with a period of 65,535. The frame loop also calls it once
 * per frame, so the only entropy is the timing of the input, and a replay is deterministic.
 */
export function random(): number {
  let seed = generator.seed;
  seed ^= (seed << 7) & 0xffff;
  seed ^= seed >> 9;
  seed ^= (seed << 8) & 0xffff;
  generator.seed = seed;
  return seed >> 8;
}
