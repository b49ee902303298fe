/** The gameplay logic of one frame: the hero in vertical blank, and the room in overscan. */

import { KEY_BITS, showHealth } from "../display/index.ts";
import { hero, RoomEvent, room } from "../schema/state.ts";
import { getAnimationTables } from "../schema/tables.ts";
import { drawEnemies, drawHero } from "./animation.ts";
import { detectCollisions, handleEnemyDefeat, handleHeroContact, updateEnemies } from "./enemies.ts";
import { getEnemyInSlot, getEnemySlotCount } from "./enemy-slots.ts";
import { getHook } from "./features.ts";
import { moveHero, startDeathAnimation } from "./hero.ts";
import { activatePolledObject, pollNextObject, redrawRoomObjects } from "./rooms.ts";
import { handleFireButton } from "./weapon.ts";

export function drawRoom(): void {
  drawHero();
  showHealth(hero.health, hero.maxHealth);
  drawEnemies();
  getHook("onActorsDraw")();
  getAnimationTables().arrangeActors();
}

export function updateHero(pressedKeys: number): void {
  if (hero.health === 0 || pressedKeys & KEY_BITS.reset) startDeathAnimation();
  else if (!getHook("interceptHeroUpdate")(pressedKeys)) {
    moveHero();
    handleFireButton(pressedKeys);
    getHook("onHeroUpdate")(pressedKeys);
  }
}

function processPendingEvent(): void {
  const event = room.event;
  const enemy = getEnemyInSlot(event & (getEnemySlotCount() > 4 ? 7 : 3));
  room.event = RoomEvent.None;
  if (event === RoomEvent.Polled) {
    activatePolledObject();
    room.event = RoomEvent.Changed;
    return;
  }
  if (event < RoomEvent.Defeat) getHook("onDeferredWork")();
  else if (event >= RoomEvent.Contact) handleHeroContact(enemy);
  else handleEnemyDefeat(enemy);
  redrawRoomObjects();
}

/**
 * Expensive events (contact damage, defeat, pickup, gate change) are stored in `room.event` and processed in the next
 * overscan instead of the enemy update. This keeps them off the worst-case path; enemies pause for that frame.
 */
export function updateRoom(): void {
  if (getHook("filterPendingWork")(room.event) !== RoomEvent.None) {
    processPendingEvent();
    return;
  }
  if (getHook("interceptRoomUpdate")()) return;
  pollNextObject();
  updateEnemies();
  getHook("onEnemiesUpdate")();
  detectCollisions();
  getHook("onRoomUpdate")();
}
