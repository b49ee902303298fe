/** The adventure engine's exports of `"toady2600"`, documented in docs/engine.md. */

export { playSound, playTune } from "../../sound/player.ts";
export {
  defineEnemy,
  defineGame,
  defineItem,
  type EnemyDefinition,
  type GameDefinition,
  type HeroOptions,
  type ItemDefinition,
} from "../schema/definitions.ts";
export type { Enemy } from "../schema/script-access.ts";
export { Facing } from "../schema/state.ts";
export { aim, fly, flyTowards } from "./aim.ts";
export { wait } from "./enemy-api.ts";
export { hurtHero, pushHero } from "./hero.ts";
export { has, heal, raiseMaxHealth, restock } from "./inventory.ts";
export { bombs, boots, bow, lantern, sword } from "./items/equipment.ts";
export { ammo, attackUpgrade, defenceUpgrade, heart, heartUpgrade, key } from "./items/pickups.ts";
export { random } from "./random.ts";
export { hasFlag, heroAt, isCleared, isSwitched, say, setFlag, throwSwitch } from "./script-api.ts";
export * from "./script-view.ts";
export { arm, disarm, flyToHero, showBlade, showProp, swingSword } from "./weapon.ts";
