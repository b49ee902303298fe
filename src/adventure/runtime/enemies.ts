/** The enemy life cycle: spawning, script updates, hits, defeat and drops. */

import { playOptionalSound } from "../../sound/player.ts";
import { hideActor } from "../display/index.ts";
import { DEFAULT_MAX_ENEMIES, type Enemy, enemies, game, hero, RoomEvent, room, weapon } from "../schema/state.ts";
import type { RosterPage } from "../schema/table-types/rooms.ts";
import { getEnemyTables, getRoomTables } from "../schema/tables.ts";
import { updateEnemyFrame } from "./animation.ts";
import { towardsHero } from "./enemy-api.ts";
import { countSlotsPerFrame, getEnemySlotCount } from "./enemy-slots.ts";
import { getHook } from "./features.ts";
import { CLEARED_FLAG, setFlagBit } from "./flags.ts";
import { hurtHero, isShieldedFrom } from "./hero.ts";
import { getExtraHeight, getExtraWidth, move, step } from "./movement.ts";
import { random } from "./random.ts";
import { getIndexInPage } from "./room-pages.ts";
import { SPAWN_POINTS_PER_AREA } from "./spawn.ts";
import { loadTypeFrameBase } from "./sprite-banks.ts";

const STUN_FRAMES = 18;
const KNOCKBACK_FRAMES = 4;
const KNOCKBACK_SPEED = 3;

/** Smaller than a tile, so a slight overlap causes no damage. */
export const CONTACT_RADIUS = 5;

export const isEnemy = (self: Enemy): boolean => self.kind >= getEnemyTables().firstEnemyType;

/** Initialises `self` as the enemy or drop type `typeIndex`, and keeps its position. */
export function initialiseEnemySlot(self: Enemy, typeIndex: number): void {
  self.kind = typeIndex;
  self.health = getEnemyTables().enemyTypes[typeIndex].health;
  self.animation = getEnemyTables().enemyTypes[typeIndex].animation;
  loadTypeFrameBase(self);
  self.stun = 0;
  self.invulnerable = false;
  self.behaviourScript = getEnemyTables().enemyTypes[typeIndex].behave(self);
  if (typeIndex >= getEnemyTables().firstEnemyType) room.enemyCount++;
  if (typeIndex === 0) hideActor(enemies.indexOf(self));
  else updateEnemyFrame(self);
}

/** Sets `self.facing` to an unblocked direction, so that the first step of `wander` succeeds. */
export function faceUnblockedDirection(self: Enemy): void {
  const x = self.x;
  const y = self.y;
  self.facing = random() & 3;
  for (let attempt = 0; attempt < 3 && !step(self, 1); attempt++) self.facing = (self.facing + 1) & 3;
  self.x = x;
  self.y = y;
}

export const spawnRoomEnemies = (): void => getRoomTables().rosters.visitPage(spawnRoster, 0);

function spawnRoster(page: RosterPage): void {
  const { slotRanges, enemyTypes } = page;
  const roster = page.rosterIndexes[getIndexInPage(page)];
  let enemyCount = 0;
  if (!getHook("isRosterDefeated")(page, roster)) {
    for (let slot = 0; slot < getEnemySlotCount(); slot++)
      if (roster < slotRanges[slot].rosterCount) enemyCount = slot + 1;
  }
  getRoomTables().positionEnemies(
    room.area * SPAWN_POINTS_PER_AREA,
    getRoomTables().rooms[room.index].spawnMask,
    random(),
    enemyCount,
  );
  room.enemyCount = 0;
  for (let slot = 0; slot < getEnemySlotCount(); slot++) {
    initialiseEnemySlot(
      enemies[slot],
      slot < enemyCount ? enemyTypes[Math.min(slotRanges[slot].first + roster, enemyTypes.length - 1)] : 0,
    );
    faceUnblockedDirection(enemies[slot]);
  }
  // The random sequence does not depend on the slot count.
  for (let slot = getEnemySlotCount(); slot < DEFAULT_MAX_ENEMIES; slot++) random();
  if (enemyCount === 0) setFlagBit(CLEARED_FLAG);
}

/**
 * Decrements `self.stun` and applies knockback for the first `KNOCKBACK_FRAMES` frames. Returns true if the enemy's
 * script should run this frame, which is the case only for a boss with health above 0. The script later resumes where
 * it was suspended.
 */
function updateHitStun(self: Enemy): boolean {
  self.stun--;
  if (getHook("isStunImmune")(self)) return self.health !== 0;
  if (self.stun >= STUN_FRAMES - KNOCKBACK_FRAMES) move(self, weapon.facing, KNOCKBACK_SPEED);
  return false;
}

function applyWeaponHit(self: Enemy): void {
  if (self.health === 0 || getHook("interceptWeaponHit")(self)) return;
  self.health = Math.max(self.health - weapon.power - hero.attack, 0);
  self.stun = STUN_FRAMES;
  playOptionalSound("hit");
}

export function findHitEnemy(): Enemy | undefined {
  for (let slot = 0; slot < getEnemySlotCount(); slot++) if (enemies[slot].stun === STUN_FRAMES) return enemies[slot];
  return undefined;
}

export function updateEnemies(): void {
  for (let index = 0; index < countSlotsPerFrame(); index++) {
    const slot = getHook("filterUpdatedSlot")(index);
    const self = enemies[slot];
    if (self.kind === 0) continue;
    if (self.stun !== 0) {
      if (!updateHitStun(self)) continue;
    } else if (self.health === 0) {
      if (room.event === RoomEvent.None) room.event = RoomEvent.Defeat + slot;
      continue;
    }
    self.behaviourScript.next();
  }
}

export function detectWeaponHit(): void {
  const x = weapon.x + weapon.hitRadius;
  const y = weapon.y + weapon.hitRadius;
  const span = 2 * weapon.hitRadius;
  for (let slot = 0; slot < getEnemySlotCount(); slot++) {
    const self = enemies[slot];
    if (!isEnemy(self) || self.stun !== 0) continue;
    if (((x - self.x) & 0xff) > span + getExtraWidth(self) || ((y - self.y) & 0xff) > span + getExtraHeight(self))
      continue;
    if (!self.invulnerable) {
      applyWeaponHit(self);
      return;
    }
    playOptionalSound("clink");
  }
}

/** An enemy in hit stun deals no contact damage, unless it is a boss. */
function detectHeroContact(): void {
  const x = hero.x + CONTACT_RADIUS;
  const y = hero.y + CONTACT_RADIUS;
  // An armed weapon leaves only the even frames, so the phase is the clock's second bit.
  const phase = game.clock << 1;
  for (let index = 0; index < countSlotsPerFrame(); index++) {
    const self = enemies[getHook("filterPolledSlot")(index, phase)];
    const enemyType = getEnemyTables().enemyTypes[self.kind];
    if (((x - self.x) & 0xff) >= enemyType.spanX || ((y - self.y) & 0xff) >= enemyType.spanY) continue;
    if (
      !isEnemy(self) ||
      (hero.invulnerableFrames === 0 &&
        (self.stun === 0 || getHook("isStunImmune")(self)) &&
        self.health !== 0 &&
        enemyType.damage !== 0)
    ) {
      room.event = RoomEvent.Contact + enemies.indexOf(self);
      return;
    }
  }
}

/** While the weapon is active, weapon and hero collisions are tested on alternate frames. */
export function detectCollisions(): void {
  if (weapon.power !== 0 && game.clock & 1) detectWeaponHit();
  else detectHeroContact();
}

export function handleHeroContact(self: Enemy): void {
  if (getHook("interceptEnemyContact")(self)) return;
  if (hero.shielded && !getHook("isStunImmune")(self) && isShieldedFrom(towardsHero(self))) {
    weapon.facing = hero.facing;
    self.stun = STUN_FRAMES - 1;
    playOptionalSound("clink");
  } else hurtHero(getEnemyTables().enemyTypes[self.kind].damage, towardsHero(self));
}

export function handleEnemyDefeat(self: Enemy): void {
  playOptionalSound("defeat");
  room.enemyCount--;
  if (getHook("interceptEnemyDefeat")(self)) return;
  getHook("onEnemyDefeat")(self);
  initialiseEnemySlot(self, getHook("filterDropType")(0));
  if (room.enemyCount !== 0) return;
  setFlagBit(CLEARED_FLAG);
  getHook("onRoomClear")();
}
