/** The projectile of `shoot`. */
import { buildTime } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { hideProjectile } from "../../display/index.ts";
import { getEnemyInSlot } from "../../runtime/enemy-slots.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { strikeHero } from "../../runtime/hero.ts";
import { getExtraHeight, getExtraWidth } from "../../runtime/movement.ts";
import {
  drawProjectile,
  isCentreInWall,
  isOutsideRoom,
  isRoomUnlit,
  isTouchingHero,
} from "../../runtime/projectile.ts";
import { createMissingOptionError } from "../../schema/diagnostics.ts";
import { type Enemy, enemies, Facing, hero, projectile, room } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";

/**
 * Indexed by 3 times the vertical component plus the horizontal one, each 0 for negative, 1 for zero and 2 for
 * positive.
 */
const HEADINGS = [-1, 0, 1].flatMap((y) =>
  [-1, 0, 1].map((x) => {
    const speed = x !== 0 && y !== 0 ? 1 : 2;
    const horizontalDirection = x < 0 ? Facing.Left : Facing.Right;
    return {
      x: x * speed,
      y: y * speed,
      knockbackDirection: x !== 0 ? horizontalDirection : y < 0 ? Facing.Up : Facing.Down,
    };
  }),
);

const requireShotOption = buildTime((): void => {
  if (!isFeatureUsed("shots")) throw createMissingOptionError("shoot", "shot");
});

/** Fires a projectile at the hero in the nearest of 8 directions, unless one is already active. */
export function shoot(self: Enemy): void {
  requireShotOption();
  if (getEnemyTables().enemyTypes[self.kind].projectileDamage !== 0) room.shooter = enemies.indexOf(self) + 1;
}

export function resetShot(): void {
  room.shooter = 0;
  projectile.damage = 0;
}

function removeProjectile(): void {
  projectile.damage = 0;
  hideProjectile();
}

function launchProjectile(self: Enemy): void {
  const x = self.x + (getExtraWidth(self) >> 1);
  const y = self.y + (getExtraHeight(self) >> 1);
  const distanceX = Math.abs(hero.x - x);
  const distanceY = Math.abs(hero.y - y);
  const column = distanceX < distanceY >> 1 ? 1 : hero.x < x ? 0 : 2;
  const row = distanceY < distanceX >> 1 ? 3 : hero.y < y ? 0 : 6;
  projectile.x = x;
  projectile.y = y;
  projectile.heading = row + column;
  projectile.damage = getEnemyTables().enemyTypes[self.kind].projectileDamage;
  playOptionalSound("shoot");
}

function moveProjectile(): void {
  const heading = HEADINGS[projectile.heading];
  const x = (projectile.x + heading.x) & 0xff;
  const y = (projectile.y + heading.y) & 0xff;
  if (isTouchingHero(x, y)) {
    strikeHero(projectile.damage, heading.knockbackDirection);
    removeProjectile();
  } else if (isOutsideRoom(x, y) || isCentreInWall(x, y)) removeProjectile();
  else {
    projectile.x = x;
    projectile.y = y;
    drawProjectile(x, y);
  }
}

export function updateShot(): void {
  const shooter = room.shooter;
  room.shooter = 0;
  if (projectile.damage !== 0) moveProjectile();
  else if (shooter !== 0 && !isRoomUnlit()) launchProjectile(getEnemyInSlot(shooter - 1));
}
