import { type Enemy, hero } from "toady2600";

/** Returns whether the hero is less than three tiles from `self` on both axes. */
export const isClose = (self: Enemy): boolean => Math.abs(hero.x - self.x) < 24 && Math.abs(hero.y - self.y) < 24;

/** Returns whether `self` and the hero face opposite directions. */
export const isFacingOppositeHero = (self: Enemy): boolean => (self.facing ^ 1) === hero.facing;
