import type { GameSymbols, World } from "../../../adventure/world/index.ts";
import { connectRooms } from "../../../adventure/world/rooms/exits.ts";
import { resolveRooms } from "../../../adventure/world/rooms/resolve.ts";
import { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import type { RoomIndex } from "./room-index.ts";

/**
 * Returns a world with the rooms of the current text, without a build. Spawn point selection is slow, so spawn points,
 * sprites and music are copied from `lastWorld`. Returns `lastWorld` itself if errors prevent resolving the rooms.
 */
export function createDraftWorld(
  { parsedFiles }: RoomIndex,
  lastWorld: World,
  symbols: GameSymbols | undefined,
): World {
  const collector = new DiagnosticCollector();
  const [sprites, tunes] = [lastWorld.sprites, lastWorld.tunes].map((list) => list.map(({ name }) => name));
  const roomData =
    parsedFiles && resolveRooms(parsedFiles, { sprites, tunes, symbols, releases: lastWorld.releases }, collector);
  if (!roomData) return lastWorld;
  const areas = roomData.areas.map((area) => {
    const { spawnPoints } = lastWorld.areas.find(({ name }) => name === area.name) ?? area;
    return { ...area, spawnPoints };
  });
  return { ...lastWorld, ...connectRooms(roomData, collector), areas };
}
