/** Checks the positions of a room's custom objects and terrain. */
import type { Diagnostic } from "../../../diagnostics/diagnostic.ts";
import {
  createBlockingObjectDiagnostic,
  createObstacleOverlapDiagnostic,
  createOverLimitDiagnostic,
} from "../diagnostics.ts";
import { convertPointToTile, getEdgeTile, listOpenings, rectanglesOverlap, SIDES } from "../geometry.ts";
import { LIMITS } from "../limits.ts";
import type { CellRectangle, CustomObject, Room } from "../model.ts";
import { isSolid, listEntryPoints, listObstacles } from "./obstacles.ts";
import type { RoomData } from "./resolve.ts";
import { computeRegionMap } from "./walkable-regions.ts";

type Occupant = readonly [description: string, cells: CellRectangle];

function checkCounts({ name, customObjects, terrainPatches }: Room): Diagnostic[] {
  const limits = [
    ["`object` positions", customObjects, LIMITS.customObjectsInRoom],
    ["terrain rectangles", terrainPatches, LIMITS.terrainPatchesInRoom],
  ] as const;
  return limits.flatMap(([description, entries, limit]) =>
    entries.length > limit
      ? createOverLimitDiagnostic(entries[limit].source, `${description} in room ${name}`, entries.length, limit)
      : [],
  );
}

function checkOverlaps(roomData: RoomData, room: Room): Diagnostic[] {
  const { gates, objects, customObjects, terrainPatches } = room;
  const gateCells = gates.map(({ cells }): Occupant => ["a gate", cells]);
  const entryTiles = listEntryPoints(roomData)
    .filter((point) => roomData.rooms[point.room] === room)
    .map((point): Occupant => ["a position at which the hero arrives", convertPointToTile(point)]);
  const openings = SIDES.flatMap((side) =>
    listOpenings(roomData.layouts[room.layout].rows, side).map(
      (offset): Occupant => [`the opening to the ${side}`, getEdgeTile(side, offset)],
    ),
  );
  const findOverlap = (source: Room["source"], [description, cells]: Occupant, others: Occupant[]): Diagnostic[] =>
    others
      .filter(([, otherCells]) => rectanglesOverlap(cells, otherCells))
      .slice(0, 1)
      .map(([other]) => createObstacleOverlapDiagnostic(source, description, other));
  const describeObject = (object: CustomObject): Occupant => [`object ${object.name}`, convertPointToTile(object)];
  const patchCells = terrainPatches.map(({ name, cells }): Occupant => [`terrain ${name}`, cells]);
  return [
    ...customObjects.flatMap((object, index) =>
      findOverlap(object.source, describeObject(object), [
        ...gateCells,
        ...(isSolid(object) ? [...entryTiles, ...openings] : []),
        // A solid object that can disappear may cover a non-solid one.
        ...customObjects
          .slice(0, index)
          .filter((other) => (isSolid(object) && isSolid(other)) || (object.pushable ? other : object).activatedByBlock)
          .map(describeObject),
      ]),
    ),
    ...terrainPatches.flatMap(({ source, pit, damage }, index) =>
      findOverlap(source, patchCells[index], [
        ...gateCells,
        ...patchCells.slice(0, index),
        ...(pit || damage ? entryTiles : []),
        ...(pit
          ? [...openings, ...objects.map((object): Occupant => [`the ${object.kind}`, convertPointToTile(object)])]
          : []),
      ]),
    ),
    ...customObjects.flatMap(({ to, source }) => {
      const destinationGates = to ? roomData.rooms[to.room].gates : [];
      const others = destinationGates.map(({ cells }): Occupant => ["a gate", cells]);
      return to ? findOverlap(source, ["the destination of this object", convertPointToTile(to)], others) : [];
    }),
  ];
}

/** The proof's graph has no edge that closes, so neither kind of object may separate two parts of the floor. */
function checkPassages({ layouts, rooms }: RoomData, room: Room): Diagnostic[] {
  return room.customObjects.flatMap((object) => {
    const { to, x, y } = object;
    const hasReturn =
      to &&
      rooms[to.room].customObjects.some(
        (other) =>
          other.x === to.x &&
          other.y === to.y &&
          rooms[other.to?.room ?? -1] === room &&
          other.to?.x === x &&
          other.to.y === y,
      );
    const reason = isSolid(object)
      ? object.after && "so it could trap the hero when it appears"
      : to && !hasReturn && "so the hero cannot pass without being teleported";
    if (!reason) return [];
    const walls = listObstacles(room).filter((obstacle) => obstacle.object !== object);
    const tileMap = layouts[room.layout].rows.map((line, row) =>
      line.replace(/\./g, (cell, column: number) =>
        walls.some(({ cells }) => rectanglesOverlap(cells, { column, row, columns: 1, rows: 1 })) ? "#" : cell,
      ),
    );
    const floor = computeRegionMap(tileMap, [convertPointToTile(object)]);
    const isBlocking = floor.regions[floor.getRegionIndex(convertPointToTile(object))]?.neighbours.size > 1;
    return isBlocking ? createBlockingObjectDiagnostic(object.source, object.name, reason) : [];
  });
}

export function checkObstacles(roomData: RoomData, room: Room): Diagnostic[] {
  if (room.customObjects.length + room.terrainPatches.length === 0) return [];
  const countErrors = checkCounts(room);
  return countErrors.length > 0 ? countErrors : [...checkOverlaps(roomData, room), ...checkPassages(roomData, room)];
}
