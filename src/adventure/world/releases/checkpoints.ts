import type { EntryPoint, World } from "../model.ts";

/**
 * Returns the distinct respawn points by name: the start first, then the destinations of stairs. A name is the room's
 * name and an ordinal, so it does not change when rooms or stairs move.
 */
export function listCheckpoints({ rooms, start }: World): Map<string, EntryPoint> {
  const destinations = rooms
    .flatMap(({ objects }) => objects.flatMap((object) => (object.kind === "stairs" ? object.to : [])))
    .sort((a, b) => a.y - b.y || a.x - b.x);
  const points = new Map([start, ...destinations].map((point) => [`${point.room} ${point.x} ${point.y}`, point]));
  const entries = [...Map.groupBy([...points.values()].slice(1), ({ room }) => rooms[room].name)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, roomPoints]) => roomPoints.map((point, index) => [`${name} ${index + 1}`, point] as const));
  return new Map([["start", start], ...entries]);
}
