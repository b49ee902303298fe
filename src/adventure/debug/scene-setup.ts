/** Sets up game state for tests and tools. These functions run only in Node, between frames. */

import { createNameResolver } from "../../assets/intern-table.ts";
import { getFields, getInitialValue } from "../../lang/index.ts";
import { decodeText, display, hideActor } from "../display/index.ts";
import { EntryCause, story } from "../features/game-scripts/state.ts";
import { state as blocks } from "../features/index.ts";
import { faceUnblockedDirection, initialiseEnemySlot, isEnemy } from "../runtime/enemies.ts";
import { getHook } from "../runtime/features.ts";
import { BIT_MASKS, CLEARED_FLAG, isFlagSet, setFlagBit } from "../runtime/flags.ts";
import { grantItem } from "../runtime/inventory.ts";
import { restoreProgress, reviveHero } from "../runtime/progress.ts";
import {
  enterRoom,
  initialiseRoomObjects,
  moveToCheckpoint,
  populateRoom,
  redrawRoomObjects,
} from "../runtime/rooms.ts";
import { type Enemy, enemies, flags, game, hero, ROOM_CELL, RoomEvent, room, Screen } from "../schema/state.ts";
import {
  getEnemyTables,
  getGraphicsData,
  getItemTables,
  getScreenTables,
  getScriptTables,
  getWorld,
} from "../schema/tables.ts";
import type { Point } from "../world/index.ts";

export function resetEngineState(): void {
  for (const block of Object.values(blocks)) {
    for (const { type, cells } of getFields(block) ?? [])
      for (const index of cells.keys()) cells[index] = getInitialValue(type);
  }
}

/** Does the work of the blank frames of a room transition. The enemies first update in the next frame. */
function loadRoom(): void {
  enterRoom();
  populateRoom();
  game.clock++;
  initialiseRoomObjects();
  // The last blank frame's overscan, which is skipped, would switch the bitmap back to the walls.
  getHook("onPlayfieldToggle")();
}

/** Skips the title screen and enters the start room. */
export function startNewGame(): void {
  resetEngineState();
  while (game.screen !== Screen.MoveToCheckpoint) restoreProgress();
  moveToCheckpoint();
  loadRoom();
}

/** Enters the room `name` through the normal transition, which spawns its enemies. It skips the rest of `onNewGame`. */
export function moveToRoom(name: string, { x, y }: Point): void {
  const rooms = getWorld().rooms.map((roomDefinition, index) => [roomDefinition.name, index] as const);
  room.index = createNameResolver("room", rooms)(name);
  hero.x = x;
  hero.y = y;
  story.entryCause = EntryCause.Walk;
  loadRoom();
}

export function removeEnemies(): void {
  for (const enemy of enemies) {
    if (enemy.kind !== 0) hideActor(enemies.indexOf(enemy));
    enemy.kind = 0;
  }
  room.enemyCount = 0;
  room.event = RoomEvent.None;
  setFlagBit(CLEARED_FLAG);
  redrawRoomObjects();
}

export function addEnemy(name: string, { x, y }: Point): Enemy {
  const enemy = [...enemies].find((candidate) => !isEnemy(candidate));
  if (!enemy) throw new RangeError(`addEnemy: cannot add "${name}"; all ${enemies.length} enemy slots are in use`);
  enemy.x = x;
  enemy.y = y;
  initialiseEnemySlot(enemy, getEnemyTables().getTypeIndex(name));
  faceUnblockedDirection(enemy);
  flags.cells[ROOM_CELL] &= ~BIT_MASKS[CLEARED_FLAG & 7];
  return enemy;
}

/**
 * Grants `item` as a pickup does, and refills health and ammunition. Terrain and darkness update at the next
 * `moveToRoom`.
 */
export function giveItem(item: string): void {
  grantItem(getItemTables().getItemIndex(item));
  reviveHero();
}

export const setFlag = (name: string): void => setFlagBit(getScriptTables().getFlagIndex(name));
export const hasFlag = (name: string): boolean => isFlagSet(getScriptTables().getFlagIndex(name));
export const hasItem = (item: string): boolean => isFlagSet(getItemTables().getOwnershipFlag(item));

/** Returns the name of the enemy or dropped item in the slot `enemy`, or "" if the slot is empty. */
export const getEnemyName = (enemy: Enemy): string => getEnemyTables().enemyTypes[enemy.kind].name;
export const getRoomName = (): string => getWorld().rooms[room.index].name;

/** Returns the lines of the open text screen, or undefined if none is open. */
export function readTextLines(): string[] | undefined {
  if (game.screen !== Screen.Text) return undefined;
  getHook("onTextUpdate")(0);
  return getGraphicsData().textScreens[getScreenTables().firstTextScreen + game.text].flatMap((band) =>
    band.kind === "text" ? decodeText(band, display.cells) : [],
  );
}
