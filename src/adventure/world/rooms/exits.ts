/** Checks that no room entry overlaps a wall, and mirrors each edge gate into the adjacent room. */

import { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createBlockingStairsDiagnostic,
  createCornerGateDiagnostic,
  createDanglingExitDiagnostic,
  createEdgeSwitchDoorDiagnostic,
  createExitMismatchDiagnostic,
  createOverLimitDiagnostic,
  createWallOverlapDiagnostic,
} from "../diagnostics.ts";
import {
  convertPointToTile,
  formatRoomDiagram,
  getEdgeTile,
  listOpenings,
  mergeRectangles,
  OPPOSITE_SIDE,
  rectanglesOverlap,
  SIDES,
} from "../geometry.ts";
import { LIMITS } from "../limits.ts";
import type { CellRectangle, EntryPoint, Gate, Room, RoomObject, Side } from "../model.ts";
import { checkObstacles } from "./obstacle-checks.ts";
import { type RoomData, SIDE_OFFSETS } from "./resolve.ts";
import { computeRegionMap } from "./walkable-regions.ts";

export const hasDoorCondition = (gate: Gate, kind: string): boolean => gate.kind === "door" && gate.until.kind === kind;

export function connectRooms(roomData: RoomData, collector: DiagnosticCollector): RoomData {
  const errorCount = collector.errors.length;
  for (const room of roomData.rooms) for (const side of SIDES) checkExit(roomData, room, side, collector);
  if (collector.errors.length > errorCount) return roomData;

  const rooms = roomData.rooms.map((room) => ({
    ...room,
    gates: [...room.gates, ...SIDES.flatMap((side) => createMirroredGates(roomData, room, side, collector))],
  }));
  const joined = { ...roomData, rooms };
  // A mirrored gate in a corner touches two edges, and so would itself have to be mirrored.
  const unmirroredGates = rooms.flatMap((room) =>
    SIDES.flatMap((side) => createMirroredGates(joined, room, side, new DiagnosticCollector())),
  );
  for (const source of new Set(unmirroredGates.map((gate) => gate.source)))
    collector.addError(createCornerGateDiagnostic(source));
  checkEntryPoint(joined, roomData.start, rooms[roomData.start.room].source, "the start position", collector);
  for (const room of rooms) {
    const { name, source, gates, objects } = room;
    if (gates.length > LIMITS.gatesInRoom) {
      collector.addError(
        createOverLimitDiagnostic(
          source,
          `gate rectangles (doors and terrain) in room ${name}`,
          gates.length,
          LIMITS.gatesInRoom,
        ),
      );
    }
    for (const diagnostic of checkObstacles(joined, room)) collector.addError(diagnostic);
    for (const roomObject of objects) {
      if (roomObject.kind !== "stairs") continue;
      checkEntryPoint(joined, roomObject.to, roomObject.source, "the destination of these stairs", collector);
      if (isOneWay(joined, room, roomObject) && isBlockingPassage(joined, room, roomObject))
        collector.addError(createBlockingStairsDiagnostic(roomObject.source));
    }
  }
  return joined;
}

function checkExit({ rooms, layouts }: RoomData, room: Room, side: Side, collector: DiagnosticCollector): void {
  const formatMarkedEdge = (markedRoom: Room, edge: Side, offsets: readonly number[]): string[] => [
    `${markedRoom.name}:`,
    ...formatRoomDiagram(
      layouts[markedRoom.layout].rows,
      offsets.map((offset) => [getEdgeTile(edge, offset), "!"]),
    ),
  ];
  const openOffsets = listOpenings(layouts[room.layout].rows, side);
  if (openOffsets.length === 0) return;
  const adjacentRoom: Room | undefined = rooms[room.exits[side] ?? -1];
  const returnRoomIndex = adjacentRoom?.exits[OPPOSITE_SIDE[side]];
  if (!adjacentRoom || (returnRoomIndex !== undefined && rooms[returnRoomIndex] !== room)) {
    const [column, row] = [room.column + SIDE_OFFSETS[side][0], room.row + SIDE_OFFSETS[side][1]];
    const gridPosition =
      column < 0 || row < 0 ? "that side, after shifting the area's rooms by one grid position" : `${column},${row}`;
    collector.addError(
      createDanglingExitDiagnostic(
        room.source,
        room.name,
        side,
        gridPosition,
        formatMarkedEdge(room, side, openOffsets),
      ),
    );
    return;
  }
  const adjacentOffsets = listOpenings(layouts[adjacentRoom.layout].rows, OPPOSITE_SIDE[side]);
  const blockedOffsets = openOffsets.filter((offset) => !adjacentOffsets.includes(offset));
  if (blockedOffsets.length === 0) return;
  const [leftDiagram, rightDiagram] = [
    formatMarkedEdge(room, side, blockedOffsets),
    formatMarkedEdge(adjacentRoom, OPPOSITE_SIDE[side], blockedOffsets),
  ];
  const diagram = leftDiagram.map((line, i) => line.padEnd(38) + rightDiagram[i]);
  collector.addError(
    createExitMismatchDiagnostic(
      room.source,
      room.name,
      side,
      { text: adjacentRoom.name, source: adjacentRoom.source },
      diagram,
    ),
  );
}

const getGateRuleKey = (gate: Gate): string => JSON.stringify({ ...gate, cells: undefined, source: undefined });

/**
 * Returns the gates that `room` requires on `side`, so that the hero cannot exit into a closed gate of the adjacent
 * room.
 */
function createMirroredGates(
  { rooms, layouts }: RoomData,
  room: Room,
  side: Side,
  collector: DiagnosticCollector,
): Gate[] {
  const adjacentRoom: Room | undefined = rooms[room.exits[side] ?? -1];
  if (!adjacentRoom?.gates.length) return [];
  const openOffsets = listOpenings(layouts[room.layout].rows, side);
  return adjacentRoom.gates.flatMap((gate) => {
    const isCovered = (tile: CellRectangle): boolean =>
      room.gates.some(
        (ownGate) => rectanglesOverlap(ownGate.cells, tile) && getGateRuleKey(ownGate) === getGateRuleKey(gate),
      );
    const tiles = openOffsets
      .filter((offset) => rectanglesOverlap(gate.cells, getEdgeTile(OPPOSITE_SIDE[side], offset)))
      .map((offset) => getEdgeTile(side, offset));
    if (hasDoorCondition(gate, "cleared") || tiles.every(isCovered)) return [];
    if (!hasDoorCondition(gate, "switch"))
      return mergeRectangles(tiles.map((tile) => clipToGate(tile, side, gate.cells))).map((cells) => ({
        ...gate,
        cells,
      }));
    collector.addError(createEdgeSwitchDoorDiagnostic(gate.source));
    return [];
  });
}

/**
 * Clips `tile` to the columns of `gate`. A wider mirrored gate would overlap a hero who had passed beside the original.
 */
function clipToGate(tile: CellRectangle, side: Side, gate: CellRectangle): CellRectangle {
  if (side === "east" || side === "west") return tile;
  const column = Math.max(tile.column, gate.column);
  return { ...tile, column, columns: Math.min(tile.column + tile.columns, gate.column + gate.columns) - column };
}

function checkEntryPoint(
  { rooms, layouts }: RoomData,
  entryPoint: EntryPoint,
  source: SourceLocation,
  description: string,
  collector: DiagnosticCollector,
): void {
  const [{ gates, layout }, tile] = [rooms[entryPoint.room], convertPointToTile(entryPoint)];
  if (gates.some((gate) => rectanglesOverlap(gate.cells, tile))) {
    const gateMarkers = gates.map((gate): [CellRectangle, string] => [gate.cells, "="]);
    collector.addError(
      createWallOverlapDiagnostic(
        source,
        description,
        formatRoomDiagram(layouts[layout].rows, [...gateMarkers, [tile, "!"]]),
      ),
    );
  }
}

/** Two-way stairs never block a passage: the hero can take them, return, and leave the tile on the opposite side. */
const isOneWay = ({ rooms }: RoomData, room: Room, { to, x, y }: RoomObject & { kind: "stairs" }): boolean =>
  !rooms[to.room].objects.some(
    (candidate) =>
      candidate.kind === "stairs" && rooms[candidate.to.room] === room && candidate.to.x === x && candidate.to.y === y,
  );

function isBlockingPassage({ layouts }: RoomData, room: Room, stairs: RoomObject): boolean {
  const floor = computeRegionMap(layouts[room.layout].rows, [convertPointToTile(stairs)]);
  return floor.regions[floor.getRegionIndex(convertPointToTile(stairs))].neighbours.size > 1;
}
