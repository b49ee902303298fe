/** The part of the engine's compiled half that effect derivation needs: the game's scripts, and the API that they call. */

import type { CallModel } from "../../compiler/effects/model.ts";
import { buildTime } from "../../lang/public.ts";
import { aim } from "../runtime/aim.ts";
import { isFlagSet } from "../runtime/flags.ts";
import { hurtHero, pushHero } from "../runtime/hero.ts";
import { move, step } from "../runtime/movement.ts";
import { random } from "../runtime/random.ts";
import { isHeroNear } from "../runtime/room-objects.ts";
import { setFlagAndRedraw } from "../runtime/script-api.ts";
import { arm, flyForward, flyToHero, flyToPoint } from "../runtime/weapon.ts";
import { enemies, hero, room } from "../schema/state.ts";
import { getEnemyTables, getHeroTables, getItemTables, getScriptTables, getUsedFeatures } from "../schema/tables.ts";
import { listActionScripts } from "../tables/items.ts";

export { arenas } from "../features/enemy-recall/index.ts";
export { storyApi } from "./story-roots.ts";

/** The functions that effect derivation replaces by a model. */
export const scriptApi = {
  ...{ step, move, aim, arm, fly: flyForward, flyToPoint, flyToHero, hurtHero, pushHero },
  ...{ isFlagSet, setFlagAndRedraw, isHeroNear, random },
};

export const listFeatureCallModels = (): [object, CallModel][] =>
  getUsedFeatures().features.flatMap(({ proof }) => [...(proof?.callModels ?? [])]);

const listScripts = buildTime(() => ({
  behaviours: [...new Set(getEnemyTables().enemyTypes.map(({ behave }) => behave))],
  pickups: getItemTables().items.map(({ take }) => take),
  uses: listActionScripts(getItemTables(), getHeroTables()),
  roomScripts: getScriptTables().scripts,
}));

/** Is lowered but never linked. Calls each of the game's scripts as the engine does, on a slot that is not constant. */
function startEveryScript(): void {
  const { behaviours, pickups, uses, roomScripts } = listScripts();
  const self = enemies[Math.min(hero.x, enemies.length - 1)];
  for (const behave of behaviours) self.behaviourScript = behave(self);
  for (const take of pickups) take();
  for (const use of uses) hero.action = use();
  for (const roomScript of roomScripts) room.script = roomScript();
}

/** Returns the entries that start the game's scripts, by name. */
export const listScriptStarters = (): Record<string, () => void> => ({
  startEveryScript,
  ...Object.fromEntries(
    getUsedFeatures().features.flatMap(({ proof }, index) =>
      proof?.startScripts ? [[`startFeatureScripts${index}`, proof.startScripts]] : [],
    ),
  ),
});
