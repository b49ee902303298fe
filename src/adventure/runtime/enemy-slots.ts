/**
 * The enemy slots that a game can fill. The runtime indexes no others, so the compiler allocates no RAM for them.
 */
import { buildTime } from "../../lang/public.ts";
import { type Enemy, enemies } from "../schema/state.ts";
import { getEnemyTables } from "../schema/tables.ts";
import { getHook } from "./features.ts";

export const getEnemySlotCount = (): number => getEnemyTables().slotCount;

/** `slot` must be below `getEnemySlotCount()`. The clamp proves that to the compiler. */
export const getEnemyInSlot = (slot: number): Enemy => enemies[Math.min(slot, getEnemySlotCount() - 1)];

/** Returns the number of slots that one frame updates and draws. */
export const countSlotsPerFrame = buildTime((): number => getHook("filterUpdateCount")(getEnemySlotCount()));
