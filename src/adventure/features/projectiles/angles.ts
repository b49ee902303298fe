/** An angle is in sixteenths of a turn, clockwise on the screen: 0 is right, 4 down, 8 left and 12 up. */
import { hero } from "../../schema/state.ts";

export const ANGLE_COUNT = 16;

/** Indexed by angle. */
export const UNIT_VECTORS = Array.from({ length: ANGLE_COUNT }, (_, angle) => {
  const radians = (2 * Math.PI * angle) / ANGLE_COUNT;
  return { x: Math.cos(radians), y: Math.sin(radians) };
});

/** For each angle, the offset from the centre of a tile to a point just outside it. */
export const TILE_EXITS = UNIT_VECTORS.map(({ x, y }) => {
  const scale = 5 / Math.max(Math.abs(x), Math.abs(y));
  return { x: Math.round(scale * x) & 0xff, y: Math.round(scale * y) & 0xff };
});

const LOG_SCALE = 24;

/** The difference of two entries is the logarithm of a slope. The entry for 0 is below the others by more than any boundary. */
const LOGARITHMS = Array.from({ length: 128 }, (_, distance) =>
  distance === 0 ? 0 : 64 + Math.round(LOG_SCALE * Math.log2(distance)),
);

/** The logarithms of the slopes halfway between the angles 2 and 3, and between 3 and 4. */
const [INNER_BOUNDARY, OUTER_BOUNDARY] = [2.5, 3.5].map((angle) =>
  Math.round(LOG_SCALE * Math.log2(Math.tan((2 * Math.PI * angle) / ANGLE_COUNT))),
);

const countSteps = (logSlope: number): number => (logSlope < INNER_BOUNDARY ? 0 : logSlope < OUTER_BOUNDARY ? 1 : 2);

/** Returns the angle that is nearest to the direction from the tile at `x`, `y` to the hero. */
export function getAngleFromPoint(x: number, y: number): number {
  const logX = LOGARITHMS[Math.abs(hero.x - x) & 127];
  const logY = LOGARITHMS[Math.abs(hero.y - y) & 127];
  let angle = logY < logX ? 2 - countSteps((logX - logY) & 0xff) : 2 + countSteps((logY - logX) & 0xff);
  if (hero.x < x) angle = 8 - angle;
  return hero.y < y ? -angle & (ANGLE_COUNT - 1) : angle;
}
