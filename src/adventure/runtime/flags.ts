/** Saved, equipment and per-room flags. A flag index is 8 times its cell in `flags.cells`, plus its bit index. */
import { EQUIPMENT_CELL, FIRST_SAVED_CELL, flags, ROOM_CELL } from "../schema/state.ts";

export const BIT_MASKS = [1, 2, 4, 8, 16, 32, 64, 128];

export const getSavedFlagIndex = (id: number): number => 8 * FIRST_SAVED_CELL + id;
export const getEquipmentFlagIndex = (bit: number): number => 8 * EQUIPMENT_CELL + bit;

export const ALWAYS_FLAG = 8 * ROOM_CELL;
export const NEVER_FLAG = ALWAYS_FLAG + 1;
export const CLEARED_FLAG = ALWAYS_FLAG + 2;
export const SWITCH_FLAG = ALWAYS_FLAG + 3;

/** Returns the per-room flag that is set once the room object at `objectIndex` has been collected. */
export const getCollectedFlagIndex = (objectIndex: number): number => ALWAYS_FLAG + 4 + objectIndex;

export const isFlagSet = (flag: number): boolean => (flags.cells[flag >> 3] & BIT_MASKS[flag & 7]) !== 0;

export function setFlagBit(flag: number): void {
  flags.cells[flag >> 3] |= BIT_MASKS[flag & 7];
}

export function resetRoomFlags(): void {
  flags.cells[ROOM_CELL] = BIT_MASKS[ALWAYS_FLAG & 7];
}
