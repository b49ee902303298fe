/** Checks the tables that all rooms share, each of which must fit in one bank. */
import { createAssetLimitError, createEnemyTypeLimitError, type ResourceUse } from "../schema/diagnostics.ts";
import type { GateTables } from "../schema/table-types/gates.ts";
import type { ObjectTables } from "../schema/table-types/room-objects.ts";
import type { RoomTables } from "../schema/table-types/rooms.ts";
import { type Room, TABLE_LIMITS, type World } from "../world/index.ts";

/** Each distinct key counts once, towards the area of the first room that has it. */
function checkDistinctCount(
  { rooms, areas }: World,
  description: string,
  maxCount: number,
  listKeys: (room: Room, index: number) => readonly number[],
): void {
  const keys = new Set<number>();
  const counts = areas.map(() => 0);
  for (const [index, room] of rooms.entries()) {
    const previousSize = keys.size;
    for (const key of listKeys(room, index)) keys.add(key);
    counts[room.area] += keys.size - previousSize;
  }
  const uses = areas.map(
    ({ name, source }, area): ResourceUse => ({ name: `area ${name}`, source, count: counts[area] }),
  );
  if (keys.size > maxCount) throw createAssetLimitError(description, maxCount, uses);
}

export function checkTableLimits(world: World, rooms: RoomTables, gates: GateTables, objects: ObjectTables): void {
  checkDistinctCount(world, "distinct colour schemes", TABLE_LIMITS.colourSchemes, (_, index) => [
    rooms.rooms[index].scheme,
  ]);
  checkDistinctCount(world, "distinct gate shapes", TABLE_LIMITS.gateShapes, (room, index) =>
    [...(gates.gatesByRoom.get(room) ?? []), ...gates.terrainByRoom[index]].map(({ shape }) => shape),
  );
  checkDistinctCount(world, "distinct stair destinations", TABLE_LIMITS.stairDestinations, (room) =>
    (objects.objectsByRoom.get(room) ?? []).flatMap(({ kind, parameter }) =>
      objects.typeNames[kind] === "stairs" ? parameter : [],
    ),
  );
}

export function checkEnemyTypeCount(names: readonly string[]): void {
  if (names.length > TABLE_LIMITS.enemyTypes) throw createEnemyTypeLimitError(names, TABLE_LIMITS.enemyTypes);
}
