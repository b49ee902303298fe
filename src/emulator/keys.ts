/** The inputs of the console, by the names that replays use. */
import { KEY_BITS } from "../vcs/ports.ts";

/** The left controller and the two console buttons. `fire2` is button C of a Genesis pad. */
export const KEYS = ["up", "down", "left", "right", "fire", "fire2", "reset", "select"] as const;

/** The right controller, the paddles' buttons, and the console's switches in the positions B&W and A. */
export const OTHER_KEYS = [
  ...(["p2-up", "p2-down", "p2-left", "p2-right", "p2-fire", "p2-fire2"] as const),
  ...(["paddle0-fire", "paddle1-fire", "paddle2-fire", "paddle3-fire"] as const),
  ...(["black-white", "left-difficulty", "right-difficulty"] as const),
] as const;

/** The scanlines that a paddle's capacitor takes to charge when it is turned fully anticlockwise. */
export const MAX_PADDLE_LINES = 380;

/** Turns a paddle until its capacitor charges in that many scanlines. It stays there until it is turned again. */
export type PaddleTurn = `paddle${0 | 1 | 2 | 3}=${number}`;

export type BasicKey = (typeof KEYS)[number];
export type Key = BasicKey | (typeof OTHER_KEYS)[number] | PaddleTurn;

export const NAMED_KEYS: readonly Key[] = [...KEYS, ...OTHER_KEYS];

/** Returns undefined unless `key` is a valid `PaddleTurn`. */
export function parsePaddleTurn(key: string): { readonly index: number; readonly lineCount: number } | undefined {
  const [, index, lineCount] = (/^paddle([0-3])=(\d+)$/.exec(key) ?? []).map(Number);
  return lineCount <= MAX_PADDLE_LINES ? { index, lineCount } : undefined;
}

export const isKey = (name: string): name is Key => NAMED_KEYS.includes(name as Key) || !!parsePaddleTurn(name);

/** Returns the combined `KEY_BITS` of those of `keys` that are in `KEYS`. */
export const getKeyBits = (keys: readonly Key[]): number =>
  keys.reduce((bits, key) => bits | (KEY_BITS[key as BasicKey] ?? 0), 0);
