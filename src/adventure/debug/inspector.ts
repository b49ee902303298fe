/** Reads and modifies the state of a running cartridge through its RAM. */

import { type Machine, readCell, type Slot, writeCell } from "../../emulator/machine.ts";
import { encodeWallBitmap } from "../display/geometry.ts";
import type { Point } from "../world/index.ts";
import type { DebugMap } from "./debug-map.ts";

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export interface EnemyInfo extends Box {
  readonly name: string;
  readonly health: number;
  readonly facing: number;
  readonly stun: number;
  /** The location at which the enemy's script is suspended, if it is running. */
  readonly resumePoint?: string;
}

export interface Scene {
  readonly room: string;
  readonly hero: Box & { readonly health: number; readonly facing: number };
  readonly enemies: readonly EnemyInfo[];
  /** The current hitbox of the sword, an arrow or an explosion. */
  readonly weapon?: Box;
  readonly projectiles: readonly Box[];
}

export interface StartState extends Point {
  readonly room: string;
  /** The equipment to grant in addition to the starting equipment. */
  readonly items: readonly string[];
  readonly keys: number;
}

const TILE_SIZE = 8;
/** Sufficient for the start-up, SaveKey detection and any room transition. */
const TIMEOUT_FRAMES = 300;

/** A tile is hit if its corner is within `hitRadius` of `x`, `y`, that is, if it overlaps the returned box. */
function createHitbox({ x, y }: Point, hitRadius: number): Box {
  const size = 2 * hitRadius + 2 - TILE_SIZE;
  return { x: x + (TILE_SIZE - size) / 2, y: y + (TILE_SIZE - size) / 2, width: size, height: size };
}

export class Inspector {
  private readonly machine: Machine;
  private readonly map: DebugMap;

  constructor(machine: Machine, map: DebugMap) {
    this.machine = machine;
    this.map = map;
  }

  /** Undefined unless the gameplay screen is active. */
  get scene(): Scene | undefined {
    const {
      game,
      hero,
      room,
      enemies,
      weapon,
      projectile,
      projectiles,
      projectileSlots,
      projectileHitRadius,
      screens,
      rooms,
      enemyTypes,
      resumePoints,
    } = this.map;
    if (this.machine.frames === 0 || this.readSlot(game.screen) !== screens.play) return undefined;
    const readPosition = ({ x, y }: { x?: Slot; y?: Slot }, index = 0): Point => ({
      x: this.readSlot(x, index),
      y: this.readSlot(y, index),
    });
    const readActor = (slots: typeof hero, slotIndex = 0): Point & { health: number; facing: number } => ({
      x: this.readSlot(slots.x, slotIndex),
      y: this.readSlot(slots.y, slotIndex),
      health: this.readSlot(slots.health, slotIndex),
      facing: this.readSlot(slots.facing, slotIndex),
    });
    const occupiedSlots = Array.from({ length: enemies.kind?.length ?? 0 }, (_, slotIndex) => slotIndex).filter(
      (slotIndex) => this.readSlot(enemies.kind, slotIndex),
    );
    return {
      room: rooms[this.readSlot(room.index)],
      hero: { ...readActor(hero), width: TILE_SIZE, height: TILE_SIZE },
      enemies: occupiedSlots.map((slotIndex) => ({
        ...enemyTypes[this.readSlot(enemies.kind, slotIndex)],
        ...readActor(enemies, slotIndex),
        stun: this.readSlot(enemies.stun, slotIndex),
        resumePoint: resumePoints[this.readSlot(enemies.behaviourScript, slotIndex)],
      })),
      weapon:
        this.readSlot(weapon.power) > 0
          ? createHitbox(readPosition(weapon), this.readSlot(weapon.hitRadius))
          : undefined,
      projectiles: [
        ...(this.readSlot(projectile.damage) > 0 ? [readPosition(projectile)] : []),
        ...Array.from({ length: projectiles.x?.length ?? 0 }).flatMap((_, slot) =>
          this.readSlot(projectileSlots.mask) & (1 << slot) ? readPosition(projectiles, slot) : [],
        ),
      ].map((position) => createHitbox(position, projectileHitRadius)),
    };
  }

  /** Skips the title screen and starts a new game in the given state. The machine must be at power-on. */
  startGameAt({ room: name, x, y, items, keys }: StartState): void {
    const { game, hero, room, flags, screens, rooms, equipment } = this.map;
    this.machine.runFrame();
    this.writeSlot(game.screen, screens.restore);
    this.runUntilScreen(screens.enter);
    for (const [itemIndex, { name: item, flagIndex, usable }] of equipment.entries()) {
      if (!items.includes(item)) continue;
      this.writeSlot(flags.cells, this.readSlot(flags.cells, flagIndex >> 3) | (1 << (flagIndex & 7)), flagIndex >> 3);
      if (usable || this.readSlot(hero.item) === 0) this.writeSlot(hero.item, itemIndex);
    }
    this.writeSlot(hero.keys, keys);
    this.writeSlot(room.index, rooms.indexOf(name));
    this.writeSlot(hero.x, x);
    this.writeSlot(hero.y, y);
    this.runUntilScreen(screens.play);
    this.machine.runFrame();
  }

  /**
   * Copies each variable of equal name from another build of the same project. The machine must be at
   * power-on.
   */
  copyStateFrom({ machine, map }: Inspector): void {
    this.machine.runFrame();
    for (const [name, slot] of Object.entries(this.map.variables)) {
      const sourceSlot: Slot | undefined = map.variables[name];
      if (!sourceSlot || sourceSlot.width > slot.width) continue;
      for (let index = 0; index < sourceSlot.length; index++)
        this.writeSlot(slot, readCell(machine, sourceSlot, index), index);
    }
    this.machine.runFrame();
  }

  /**
   * Updates the wall cells of the current room that differ between `oldTileMap` and `newTileMap`. Gates are unchanged.
   */
  patchWalls(oldTileMap: readonly string[], newTileMap: readonly string[]): void {
    const { cells } = this.map.display;
    const [oldBytes, newBytes] = [encodeWallBitmap(oldTileMap), encodeWallBitmap(newTileMap)];
    for (const [offset, walls] of newBytes.entries()) {
      const changedBits = walls ^ oldBytes[offset];
      this.writeSlot(cells, (this.readSlot(cells, offset) & ~changedBits) | (walls & changedBits), offset);
    }
  }

  private runUntilScreen(screen: number): void {
    for (let frame = 0; frame < TIMEOUT_FRAMES && this.readSlot(this.map.game.screen) !== screen; frame++)
      this.machine.runFrame();
  }

  private readSlot(slot: Slot | undefined, index = 0): number {
    return slot ? readCell(this.machine, slot, index) : 0;
  }

  private writeSlot(slot: Slot | undefined, value: number, index = 0): void {
    if (slot) writeCell(this.machine, slot, index, value);
  }
}
