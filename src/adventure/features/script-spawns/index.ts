/** The `spawnEnemy` function. Its request waits until no room event is pending. */
import { buildTime, int, ram, type Script } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { findFreeSlot } from "../../runtime/child-enemies.ts";
import { initialiseEnemySlot } from "../../runtime/enemies.ts";
import { getEnemySlotCount } from "../../runtime/enemy-slots.ts";
import { BIT_MASKS, CLEARED_FLAG } from "../../runtime/flags.ts";
import { listRoomSpawns, type ScriptSpawn, scriptSpawns } from "../../schema/script-spawns.ts";
import { enemies, Facing, flags, ROOM_CELL } from "../../schema/state.ts";
import { getEnemyTables, getWorld } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { resolveCell } from "../cutscenes/floor-point.ts";

/** `request` is an index in `scriptSpawns` plus 1, or 0. */
const spawning = ram({ request: int(0, 255) });

const getSpawnIndex = buildTime((name: string, column: number, row: number): number =>
  scriptSpawns.request({ typeIndex: getEnemyTables().getTypeIndex(name), ...resolveCell(column, row) }),
);

const listSpawns = buildTime((): readonly ScriptSpawn[] => [...scriptSpawns.resources]);

/** Returns false if another request is waiting. */
export function tryRequestSpawn(spawn: number): boolean {
  if (spawning.request !== 0) return false;
  spawning.request = spawn + 1;
  return true;
}

/** Spawns the enemy `name` at a cell of the tile map, if a slot is free. The room is then no longer cleared. */
export function* spawnEnemy(name: string, column: number, row: number): Script {
  while (!tryRequestSpawn(getSpawnIndex(name, column, row))) yield;
  yield;
}

function serveRequest(): void {
  const { request } = spawning;
  if (request === 0) return;
  spawning.request = 0;
  const slot = findFreeSlot();
  if (slot >= getEnemySlotCount()) return;
  const { typeIndex, x, y } = listSpawns()[Math.min(request, listSpawns().length) - 1];
  enemies[slot].x = x;
  enemies[slot].y = y;
  enemies[slot].facing = Facing.Down;
  initialiseEnemySlot(enemies[slot], typeIndex);
  flags.cells[ROOM_CELL] &= ~BIT_MASKS[CLEARED_FLAG & 7];
  playOptionalSound("summon");
}

export const scriptSpawning = defineFeature({
  name: "script-spawns",
  isUsed: () => scriptSpawns.resources.length > 0,
  state: { spawning },
  hooks: {
    onRoomEnter(): void {
      spawning.request = 0;
    },
    filterPendingWork: (pendingBits): number => pendingBits | spawning.request,
    onDeferredWork: serveRequest,
  },
  timing: {
    listAssumptions: ({ index }) => [
      assumeField(spawning, "request", 0, ...listRoomSpawns(getWorld().rooms[index].name).map((spawn) => spawn + 1)),
    ],
    writers: [tryRequestSpawn],
  },
});
