/** The engine's state, read from a cartridge's RAM. */

import type { Bus } from "../../emulator/bus.ts";
import { readCell, type Slot } from "../../emulator/machine.ts";
import { getWallMask, getWallOffset, WALL_BYTES } from "../display/geometry.ts";
import { getCollectedFlagIndex, getSavedFlagIndex } from "../runtime/flags.ts";
import { ACTION_NAMES } from "../schema/item-traits.ts";
import { EQUIPMENT_CELL, Screen } from "../schema/state.ts";
import { rectanglesOverlap } from "../world/geometry.ts";
import type { CellRectangle, CustomObject, Gate, Point, Room, RoomObject } from "../world/index.ts";
import { listObstacles, sortCustomObjects } from "../world/rooms/obstacles.ts";
import type { BotGameInfo, EnemyTypeInfo } from "./game-info.ts";

/** An enemy or a dropped item. */
export interface EnemySnapshot {
  readonly slot: number;
  readonly type: EnemyTypeInfo;
  readonly x: number;
  readonly y: number;
  readonly health: number;
  readonly stun: number;
  readonly invulnerable: boolean;
}

/** The values that stand for the hero's own actions in place of an equipment index. */
export const PRIMARY_ACTION = -2;
export const SECONDARY_ACTION = -3;

export const containsCell = (cells: CellRectangle, column: number, row: number): boolean =>
  rectanglesOverlap(cells, { column, row, columns: 1, rows: 1 });

export class StateReader {
  readonly gameInfo: BotGameInfo;
  private readonly bus: Bus;
  private readonly ram = { peek: (address: number): number => this.bus.ram[this.bus.getRamIndex(address)] };

  constructor(gameInfo: BotGameInfo, bus: Bus) {
    this.gameInfo = gameInfo;
    this.bus = bus;
  }

  /** Returns 0 if the game has no such `slot`. */
  readSlot(slot: Slot | undefined, index = 0): number {
    return slot ? readCell(this.ram, slot, index) : 0;
  }

  readHeroField(field: keyof BotGameInfo["debugMap"]["hero"]): number {
    return this.readSlot(this.gameInfo.debugMap.hero[field]);
  }

  get x(): number {
    return this.readSlot(this.gameInfo.debugMap.hero.x);
  }

  get y(): number {
    return this.readSlot(this.gameInfo.debugMap.hero.y);
  }

  get health(): number {
    return this.readSlot(this.gameInfo.debugMap.hero.health);
  }

  get screen(): Screen {
    return this.readSlot(this.gameInfo.debugMap.game.screen) as Screen;
  }

  get isPlaying(): boolean {
    return this.screen === Screen.Play;
  }

  /** True during gameplay, and on the way to and from the pause screen. */
  get isInRoom(): boolean {
    const screens: Screen[] = [Screen.Play, Screen.Pausing, Screen.Paused, Screen.Redraw, Screen.InitialiseObjects];
    return screens.includes(this.screen);
  }

  /** True if the hero is dead or in a room transition, or the game is won. */
  get hasLeftRoom(): boolean {
    const { screen } = this;
    return this.health === 0 || (screen >= Screen.MoveToCheckpoint && screen <= Screen.Enter) || this.isWon;
  }

  get isWon(): boolean {
    return this.readSlot(this.gameInfo.debugMap.game.won) !== 0;
  }

  /** The key bits of the previous frame. */
  get heldKeys(): number {
    return this.readSlot(this.gameInfo.debugMap.game.previousKeys);
  }

  /** During gameplay, the number of frames for which fire has been held. */
  get fireHoldFrames(): number {
    return this.readSlot(this.gameInfo.debugMap.game.screenCounter);
  }

  get textIndex(): number {
    return this.readSlot(this.gameInfo.debugMap.game.text);
  }

  /** On a text screen, the frames for which it still ignores fire. */
  get textCountdown(): number {
    return this.readSlot(this.gameInfo.debugMap.game.screenCounter);
  }

  /** The number of options of the open menu, or 0 if none is open. */
  get optionCount(): number {
    return (this.screen === Screen.Text && this.gameInfo.optionCounts.get(this.textIndex)) || 0;
  }

  get selectedOption(): number {
    return this.readSlot(this.gameInfo.optionSlot);
  }

  get isInputLocked(): boolean {
    return this.readSlot(this.gameInfo.inputLockSlot) !== 0;
  }

  get isWarping(): boolean {
    return this.readSlot(this.gameInfo.warpSlot) !== 0;
  }

  get counterValues(): number[] {
    return this.gameInfo.counterSlots.map((slot) => this.readSlot(slot));
  }

  get roomIndex(): number {
    return this.readSlot(this.gameInfo.debugMap.room.index);
  }

  get room(): Room {
    return this.gameInfo.world.rooms[this.roomIndex];
  }

  get entities(): EnemySnapshot[] {
    const { kind, x, y, health, stun, invulnerable } = this.gameInfo.debugMap.enemies;
    const entities: EnemySnapshot[] = [];
    for (let slot = 0; slot < (kind?.length ?? 0); slot++) {
      const typeIndex = this.readSlot(kind, slot);
      if (typeIndex === 0) continue;
      entities.push({
        slot,
        type: this.gameInfo.enemyTypes[typeIndex],
        x: this.readSlot(x, slot),
        y: this.readSlot(y, slot),
        health: this.readSlot(health, slot),
        stun: this.readSlot(stun, slot),
        invulnerable: this.readSlot(invulnerable, slot) !== 0,
      });
    }
    return entities;
  }

  get enemies(): EnemySnapshot[] {
    return this.entities.filter(({ type }) => type.isEnemy);
  }

  /** A hash of the room index, the terrain index, the equipment and the wall bitmap. */
  get wallHash(): number {
    const { ram } = this.bus;
    const startIndex = this.bus.getRamIndex(this.gameInfo.debugMap.display.cells?.address ?? 0);
    let hash = this.roomIndex + 256 * this.readSlot(this.gameInfo.debugMap.room.terrainIndex);
    hash += 0x100_0000 * this.readSlot(this.gameInfo.debugMap.flags.cells, EQUIPMENT_CELL);
    for (let offset = 0; offset < WALL_BYTES; offset++)
      hash = (Math.imul(hash, 0x01000193) ^ ram[startIndex + offset]) | 0;
    return hash;
  }

  /** `flagIndex` is the engine's bit index, not the flag ID of a room file. */
  isFlagSet(flagIndex: number): boolean {
    return (this.readSlot(this.gameInfo.debugMap.flags.cells, flagIndex >> 3) & (1 << (flagIndex & 7))) !== 0;
  }

  /** Returns the equipment index of the name `item`, or -1. */
  getItemIndex(item: string): number {
    if (item === ACTION_NAMES.primary) return PRIMARY_ACTION;
    if (item === ACTION_NAMES.secondary) return SECONDARY_ACTION;
    return this.gameInfo.debugMap.equipment.findIndex(({ name }) => name === item);
  }

  hasItem(item: number): boolean {
    return item > 0 && this.isFlagSet(this.gameInfo.debugMap.equipment[item].flagIndex);
  }

  getAmmo(item: number): number {
    return item >= 0 && item <= this.gameInfo.ammoCapacities.length
      ? this.readSlot(this.gameInfo.debugMap.hero.ammo, item - 1)
      : Infinity;
  }

  /** The indexes of the owned equipment that can be used and has ammunition, and any secondary action. */
  get usableItems(): number[] {
    const items = this.gameInfo.debugMap.equipment.flatMap(({ usable }, item) =>
      usable && this.hasItem(item) && this.getAmmo(item) > 0 ? item : [],
    );
    return this.gameInfo.hasSecondaryAction ? [...items, SECONDARY_ACTION] : items;
  }

  /** Whether health is below its maximum, or an owned item has at most half of its ammunition. */
  get needsSupplies(): boolean {
    const isLow = (capacity: number, ammoIndex: number): boolean =>
      this.hasItem(ammoIndex + 1) && 2 * this.getAmmo(ammoIndex + 1) <= capacity;
    return this.health < this.readHeroField("maxHealth") || this.gameInfo.ammoCapacities.some(isLow);
  }

  /** Returns whether the hero owns one of `items` and has no ammunition for it. */
  isOutOfAmmo(items: readonly string[]): boolean {
    return items.map((name) => this.getItemIndex(name)).some((item) => this.hasItem(item) && this.getAmmo(item) === 0);
  }

  get requiredWeapons(): string[] {
    return [
      ...this.room.roster.needs,
      ...this.enemies.map(({ type }) => this.gameInfo.debugMap.equipment[type.requiredItem].name),
    ];
  }

  /** The collected items of the current room, including those that respawn on the next entry. */
  get collectedItems(): RoomObject[] {
    return this.room.objects.filter(
      (roomObject, objectIndex) =>
        roomObject.kind === "item" &&
        this.isFlagSet(
          roomObject.flag === undefined ? getCollectedFlagIndex(objectIndex) : getSavedFlagIndex(roomObject.flag),
        ),
    );
  }

  /** The room objects that the hero is in contact with. */
  get touchedObjects(): RoomObject[] {
    return this.room.objects.filter(
      (_, objectIndex) => this.readSlot(this.gameInfo.debugMap.room.touchedObjects) & (1 << objectIndex),
    );
  }

  private getObjectIndex(object: CustomObject): number {
    return sortCustomObjects(this.room).indexOf(object);
  }

  getObjectPosition(object: CustomObject): Point {
    if (!object.pushable && !object.isAutonomous) return object;
    const [{ movers }, index] = [this.gameInfo.debugMap, this.getObjectIndex(object)];
    return { x: this.readSlot(movers.x, index), y: this.readSlot(movers.y, index) };
  }

  isObjectActive(object: CustomObject): boolean {
    return (this.readSlot(this.gameInfo.debugMap.objectMasks.active) & (1 << this.getObjectIndex(object))) !== 0;
  }

  /** Whether the hero's contact with `object` has already started its script. */
  isTouching(object: CustomObject): boolean {
    return this.readSlot(this.gameInfo.debugMap.interaction.touchedIndex) === this.getObjectIndex(object);
  }

  /** Whether a push or an activation is due in the next frame. */
  get hasObjectEvent(): boolean {
    return this.readSlot(this.gameInfo.debugMap.interaction.event) !== 0;
  }

  /** The cells of the room that damage the hero, who has no immunity to them. */
  get hazards(): CellRectangle[] {
    return listObstacles(this.room)
      .filter(
        ({ isHazard, immuneWith = "" }) => isHazard && !(immuneWith && this.hasItem(this.getItemIndex(immuneWith))),
      )
      .map(({ cells }) => cells);
  }

  /** The number of world flags that are set. */
  get activeFlagCount(): number {
    return this.gameInfo.world.flags.filter(({ id }) => this.isFlagSet(getSavedFlagIndex(id))).length;
  }

  /** Tests the displayed wall bitmap, which includes closed gates and all terrain. */
  isWall(column: number, row: number): boolean {
    return (
      (this.readSlot(this.gameInfo.debugMap.display.cells, getWallOffset(column) + row) & getWallMask(column)) !== 0
    );
  }

  isBlockingHero(column: number, row: number): boolean {
    const isPassableTerrain = (gate: Gate): boolean =>
      gate.kind === "terrain" && containsCell(gate.cells, column, row) && this.hasItem(this.getItemIndex(gate.needs));
    return this.isWall(column, row) && !this.room.gates.some(isPassableTerrain);
  }
}
