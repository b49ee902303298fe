/** The list of features, and the declared state of the whole engine. */

import { coreState } from "../runtime/state-blocks.ts";
import type { Feature } from "../tables/feature.ts";
import { alternateUpdates } from "./alternate-updates/index.ts";
import { ammunition } from "./ammo/index.ts";
import { bosses } from "./bosses/index.ts";
import { collectableSword } from "./collectable-sword/index.ts";
import { counters } from "./counters/index.ts";
import { crackedWalls } from "./cracked-walls/index.ts";
import { customObjects } from "./custom-objects/index.ts";
import { cutscenes } from "./cutscenes/index.ts";
import { darkRooms } from "./dark-rooms/index.ts";
import { dialogue } from "./dialogue/index.ts";
import { doors } from "./doors/index.ts";
import { drops } from "./drops/index.ts";
import { enemyRecall } from "./enemy-recall/index.ts";
import { equipment } from "./equipment/index.ts";
import { exploredMap } from "./explored-map/index.ts";
import { fades } from "./fades/index.ts";
import { gameScripts } from "./game-scripts/index.ts";
import { goal } from "./goal/index.ts";
import { heroSpeed } from "./hero-speed/index.ts";
import { heroStats } from "./hero-stats/index.ts";
import { hud } from "./hud/index.ts";
import { scriptInput } from "./input/index.ts";
import { itemObjects } from "./item-objects/index.ts";
import { largeEnemies } from "./large-enemies/index.ts";
import { levels } from "./levels/index.ts";
import { locks } from "./locks/index.ts";
import { pause } from "./pause/index.ts";
import { multipleProjectiles } from "./projectiles/index.ts";
import { requiredItems } from "./required-items/index.ts";
import { roomRestart } from "./room-restart/index.ts";
import { roomScripts } from "./room-scripts/index.ts";
import { rosterFlags } from "./roster-flags/index.ts";
import { saveKey } from "./save-key/index.ts";
import { saves } from "./saves/index.ts";
import { scriptSpawning } from "./script-spawns/index.ts";
import { secondaryAction } from "./secondary-action/index.ts";
import { shots } from "./shots/index.ts";
import { signs } from "./signs/index.ts";
import { stairs } from "./stairs/index.ts";
import { successors } from "./successors/index.ts";
import { summons } from "./summons/index.ts";
import { switches } from "./switches/index.ts";
import { terrain } from "./terrain/index.ts";
import { terrainGates } from "./terrain-gates/index.ts";
import { textNumbers } from "./text-numbers/index.ts";
import { textQueueFeature } from "./text-queue/index.ts";
import { textures } from "./textures/index.ts";
import { warps } from "./warps/index.ts";
import { weaponProps } from "./weapon-props/index.ts";

/** The handlers of a hook run in this order, which is therefore part of a game's frame-exact behaviour. */
const FEATURE_LIST = [
  saves,
  saveKey,
  pause,
  exploredMap,
  hud,
  levels,
  equipment,
  ammunition,
  bosses,
  drops,
  successors,
  summons,
  rosterFlags,
  largeEnemies,
  alternateUpdates,
  shots,
  multipleProjectiles,
  secondaryAction,
  scriptInput,
  collectableSword,
  requiredItems,
  weaponProps,
  heroSpeed,
  heroStats,
  doors,
  locks,
  crackedWalls,
  itemObjects,
  switches,
  signs,
  stairs,
  goal,
  darkRooms,
  enemyRecall,
  roomScripts,
  counters,
  dialogue,
  textQueueFeature,
  cutscenes,
  fades,
  warps,
  scriptSpawning,
  gameScripts,
  textNumbers,
  roomRestart,
  customObjects,
  terrain,
  terrainGates,
  textures,
] as const;

export const FEATURES: readonly Feature[] = FEATURE_LIST;

/** The intersection of the `state` types of the union `Features`, inferred from a parameter position. */
type FeatureState<Features> = (
  Features extends { readonly state: infer State }
    ? (state: State) => void
    : never
) extends (state: infer Intersection) => void
  ? Intersection
  : never;

/** Every block of the engine's declared state, by name, in the order of RAM allocation. */
export const state: typeof coreState & FeatureState<(typeof FEATURE_LIST)[number]> = Object.assign(
  { ...coreState },
  ...FEATURES.map((feature) => feature.state),
);
