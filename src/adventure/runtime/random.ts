import { game } from "../schema/state.ts";

/**
 * Returns an integer from 0 to 255, from an LFSR with a period of 255. The title screen calls it on every frame, so the
 * only entropy is the frame on which fire is pressed, and a replay is deterministic on every console.
 */
export function random(): number {
  const seed = game.seed & 1 ? game.seed >> 1 : (game.seed >> 1) ^ 0xb8;
  game.seed = seed;
  return seed;
}
