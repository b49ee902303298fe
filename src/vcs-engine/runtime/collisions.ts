/** The TIA's collision latches. */
import { createInvalidOptionError } from "../../diagnostics/definition-error.ts";
import { buildTime } from "../../lang/index.ts";
import { tia } from "../../vcs/registers.ts";
import { ball, type Missile, missile0, missile1, type Player, player0, player1 } from "./objects.ts";
import { playfield } from "./playfield.ts";

export type Collider = Player | Missile | typeof playfield;

const LATCHES = [
  ["CXM0P", 0x80, missile0, player1],
  ["CXM0P", 0x40, missile0, player0],
  ["CXM1P", 0x80, missile1, player0],
  ["CXM1P", 0x40, missile1, player1],
  ["CXP0FB", 0x80, player0, playfield],
  ["CXP0FB", 0x40, player0, ball],
  ["CXP1FB", 0x80, player1, playfield],
  ["CXP1FB", 0x40, player1, ball],
  ["CXM0FB", 0x80, missile0, playfield],
  ["CXM0FB", 0x40, missile0, ball],
  ["CXM1FB", 0x80, missile1, playfield],
  ["CXM1FB", 0x40, missile1, ball],
  ["CXBLPF", 0x80, ball, playfield],
  ["CXPPMM", 0x80, player0, player1],
  ["CXPPMM", 0x40, missile0, missile1],
] as const;

const findLatch = buildTime((a: Collider, b: Collider): (typeof LATCHES)[number] => {
  const latch = LATCHES.find(([, , first, second]) => (a === first && b === second) || (a === second && b === first));
  if (latch) return latch;
  const expected = "two of player0, player1, missile0, missile1, ball and playfield (for `sprites`, call `overlaps`)";
  throw createInvalidOptionError("collides", "the pair of arguments", [a, b], expected);
});

/** Whether `a` and `b` drew the same pixel in the most recent picture. */
export function collides(a: Collider, b: Collider): boolean {
  const [register, mask] = findLatch(a, b);
  return (tia[register] & mask) !== 0;
}
