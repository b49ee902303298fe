/** Enemies that are two tiles wide or tall. */

import { buildTime } from "../../../lang/public.ts";
import { getExtraHeight, getExtraWidth } from "../../runtime/movement.ts";
import { hasWallInColumn, hasWallInRow } from "../../runtime/walls.ts";
import { type Enemy, Facing, MAX_X, MAX_Y } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

const hasExtent = buildTime((extent: "extraWidth" | "extraHeight"): boolean =>
  getEnemyTables().enemyTypes.some((enemyType) => enemyType[extent] !== 0),
);

/** The leading edge of a large enemy spans up to two tiles, so both are tested. */
function moveLargeEnemyHorizontally(self: Enemy, isMovingRight: boolean, distance: number): boolean {
  const x = (isMovingRight ? self.x + distance : self.x - distance) & 0xff;
  const lastTileX = x + getExtraWidth(self);
  if (x <= MAX_X && lastTileX <= MAX_X) {
    const column = (isMovingRight ? lastTileX + 7 : x) >> 2;
    if (!hasWallInColumn(column, self.y) && !hasWallInColumn(column, Math.min(self.y + getExtraHeight(self), MAX_Y))) {
      self.x = x;
      return true;
    }
  }
  self.x = ((isMovingRight ? self.x + 3 : self.x) >> 2) << 2;
  return false;
}

function moveLargeEnemyVertically(self: Enemy, isMovingDown: boolean, distance: number): boolean {
  const y = (isMovingDown ? self.y + distance : self.y - distance) & 0xff;
  const lastTileY = y + getExtraHeight(self);
  if (y <= MAX_Y && lastTileY <= MAX_Y) {
    const row = (isMovingDown ? lastTileY + 7 : y) >> 3;
    if (!hasWallInRow(row, self.x) && !hasWallInRow(row, Math.min(self.x + getExtraWidth(self), MAX_X))) {
      self.y = y;
      return true;
    }
  }
  self.y = ((isMovingDown ? self.y + 7 : self.y) >> 3) << 3;
  return false;
}

export const largeEnemies = defineFeature({
  name: "large-enemies",
  isUsed: ({ game, world }) =>
    Object.values(game.enemies).some(({ sprite }) =>
      world.sprites.some(({ name, wide, height }) => name === sprite.toLowerCase() && (wide || height > 8)),
    ),
  hooks: {
    isLargeEnemy: (enemy) => enemy.kind >= getEnemyTables().firstLargeType,
    filterExtraWidth: (pixels, enemy) =>
      hasExtent("extraWidth") ? getEnemyTables().enemyTypes[enemy.kind].extraWidth : pixels,
    filterExtraHeight: (pixels, enemy) =>
      hasExtent("extraHeight") ? getEnemyTables().enemyTypes[enemy.kind].extraHeight : pixels,
    interceptLargeEnemyStep: (enemy, distance) =>
      enemy.facing < Facing.Down
        ? moveLargeEnemyHorizontally(enemy, enemy.facing === Facing.Right, distance)
        : moveLargeEnemyVertically(enemy, enemy.facing === Facing.Down, distance),
  },
});
