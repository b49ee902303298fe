/** The fields of the engine's state that a game's scripts may access. Both the public types and the build read this. */
import type { Enemy as EnemySlot, hero, weapon } from "./state.ts";

export const ENEMY_ACCESS = {
  writable: ["x", "y", "facing", "health", "invulnerable"],
  readOnly: ["stun"],
} as const;

export const HERO_ACCESS = {
  writable: [
    "facing",
    "health",
    "maxHealth",
    "attack",
    "defence",
    "invulnerableFrames",
    "rooted",
    "shielded",
    "airborne",
  ],
  readOnly: ["x", "y", "level", "experience", "keys", "ammo"],
} as const;

export const WEAPON_ACCESS = { writable: ["facing"], readOnly: ["x", "y"] } as const;
export const MOVER_ACCESS = { writable: ["facing"], readOnly: ["x", "y"] } as const;

interface FieldAccess<State> {
  readonly writable: readonly (keyof State)[];
  readonly readOnly: readonly (keyof State)[];
}

type ScriptView<State, Access extends FieldAccess<State>> = Pick<State, Access["writable"][number]> &
  Readonly<Pick<State, Access["readOnly"][number]>>;

export type Enemy = ScriptView<EnemySlot, typeof ENEMY_ACCESS>;
export type Hero = ScriptView<typeof hero, typeof HERO_ACCESS>;
export type Weapon = ScriptView<typeof weapon, typeof WEAPON_ACCESS>;
/** An enemy, or an object with a `behave` script. */
export type Mover = ScriptView<EnemySlot, typeof MOVER_ACCESS>;
