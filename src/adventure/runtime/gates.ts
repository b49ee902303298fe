/** Gates are floor cells that are conditionally solid: doors, cracked walls and terrain. */

import { playOptionalSound } from "../../sound/player.ts";
import { display, ROOM_ROWS } from "../display/index.ts";
import { enemies, hero, room } from "../schema/state.ts";
import type { GateEntry } from "../schema/table-types/gates.ts";
import type { RoomListPage } from "../schema/table-types/room-pages.ts";
import { getGateTables } from "../schema/tables.ts";
import { isEnemy } from "./enemies.ts";
import { getEnemySlotCount } from "./enemy-slots.ts";
import { BIT_MASKS, isFlagSet, setFlagBit } from "./flags.ts";
import { getExtraHeight, getExtraWidth } from "./movement.ts";

export type GatePage = RoomListPage<GateEntry>;

/** A weapon with at least this `hitRadius` is a blast, and opens cracked walls. */
export const BLAST_RADIUS = 16;

/** Gate cells are floor in the layout, so one XOR draws `shape` and a second erases it. */
export function toggleShapeCells(shape: number): void {
  const { row, lastRow, strips } = getGateTables().shapes[shape];
  for (let cellRow = row; cellRow <= lastRow; cellRow++) {
    display.cells[cellRow] ^= strips.first;
    display.cells[cellRow + ROOM_ROWS] ^= strips.second;
    display.cells[cellRow + 2 * ROOM_ROWS] ^= strips.third;
    display.cells[cellRow + 3 * ROOM_ROWS] ^= strips.fourth;
  }
}

/** Returns whether `shape` overlaps the box from `x`, `y` to `x + width`, `y + height`, inclusive. */
export function overlapsShape(shape: number, x: number, y: number, width: number, height: number): boolean {
  const { right, bottom, extentX, extentY } = getGateTables().shapes[shape];
  return ((right - x) & 0xff) <= extentX + width && ((bottom - y) & 0xff) <= extentY + height;
}

function isShapeOccupied(shape: number): boolean {
  if (overlapsShape(shape, hero.x, hero.y, 7, 7)) return true;
  for (let slot = 0; slot < getEnemySlotCount(); slot++) {
    const enemy = enemies[slot];
    if (isEnemy(enemy) && overlapsShape(shape, enemy.x, enemy.y, 7 + getExtraWidth(enemy), 7 + getExtraHeight(enemy)))
      return true;
  }
  return false;
}

/** Returns whether `gate` is closed and should open, or is open and should close. */
export function shouldToggleGate(page: GatePage, gate: number, indexInRoom: number): boolean {
  const { kind, shape, openFlag } = page.entries[gate];
  const isClosed = (room.closedGates & BIT_MASKS[indexInRoom]) !== 0;
  if (isFlagSet(openFlag)) return isClosed;
  return isClosed ? getGateTables().shouldOpenGate(kind, shape) : !overlapsShape(shape, hero.x, hero.y, 7, 7);
}

/** Closes `gate`, unless its opening flag is set or the hero or an enemy overlaps it. */
function tryCloseGate(page: GatePage, gate: number, indexInRoom: number): void {
  const { shape, openFlag } = page.entries[gate];
  if (isFlagSet(openFlag) || isShapeOccupied(shape)) return;
  room.closedGates |= BIT_MASKS[indexInRoom];
  toggleShapeCells(shape);
}

/** Requires that `shouldToggleGate` returned true for `gate`. */
export function toggleGate(page: GatePage, gate: number, indexInRoom: number): void {
  if ((room.closedGates & BIT_MASKS[indexInRoom]) === 0) {
    tryCloseGate(page, gate, indexInRoom);
    return;
  }
  const { kind, shape, openFlag } = page.entries[gate];
  getGateTables().onGateOpen(kind, openFlag);
  setFlagBit(openFlag);
  room.closedGates ^= BIT_MASKS[indexInRoom];
  toggleShapeCells(shape);
  playOptionalSound("door");
}

export function redrawGate(page: GatePage, gate: number, indexInRoom: number): void {
  if (room.closedGates & BIT_MASKS[indexInRoom]) toggleShapeCells(page.entries[gate].shape);
  else tryCloseGate(page, gate, indexInRoom);
}
