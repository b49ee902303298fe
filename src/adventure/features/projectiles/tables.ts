/** A heading is `ANGLE_COUNT` times the index of a projectile's type, plus its angle. */
import { CELL_WIDTH } from "../../display/index.ts";
import { createLimitError } from "../../schema/diagnostics.ts";
import { Facing } from "../../schema/state.ts";
import { defineTables } from "../../tables/feature.ts";
import { ANGLE_COUNT, UNIT_VECTORS } from "./angles.ts";
import { MAX_PROJECTILES, projectileTypes } from "./definition.ts";

export const MAX_TYPES = 256 / ANGLE_COUNT;

/** Returns `pixels` in 8.8 fixed point, modulo 256. */
const createVelocity = (pixels: number): number => Math.round(pixels * 256) & 0xffff;

/** A diagonal counts as horizontal. */
function getFacing(angle: number): Facing {
  if (angle > 2 && angle < 6) return Facing.Down;
  if (angle > 10 && angle < 14) return Facing.Up;
  return angle >= 6 && angle <= 10 ? Facing.Left : Facing.Right;
}

export const FACING_BY_ANGLE = Array.from({ length: ANGLE_COUNT }, (_, angle) => getFacing(angle));

export interface ProjectileTables {
  readonly slotCount: number;
  /** 2 if the slots move on alternate frames, by twice their speed; otherwise 1. */
  readonly stepFrames: number;
  readonly damages: readonly number[];
  /** Whether some type reaches its `maxCount` while a slot is free, so that each type must be counted. */
  readonly countsTypes: boolean;
  /** Indexed by heading. */
  readonly velocities: readonly { readonly x: number; readonly y: number }[];
}

export const getProjectileTables = defineTables("projectiles", (): ProjectileTables => {
  const types = projectileTypes.resources;
  if (types.length > MAX_TYPES) throw createLimitError("different projectiles", types.length, MAX_TYPES);
  const slotCount = Math.min(
    types.reduce((sum, { maxCount }) => sum + maxCount, 0),
    MAX_PROJECTILES,
  );
  // A step that is longer than a cell could cross a wall.
  const stepFrames = slotCount > 2 && types.every(({ speed }) => 2 * speed <= CELL_WIDTH) ? 2 : 1;
  return {
    slotCount,
    stepFrames,
    damages: types.map(({ damage }) => damage),
    countsTypes: types.some(({ maxCount }) => maxCount < slotCount),
    velocities: types.flatMap(({ speed }) =>
      UNIT_VECTORS.map(({ x, y }) => ({
        x: createVelocity(stepFrames * speed * x),
        y: createVelocity(stepFrames * speed * y),
      })),
    ),
  };
});
