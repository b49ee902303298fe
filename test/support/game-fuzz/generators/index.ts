import type { FeatureGenerator } from "../game-draft.ts";
import { crackedWalls } from "./cracked-walls.ts";
import { crowds } from "./crowds.ts";
import { enemies } from "./enemies.ts";
import { enemyMovement } from "./enemy-movement.ts";
import { equipment } from "./equipment.ts";
import { heroOptions } from "./hero-options.ts";
import { itemFlags } from "./item-flags.ts";
import { locks } from "./locks.ts";
import { messages } from "./messages.ts";
import { objects } from "./objects.ts";
import { ownState } from "./own-state.ts";
import { projectiles } from "./projectiles.ts";
import { roomScripts } from "./room-scripts.ts";
import { saves } from "./saves.ts";
import { screens } from "./screens.ts";
import { spriteBanks } from "./sprite-banks.ts";
import { gameScripts, shops } from "./story.ts";
import { supplies } from "./supplies.ts";
import { switches } from "./switches.ts";
import { terrain } from "./terrain.ts";
import { weapons } from "./weapons.ts";
import { world } from "./world.ts";

/** In the order in which they run. One that adds script fragments must precede `enemies` and `roomScripts`. */
export const GENERATORS: readonly FeatureGenerator[] = [
  world,
  ownState,
  messages,
  enemyMovement,
  projectiles,
  weapons,
  heroOptions,
  equipment,
  itemFlags,
  crackedWalls,
  locks,
  shops,
  gameScripts,
  objects,
  terrain,
  switches,
  enemies,
  crowds,
  roomScripts,
  supplies,
  screens,
  saves,
  spriteBanks,
];
