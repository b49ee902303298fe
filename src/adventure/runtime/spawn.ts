/**
 * Enemy placement. The build computes which of an area's 8 spawn points are safe in each room, so no retry is needed.
 */

import { enemies } from "../schema/state.ts";
import type { Spawner } from "../schema/table-types/rooms.ts";
import type { Point } from "../world/index.ts";

export const SPAWN_POINTS_PER_AREA = 8;

/** The index of the lowest set bit of a non-zero byte, by its low seven bits. */
const LOWEST_SET_BIT = Array.from({ length: 128 }, (_, bits) => (bits === 0 ? 7 : Math.log2(bits & -bits)));

/**
 * Returns a function that positions the first `enemyCount` enemy slots. `points` has 8 entries per area, and the area's
 * entries start at `firstPoint`. `safeMask` has a bit set for each safe point, and at least `enemyCount` bits set.
 *
 * The first enemy gets the first safe point at or after `startPoint`, and each later enemy the next safe point, modulo
 * 8.
 */
export function createSpawner(points: readonly Point[]): Spawner {
  const laterPointMasks = points.map((_, point) => (0xfe << (point % SPAWN_POINTS_PER_AREA)) & 0xff);
  return (firstPoint, safeMask, startPoint, enemyCount): void => {
    if (enemyCount === 0) return;
    let point = firstPoint | ((startPoint - 1) & (SPAWN_POINTS_PER_AREA - 1));
    let slot = 0;
    do {
      point = firstPoint | LOWEST_SET_BIT[(safeMask & laterPointMasks[point] || safeMask) & 127];
      enemies[slot].x = points[point].x;
      enemies[slot].y = points[point].y;
    } while (++slot < enemyCount);
  };
}
