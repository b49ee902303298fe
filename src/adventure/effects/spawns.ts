/** The rooms in which a script can spawn an enemy. */
import type { Effect } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { isOpenFloor } from "../features/cutscenes/floor-point.ts";
import { CELL_HEIGHT, CELL_WIDTH, convertPointToTile } from "../world/geometry.ts";
import { createBlockedSpawnDiagnostic } from "./diagnostics.ts";
import { parseQuery } from "./effect-model.ts";
import type { GameContext } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { isRoomQuery, StoryEffect } from "./story-model.ts";

export interface RoomSpawn {
  readonly room: number;
  /** An index in `StoryFacts.spawns`. */
  readonly spawn: number;
  readonly source: Effect["source"];
}

/** Follows `script` from its start in room `startRoom`. It continues after a warp only if `survivesWarps`. */
export function listScriptSpawns(
  { story }: GameContext,
  script: ScriptAnalysis,
  startRoom: number,
  survivesWarps: boolean,
): RoomSpawn[] {
  if (!script.effects.has(StoryEffect.Spawn)) return [];
  const spawns = new Map<string, RoomSpawn>();
  const queue = [{ state: script.states[0], room: startRoom }];
  const visitedRooms = new Map(script.states.map((state) => [state, new Set<number>()]));
  for (const { state, room } of queue) {
    if (visitedRooms.get(state)?.has(room)) continue;
    visitedRooms.get(state)?.add(room);
    for (const { answers, effects, target } of state.transitions) {
      if (answers.entries().some(([query, answer]) => isRoomQuery(query) && answer !== (parseQuery(query)[0] === room)))
        continue;
      for (const { kind, args, source } of effects)
        if (kind === StoryEffect.Spawn) spawns.set(`${room} ${args[0].lo}`, { room, spawn: args[0].lo, source });
      const warp = effects.find(({ kind }) => kind === StoryEffect.Warp);
      if (!warp || survivesWarps)
        queue.push({ state: target, room: warp ? story.destinations[warp.args[0].lo].room : room });
    }
  }
  return [...spawns.values()];
}

export function checkSpawnPosition(
  { world, tables, story }: GameContext,
  { room, spawn, source }: RoomSpawn,
): Diagnostic[] {
  const { name, extraWidth, extraHeight } = tables.enemies.enemyTypes[story.spawns[spawn].typeIndex];
  const tile = convertPointToTile(story.spawns[spawn]);
  const cells = {
    ...tile,
    columns: tile.columns + extraWidth / CELL_WIDTH,
    rows: tile.rows + extraHeight / CELL_HEIGHT,
  };
  return isOpenFloor(world, room, cells) ? [] : [createBlockedSpawnDiagnostic(source, name, world.rooms[room].name)];
}
