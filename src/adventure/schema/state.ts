/** The engine's declared state, except that of the sound player and the SaveKey driver. */
import { makeResizable } from "../../lang/index.ts";
import { array, flag, int, pool, ram, script, u8 } from "../../lang/public.ts";
import type { IntegerType } from "../../lang/types.ts";
import { MAX_HEALTH, MAX_HERO_Y, MAX_SPRITE_X } from "../display/index.ts";
import { LIMITS } from "../world/index.ts";

export const MAX_X = MAX_SPRITE_X;
export const MAX_Y = MAX_HERO_Y;
export const MAX_ENEMY_HEALTH = 99;
export const MAX_EXPERIENCE = 99;
export const MAX_LEVEL = 32;
export const MAX_AMMO = 99;
/** The maximum attack, defence and displayed key count: each has one digit on the pause screen. */
export const MAX_STAT = 9;
export const MAX_AMMO_ITEMS = 3;

/** In the order of the joystick's bits. `facing ^ 1` is the opposite direction. */
export const Facing = {
  Right: 0,
  Left: 1,
  Down: 2,
  Up: 3,
} as const;
export type Facing = number;

export const Screen = {
  // Blank screens: their logic runs in place of the kernel.
  Boot: 0,
  Searching: 1,
  Loading: 2,
  Restore: 3,
  MoveToCheckpoint: 4,
  Leave: 5,
  Enter: 6,
  SpawnEnemies: 7,
  Redraw: 8,
  InitialiseObjects: 9,
  // Screens that run a kernel.
  Title: 10,
  Password: 11,
  Text: 12,
  Pausing: 13,
  Paused: 14,
  Dying: 15,
  Play: 16,
} as const;
export type Screen = (typeof Screen)[keyof typeof Screen];

/**
 * In a game with a SaveKey driver, the title appears this many frames after `bootGame`.
 * The search continues behind it, because its frame determines the random seed and must not depend on the device.
 */
export const SEARCH_FRAMES = 3;

/** The values of `room.event`. `Defeat` and `Contact` have the enemy's slot index added. */
export const RoomEvent = {
  None: 0,
  /** The room object or gate at `room.pollIndex` must be activated. */
  Polled: 1,
  /** The room objects may need a redraw. Every other event also redraws them. */
  Changed: 2,
  Defeat: 8,
  Contact: 16,
} as const;
export type RoomEvent = (typeof RoomEvent)[keyof typeof RoomEvent];

export const ActionState = {
  Idle: 0,
  Active: 1,
  ActiveWithSprite: 2,
} as const;
export type ActionState = (typeof ActionState)[keyof typeof ActionState];

/** The default of `maxEnemies`, and the number of enemies that one frame has time to update. */
export const DEFAULT_MAX_ENEMIES = 4;

const createIndexType = (): IntegerType => int(0, 0xffff);

/** Integer types that `bindGameTables` narrows to the lengths of the game's tables, so lookups need no range check. */
export const INDEX_TYPES = {
  room: createIndexType(),
  area: createIndexType(),
  checkpoint: createIndexType(),
  text: createIndexType(),
  kind: createIndexType(),
  animation: createIndexType(),
  item: createIndexType(),
  event: createIndexType(),
  terrainIndex: createIndexType(),
};

const x = int(0, MAX_X);
const y = int(0, MAX_Y);
const facing = int(0, 3);

export const game = ram({
  screen: int(0, Screen.Play),
  /** Frames since the hero entered the room, modulo 256. */
  clock: u8,
  seed: u8,
  /** The value of `input.keys` in the previous frame. */
  previousKeys: u8,
  /**
   * During play, the frames for which fire has been held; in a menu, the cursor index; otherwise, a frame countdown.
   */
  screenCounter: u8,
  text: INDEX_TYPES.text,
  /** The index of the checkpoint at which the hero respawns. */
  checkpoint: INDEX_TYPES.checkpoint,
  won: flag,
});

export const hero = ram({
  x,
  y,
  facing,
  health: int(0, MAX_HEALTH),
  maxHealth: int(0, MAX_HEALTH),
  /** `attack` is added to the damage that the hero deals; `defence` is subtracted from the damage received. */
  attack: int(0, MAX_STAT),
  defence: int(0, MAX_STAT),
  level: int(1, MAX_LEVEL),
  experience: int(0, MAX_EXPERIENCE),
  keys: int(0, LIMITS.flags),
  /** Remaining frames of invulnerability. The first few apply knockback in `knockbackDirection`. */
  invulnerableFrames: u8,
  knockbackDirection: facing,
  /** The index of the selected equipment, or 0. */
  item: INDEX_TYPES.item,
  ammo: array(MAX_AMMO_ITEMS, int(0, MAX_AMMO)),
  /** The running sword swing or item `use` script. */
  action: script,
  actionState: int(0, ActionState.ActiveWithSprite),
  /** While true, the joystick does not move the hero. Cleared when `action` ends. */
  rooted: flag,
  /** While true, projectiles and enemies that come from the front deal no damage. Cleared when `action` ends. */
  shielded: flag,
  /** While true, terrain has no effect on the hero. Cleared when `action` ends. */
  airborne: flag,
});

/** `kind` indexes the enemy types; 0 is an empty slot. A drop reuses the defeated enemy's slot, with its own type. `bindGameTables` sets the length to `maxEnemies`. */
export const enemies = pool(
  DEFAULT_MAX_ENEMIES,
  makeResizable(
    {
      kind: INDEX_TYPES.kind,
      x,
      y,
      facing,
      health: int(0, MAX_ENEMY_HEALTH),
      /** Remaining frames of hit stun, during which the enemy flashes and cannot be hit. */
      stun: u8,
      /** While true, weapon hits deal no damage. */
      invulnerable: flag,
      animation: INDEX_TYPES.animation,
      behaviourScript: script,
    },
    LIMITS.enemiesInRoom,
  ),
);

export type Enemy = (typeof enemies)[number];

/**
 * The sword, an arrow or a blast. Unless `power` is 0, it damages enemies within `hitRadius` of the tile at `x`, `y`.
 */
export const weapon = ram({ x, y, facing, hitRadius: int(0, 31), power: int(0, 31), item: INDEX_TYPES.item });

/** The single projectile that all enemies share. It is active while `damage` is not 0. */
export const projectile = ram({ x: u8, y: u8, heading: int(0, 8), damage: int(0, MAX_HEALTH) });

export const room = ram({
  index: INDEX_TYPES.room,
  area: INDEX_TYPES.area,
  /** The number of undefeated enemies. */
  enemyCount: u8,
  event: INDEX_TYPES.event,
  /** The slot index plus 1 of the enemy that called `shoot`, or 0. */
  shooter: int(0, LIMITS.enemiesInRoom),
  /** The round-robin index of the room object or gate that was polled last. */
  pollIndex: int(0, 15),
  /** Bit masks: the gates that are drawn, and the room objects that the hero still overlaps after activating them. */
  closedGates: u8,
  touchedObjects: u8,
  /** The index of the room's terrain bounds if the hero can cross that terrain, otherwise 0. */
  terrainIndex: INDEX_TYPES.terrainIndex,
  script,
});

export const ROOM_CELL = 0;
export const EQUIPMENT_CELL = 1;
export const FIRST_SAVED_CELL = 2;
/** The size of the longest password. */
const MAX_SAVED_CELLS = 37;

/**
 * Boolean game state: one cell of per-room flags, one cell of owned equipment, then the saved flags. `bindGameTables`
 * shortens the array to the cells that the game uses.
 */
export const flags = ram({ cells: makeResizable(array(FIRST_SAVED_CELL + MAX_SAVED_CELLS, u8)) });
