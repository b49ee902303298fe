/** The definitions that `object` statements place in rooms. */
import type { Script } from "../../lang/public.ts";
import { MAX_HEALTH } from "../display/index.ts";
import type { ObjectTraits } from "../world/index.ts";
import {
  BOOLEAN_RULE,
  createIntegerRule,
  createRule,
  GENERATOR_RULE,
  makeOptional,
  type OptionRule,
  STRING_RULE,
  validateOptions,
} from "./option-rules.ts";
import type { Mover } from "./script-access.ts";

export interface ObjectDefinition {
  /** A sprite name in sprites/. Its pose `active`, if it has one, is shown once the object is active. */
  readonly sprite: string;
  /** The hero, enemies and projectiles collide with it as with a wall. */
  readonly solid?: boolean;
  /** A solid block that the hero can push. It returns to its position whenever the hero enters the room. */
  readonly pushable?: boolean;
  /** A pressure plate, which is activated when a pushable object is pushed onto it. */
  readonly activatedByBlock?: boolean;
  /** It is absent while it is active. */
  readonly vanishes?: boolean;
  /** Contact damage to the hero. */
  readonly damage?: number;
  /** Starts when the hero touches it. */
  onTouch?(): Script;
  /** Starts when the hero's weapon hits it. */
  onHit?(): Script;
  /** Starts when the hero enters the room, and is resumed once per frame while the object is present. */
  behave?(self: Mover): Script;
}

type OptionName = keyof ObjectDefinition;

export function defineObject(object: ObjectDefinition): ObjectDefinition {
  const excludeWith = (rule: OptionRule, ...conflicts: OptionName[]): OptionRule => {
    const conflict = conflicts.find((option) => object?.[option]);
    return makeOptional(conflict ? createRule(`undefined, because \`${conflict}\` is set`, (value) => !value) : rule);
  };
  const puzzleOptions: OptionName[] = ["pushable", "activatedByBlock"];
  return validateOptions("defineObject", object, {
    sprite: STRING_RULE,
    solid: excludeWith(BOOLEAN_RULE, "behave", "activatedByBlock"),
    pushable: excludeWith(BOOLEAN_RULE, "activatedByBlock"),
    activatedByBlock: makeOptional(BOOLEAN_RULE),
    vanishes: excludeWith(BOOLEAN_RULE, ...puzzleOptions),
    damage: excludeWith(createIntegerRule(0, MAX_HEALTH), ...puzzleOptions),
    onTouch: excludeWith(GENERATOR_RULE, ...puzzleOptions),
    onHit: excludeWith(GENERATOR_RULE, ...puzzleOptions),
    behave: excludeWith(GENERATOR_RULE, ...puzzleOptions),
  });
}

export const getObjectTraits = (
  objects: Readonly<Record<string, ObjectDefinition>> = {},
): Record<string, ObjectTraits> =>
  Object.fromEntries(
    Object.entries(objects).map(([name, { solid, pushable, activatedByBlock, vanishes, damage, behave }]) => [
      name,
      { solid, pushable, activatedByBlock, vanishes, damage, isAutonomous: !!behave },
    ]),
  );
