/** Converts gates to the cells that they add to the wall bitmap. */

import { InternTable } from "../../assets/intern-table.ts";
import { CELL_HEIGHT, CELL_WIDTH, getWallMask } from "../display/index.ts";
import { CLEARED_FLAG, getSavedFlagIndex, SWITCH_FLAG } from "../runtime/flags.ts";
import { createTypeDispatcher, ignoreEvent, returnFalse } from "../runtime/hook-dispatch.ts";
import { createTerrainShapeError } from "../schema/diagnostics.ts";
import type { GateEntry, GateShape, GateTables, TerrainBounds, TerrainRegion } from "../schema/table-types/gates.ts";
import type { CellRectangle, Condition, Gate, Room, World } from "../world/index.ts";
import type { Feature, GateType } from "./feature.ts";
import { getGateColumns } from "./gate-columns.ts";
import { createRoomListPage, splitIntoPages } from "./room-pages.ts";

/** The timing proof assumes that every region of a linearly searched list is drawn. */
const MAX_SEARCHED_REGIONS = 16;

export const getConditionFlag = (condition: Condition): number =>
  condition.kind === "flag"
    ? getSavedFlagIndex(condition.flag)
    : condition.kind === "cleared"
      ? CLEARED_FLAG
      : SWITCH_FLAG;

function createGateShape(gate: Gate, room: Room, world: World): GateShape {
  const { cells } = gate;
  const columns = getGateColumns(gate, room, world);
  const [first, second, third, fourth] = [0, 1, 2, 3].map((strip) =>
    columns.reduce((bits, column) => (column >> 3 === strip ? bits | getWallMask(column) : bits), 0),
  );
  const right = (Math.max(...columns) + 1) * CELL_WIDTH - 1;
  return {
    row: cells.row,
    lastRow: cells.row + cells.rows - 1,
    strips: { first, second, third, fourth },
    right,
    bottom: (cells.row + cells.rows) * CELL_HEIGHT - 1,
    extentX: right - columns[0] * CELL_WIDTH,
    extentY: cells.rows * CELL_HEIGHT - 1,
  };
}

const createTerrainBounds = (left: number, right: number, top: number, bottom: number): TerrainBounds => ({
  ...{ left, right, top, bottom, minX: left * CELL_WIDTH, minY: top * CELL_HEIGHT },
  endX: Math.max(right * CELL_WIDTH - 7, 0),
  endY: Math.max(bottom * CELL_HEIGHT - 7, 0),
});

function computeTerrainBounds(
  { name, layout, gates }: Room,
  region: Gate & { kind: "terrain" },
  { layouts }: World,
): TerrainBounds {
  const isSameTerrain = (gate: Gate): boolean => gate.kind === "terrain" && gate.needs === region.needs;
  const cells = gates.filter(isSameTerrain).map((gate) => gate.cells);
  const left = Math.min(...cells.map(({ column }) => column));
  const right = Math.max(...cells.map(({ column, columns }) => column + columns));
  const top = Math.min(...cells.map(({ row }) => row));
  const bottom = Math.max(...cells.map(({ row, rows }) => row + rows));
  const overlapsBounds = ({ column, row, columns, rows }: CellRectangle): boolean =>
    column < right && column + columns > left && row < bottom && row + rows > top;
  const hasWall = (startColumn: number, endColumn: number): boolean =>
    layouts[layout].rows.slice(top, bottom).some((row) => row.slice(startColumn, endColumn).includes("#"));
  const hasConflictingGate = gates.some(
    (gate) => !isSameTerrain(gate) && (gate.kind === "terrain" || overlapsBounds(gate.cells)),
  );
  if (hasWall(left, right) || hasConflictingGate) throw createTerrainShapeError(name, region.source);
  // An empty column on either side is included, so that the hero can straddle the terrain's edge.
  const isEmptyColumn = (column: number): boolean =>
    column >= 0 &&
    !hasWall(column, column + 1) &&
    !gates.some(({ cells }) => column >= cells.column && column < cells.column + cells.columns);
  return createTerrainBounds(left - Number(isEmptyColumn(left - 1)), right + Number(isEmptyColumn(right)), top, bottom);
}

export function createGateTables(
  world: World,
  getOwnershipFlag: (item: string) => number,
  features: readonly Feature[],
): GateTables {
  const gateTypes = features.flatMap(({ gateTypes = {} }): [string, GateType][] => Object.entries(gateTypes));
  const shapes = new InternTable<GateShape>();
  const terrainBounds = new InternTable<TerrainBounds>(createTerrainBounds(0, 0, 0, 0));
  const terrainByRoom = world.rooms.map((): TerrainRegion[] => []);
  const createRoomGates = (room: Room, index: number): GateEntry[] =>
    room.gates.flatMap((gate): GateEntry[] => {
      const shape = shapes.add(createGateShape(gate, room, world));
      if (gate.kind !== "terrain") {
        const kind = gateTypes.findIndex(([name]) => name === gate.kind);
        return [{ kind, shape, openFlag: gateTypes[kind][1].getOpenFlag(gate) }];
      }
      terrainByRoom[index].push({
        shape,
        requiredFlag: getOwnershipFlag(gate.needs),
        boundsIndex: terrainBounds.add(computeTerrainBounds(room, gate, world)),
      });
      return [];
    });
  const gatesByRoom = new Map(world.rooms.map((room, index) => [room, createRoomGates(room, index)]));
  const terrain = terrainByRoom.flatMap((regions, room) => regions.map((region) => ({ room, ...region })));
  const isTerrainPaged = terrain.length > MAX_SEARCHED_REGIONS || (terrain.length > 0 && world.rooms.length > 256);
  const maxGateCount = Math.max(...gatesByRoom.values().map(({ length }) => length));
  return {
    shouldOpenGate: createTypeDispatcher(
      gateTypes.map(([, { shouldOpen }]) => shouldOpen),
      returnFalse,
    ),
    onGateOpen: createTypeDispatcher(
      gateTypes.map(([, { onOpen }]) => onOpen),
      ignoreEvent,
    ),
    gates: splitIntoPages([...gatesByRoom.values()], createRoomListPage),
    maxGateCount,
    shapes: shapes.entries,
    gatesByRoom,
    terrainByRoom,
    terrain: isTerrainPaged ? [] : terrain,
    pagedTerrain: isTerrainPaged ? splitIntoPages(terrainByRoom, createRoomListPage) : undefined,
    maxTerrainCount: Math.max(...terrainByRoom.map(({ length }) => length)),
    terrainBounds: terrainBounds.entries,
  };
}
