/** The definitions that `terrain NAME` statements place in rooms. */
import { MAX_HEALTH } from "../display/index.ts";
import { SIDES } from "../world/geometry.ts";
import type { Side } from "../world/index.ts";
import {
  BOOLEAN_RULE,
  createIntegerRule,
  createRule,
  makeOptional,
  STRING_RULE,
  validateOptions,
} from "./option-rules.ts";

/** Each effect applies while the centre of the hero is on the terrain. */
export interface TerrainDefinition {
  /** Contact damage to the hero. */
  readonly damage?: number;
  /** The factor on the hero's walking speed. */
  readonly speed?: 0.25 | 0.5 | 0.75 | 1;
  /** The hero keeps sliding after the joystick is released or turned. */
  readonly ice?: boolean;
  /** Carries the hero towards this side. Walking against it halves the hero's speed. */
  readonly current?: Side;
  /** The hero falls in, takes `damage`, and enters the room again. */
  readonly pit?: boolean;
  /** The name of the equipment with which the terrain has no effect. */
  readonly immuneWith?: string;
  /** Replaces the wall colour of the rows that it covers, such as "red4". */
  readonly colour?: string;
  /** Rows of `#` and `.`, one character for each cell, which are tiled over it. The default depends on its effects. */
  readonly pattern?: readonly string[];
}

const isPattern = (value: unknown): boolean =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((row) => typeof row === "string" && /^[#.]{1,32}$/.test(row) && row.length === value[0].length);

export function defineTerrain(definition: TerrainDefinition & { readonly color?: string }): TerrainDefinition {
  const { color, ...otherOptions } = Object(definition);
  const terrain: TerrainDefinition = color === undefined ? definition : { colour: color, ...otherOptions };
  return validateOptions("defineTerrain", terrain, {
    damage: makeOptional(createIntegerRule(0, MAX_HEALTH)),
    speed: makeOptional(createRule("0.25, 0.5, 0.75 or 1", (value) => [0.25, 0.5, 0.75, 1].includes(value as number))),
    ice: makeOptional(BOOLEAN_RULE),
    current: makeOptional(createRule(`one of ${SIDES.join(", ")}`, (value) => SIDES.includes(value as Side))),
    pit: makeOptional(BOOLEAN_RULE),
    immuneWith: makeOptional(STRING_RULE),
    colour: makeOptional(STRING_RULE),
    pattern: makeOptional(createRule("an array of strings of equal length, made of `#` and `.`", isPattern)),
  });
}
