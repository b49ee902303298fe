/** The enemies that scripts spawn with `spawnEnemy`, and the rooms in which they can. */
import type { Point } from "../world/index.ts";
import { createResourceList } from "./script-resources.ts";

export interface ScriptSpawn extends Point {
  readonly typeIndex: number;
}

export const scriptSpawns = createResourceList<ScriptSpawn>("scriptSpawns");

/** Effect derivation requests an entry for each room in which a spawn can happen. `spawn` indexes `scriptSpawns`. */
export const roomSpawns = createResourceList<{ readonly room: string; readonly spawn: number }>("roomSpawns");

/** Returns the indexes in `scriptSpawns` for the room `name`. Without effect derivation, every room has them all. */
export const listRoomSpawns = (name: string): number[] =>
  roomSpawns.resources.length === 0
    ? [...scriptSpawns.resources.keys()]
    : roomSpawns.resources.flatMap(({ room, spawn }) => (room === name ? spawn : []));

export const listSpawnedTypes = (roomName: string): number[] =>
  listRoomSpawns(roomName).map((spawn) => scriptSpawns.resources[spawn].typeIndex);
