/** `defineProjectile`. A game lists its projectiles nowhere: the calls of `fireProjectile` request them. */
import { CELL_WIDTH, MAX_HEALTH } from "../../display/index.ts";
import { createIntegerRule, createNumberRule, makeOptional, validateOptions } from "../../schema/option-rules.ts";
import { createResourceList } from "../../schema/script-resources.ts";

/** They share one TIA object, so each is drawn in at least every fourth frame. */
export const MAX_PROJECTILES = 4;

export interface ProjectileDefinition {
  /** In pixels per frame, from 0.25 to 4. */
  readonly speed: number;
  readonly damage: number;
  /** The most that can be in flight at once, from 1 to 4. The default is 4. */
  readonly maxCount?: number;
}

export const defineProjectile = (projectile: ProjectileDefinition): ProjectileDefinition =>
  validateOptions("defineProjectile", projectile, {
    // A faster one could cross a wall that is one cell wide.
    speed: createNumberRule(0.25, CELL_WIDTH),
    damage: createIntegerRule(1, MAX_HEALTH),
    maxCount: makeOptional(createIntegerRule(1, MAX_PROJECTILES)),
  });

export const projectileTypes = createResourceList<Required<ProjectileDefinition>>("projectiles");
