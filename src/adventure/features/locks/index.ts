/** Locked doors, each of which consumes a key when the hero walks into it. */

import { CELL_HEIGHT, CELL_WIDTH } from "../../display/index.ts";
import { getSavedFlagIndex, isFlagSet } from "../../runtime/flags.ts";
import { overlapsShape } from "../../runtime/gates.ts";
import { STEP_X, STEP_Y } from "../../runtime/weapon.ts";
import { hero, MAX_X } from "../../schema/state.ts";
import { type BaseContext, type Decoration, defineFeature, hasGateOfKind } from "../../tables/feature.ts";
import type { Room } from "../../world/index.ts";

/** Tests the hero's hitbox one step ahead. */
const isUnlocking = (shape: number): boolean =>
  hero.keys !== 0 &&
  overlapsShape(shape, (hero.x + STEP_X[hero.facing]) & 0xff, (hero.y + STEP_Y[hero.facing]) & 0xff, 7, 7);

function spendKey(openFlag: number): void {
  if (!isFlagSet(openFlag)) hero.keys = Math.max(hero.keys - 1, 0);
}

/** Returns one decoration per locked door, if the game has a sprite named `lock`. */
function listLockSprites({ gates }: Room, { world, animationRegistry }: BaseContext): Decoration[] {
  if (!world.sprites.some(({ name }) => name === "lock")) return [];
  const doors = new Map(gates.flatMap((gate) => (gate.kind === "locked" ? [[gate.flag, gate.cells]] : [])));
  return [...doors].map(([flag, { column, row, columns, rows }]) => ({
    x: Math.min(Math.max((column + columns / 2 - 1) * CELL_WIDTH, 0), MAX_X),
    y: (row + (rows - 1) / 2) * CELL_HEIGHT,
    animation: animationRegistry.addStaticAnimation("lock"),
    consumedFlag: getSavedFlagIndex(flag),
  }));
}

export const locks = defineFeature({
  name: "locks",
  isUsed: ({ world }) => hasGateOfKind(world, "locked"),
  gateTypes: {
    locked: { getOpenFlag: ({ flag }) => getSavedFlagIndex(flag), shouldOpen: isUnlocking, onOpen: spendKey },
  },
  listDecorations: listLockSprites,
});
