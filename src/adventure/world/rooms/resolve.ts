/** Resolves the names in the parsed room files to indexes, and their statements to rooms. */

import { parseColour } from "../../../assets/colours.ts";
import { addUniqueEntry, parseInteger } from "../../../assets/lines.ts";
import { type DiagnosticCollector, throwParseError } from "../../../diagnostics/collector.ts";
import { getFileStart, type SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createDuplicateDiagnostic,
  createInvalidLikeDiagnostic,
  createInvalidStatementDiagnostic,
  createMissingOpeningDiagnostic,
  createMissingStatementDiagnostic,
  createOverLimitDiagnostic,
  createSpawnPointOverlapDiagnostic,
  createUnknownNameDiagnostic,
  createUnusedMarkerDiagnostic,
} from "../diagnostics.ts";
import { convertCellsToPoint, listOpenings, OPPOSITE_SIDE, ROWS, rectanglesOverlap, SIDES } from "../geometry.ts";
import { LIMITS, SPAWN_POINT_COUNT } from "../limits.ts";
import type { Area, CellRectangle, EntryPoint, GameSymbols, Point, Room, Side, World } from "../model.ts";
import {
  getClauseValue,
  type IndexedRoom,
  type NameScope,
  parseGates,
  parseRoomObject,
  parseRoomScript,
  parseRoster,
  parseWallColours,
  resolveName,
  resolveRoom,
} from "./contents.ts";
import { parseCustomObjects } from "./custom-objects.ts";
import { FlagTable } from "./flags.ts";
import {
  findStatement,
  type Keyword,
  type ParsedArea,
  type ParsedRoom,
  type ParsedRoomFiles,
  type RoomStatement,
} from "./parse.ts";
import { applyTerrainColours, parseTerrainPatches } from "./terrain.ts";
import { parseTileCoordinates, parseTileMap, resolvePoint, type TileMap } from "./tile-map.ts";

/** The part of a world that rooms/ describes. */
export type RoomData = Pick<World, "areas" | "rooms" | "layouts" | "flags" | "start">;

export interface ExternalNames {
  readonly sprites: readonly string[];
  readonly tunes: readonly string[];
  readonly symbols?: GameSymbols;
  readonly releases: World["releases"];
}

interface GridRoom extends IndexedRoom {
  readonly column: number;
  readonly row: number;
}

/** The file that the diagnostic names if the room files contain no statement at all. */
const DEFAULT_ROOM_FILE = "rooms/world.txt";

const BLACK = 0x00;
const GREY = 0x06;

export const SIDE_OFFSETS: Readonly<Record<Side, readonly [number, number]>> = {
  north: [0, -1],
  east: [1, 0],
  south: [0, 1],
  west: [-1, 0],
};

/** In the result, an area's `spawnPoints` contains only its pinned points, and every `spawnMask` is 0. */
export function resolveRooms(
  parsed: ParsedRoomFiles,
  names: ExternalNames,
  collector: DiagnosticCollector,
): RoomData | undefined {
  const errorCount = collector.errors.length;
  const gridRooms = assignGridPositions(parsed, collector);
  if (collector.errors.length > errorCount) return undefined;

  const setters = gridRooms.flatMap((gridRoom) =>
    gridRoom.statements.flatMap(({ clauses }) => clauses.as ?? clauses.sets ?? []),
  );
  const scope: NameScope = {
    ...names,
    rooms: new Map(gridRooms.map((gridRoom) => [gridRoom.name, gridRoom])),
    flags: new FlagTable(parsed.flags, names.releases, collector),
    settableFlags: new Set(setters.map(({ text }) => text)),
  };
  const resolveStatement = <T>(
    owner: ParsedArea | ParsedRoom,
    keyword: Keyword,
    parseValue: (s: RoomStatement) => T,
  ): T | undefined => {
    const statement = findStatement(owner, keyword);
    return statement && collector.runWithRecovery(() => parseValue(statement));
  };

  const usedAreas = [...new Set(gridRooms.map((gridRoom) => gridRoom.area))];
  const colours = usedAreas.map(
    (area) => resolveStatement(area, "colours", parseWallColours) ?? new Array<number>(ROWS).fill(GREY),
  );
  const parseFloorColour = ({ values }: RoomStatement): number => parseColour(values[0]);
  const floorColours = usedAreas.map((area) => resolveStatement(area, "floor", parseFloorColour) ?? BLACK);
  const areas = usedAreas.map((area): Area => {
    const areaRooms = gridRooms.filter((gridRoom) => gridRoom.area === area);
    const music = resolveStatement(area, "music", (s) =>
      resolveName(s.values[0], "tune", names.tunes, "Define new tunes in music/."),
    );
    return {
      name: area.name,
      source: area.source,
      columns: Math.max(...areaRooms.map((gridRoom) => gridRoom.column)) + 1,
      rows: Math.max(...areaRooms.map((gridRoom) => gridRoom.row)) + 1,
      ...(music && { music }),
      spawnPoints: resolveStatement(area, "points", parsePinnedPoints) ?? [],
    };
  });

  const exits = resolveExits(gridRooms, scope, collector);
  const layoutTexts = [...new Set(gridRooms.map((gridRoom) => gridRoom.tileMap.rows.join("\n")))];
  const rooms = gridRooms.map((gridRoom): Room => {
    const { name, source, column, row, statements } = gridRoom;
    const area = usedAreas.indexOf(gridRoom.area);
    const script = resolveStatement(gridRoom, "script", (s) => parseRoomScript(s, scope));
    const terrainPatches = collector.mapWithRecovery(statements, (s) => parseTerrainPatches(s, gridRoom, scope)).flat();
    return {
      name,
      source,
      area,
      column,
      row,
      layout: layoutTexts.indexOf(gridRoom.tileMap.rows.join("\n")),
      colours: applyTerrainColours(
        resolveStatement(gridRoom, "colours", parseWallColours) ?? colours[area],
        terrainPatches,
      ),
      floor: resolveStatement(gridRoom, "floor", parseFloorColour) ?? floorColours[area],
      dark: findStatement(gridRoom, "dark") !== undefined,
      exits: exits[gridRoom.index],
      roster: resolveStatement(gridRoom, "enemies", (s) => parseRoster(s, scope)) ?? {
        enemyTypes: [],
        needs: [],
        source,
      },
      spawnMask: 0,
      gates: collector.mapWithRecovery(statements, (s) => parseGates(s, gridRoom, scope)).flat(),
      objects: collector
        .mapWithRecovery(statements, (s) => parseRoomObject(s, gridRoom, scope))
        .filter((roomObject) => roomObject !== undefined),
      customObjects: collector.mapWithRecovery(statements, (s) => parseCustomObjects(s, gridRoom, scope)).flat(),
      terrainPatches,
      ...(script && { script }),
    };
  });

  const start = collector.runWithRecovery(() => resolveStart(gridRooms));
  if (!gridRooms.some((gridRoom) => findStatement(gridRoom, "goal")))
    collector.addError(createMissingStatementDiagnostic(gridRooms[0].source, "`goal` statement", "goal at 15,5"));
  if (!start || collector.errors.length > errorCount) return undefined;
  for (const tileMap of new Set(gridRooms.map((gridRoom) => gridRoom.tileMap))) checkUnusedMarkers(tileMap, collector);
  return {
    areas,
    rooms,
    layouts: layoutTexts.map((text) => ({ rows: text.split("\n") })),
    flags: scope.flags.sortedFlags,
    start,
  };
}

function assignGridPositions({ rooms, areas, flags }: ParsedRoomFiles, collector: DiagnosticCollector): GridRoom[] {
  const emptySource = [...areas.values(), ...flags].at(0)?.source ?? getFileStart(DEFAULT_ROOM_FILE);
  if (rooms.size === 0)
    collector.addError(createMissingStatementDiagnostic(emptySource, "`room` statement", "room home at 0,0"));
  const tileMaps = new Map([...rooms.values()].map((room) => [room.name, parseTileMap(room.tileMapLines)]));
  const roomsByPosition = new Map<string, ParsedRoom>();
  const gridRooms = collector.mapWithRecovery([...rooms.values()], (room) => {
    const positionToken = getClauseValue(room.heading, "at");
    const parts = positionToken.text.split(",");
    if (parts.length !== 2)
      throwParseError(
        createInvalidStatementDiagnostic(
          positionToken.source,
          `grid position \`${positionToken.text}\` is invalid; expected COLUMN,ROW`,
          "room old-well at 2,1",
        ),
      );
    const [column, row] = parts.map((part) =>
      parseInteger(positionToken, "a grid coordinate", 0, LIMITS.gridSide - 1, part),
    );
    addUniqueEntry(
      roomsByPosition,
      `${room.area.name} ${column},${row}`,
      room,
      `a room at ${column},${row} of ${room.area.name}`,
    );
    const likeToken = room.heading.clauses.like?.[0] ?? room.heading.values[0];
    const tileMap =
      tileMaps.get(likeToken.text) ??
      throwParseError(createUnknownNameDiagnostic(likeToken, "room", [...rooms.keys()], ""));
    if (tileMap.rows.length === 0)
      throwParseError(
        createInvalidLikeDiagnostic(likeToken.source, `room ${likeToken.text} has no tile map of its own`),
      );
    return { ...room, column, row, tileMap };
  });
  // `localeCompare` is avoided, because the order must not depend on the locale.
  const compareNames = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return gridRooms
    .sort((a, b) => compareNames(a.area.name, b.area.name) || a.row - b.row || a.column - b.column)
    .map((gridRoom, index) => ({ ...gridRoom, index }));
}

/** An `exit` statement connects both rooms, and overrides their grid neighbours. */
function resolveExits(
  gridRooms: readonly GridRoom[],
  scope: NameScope,
  collector: DiagnosticCollector,
): Room["exits"][] {
  const explicitExits = new Map<string, { readonly to: number; readonly source: SourceLocation }>();
  for (const gridRoom of gridRooms) {
    const statements = gridRoom.statements.filter(({ keyword }) => keyword === "exit");
    collector.mapWithRecovery(statements, (statement) => {
      const { values, source } = statement;
      const side = resolveName(values[0], "side", SIDES, "") as Side;
      const targetRoom = resolveRoom(getClauseValue(statement, "to"), scope);
      if (listOpenings(gridRoom.tileMap.rows, side).length === 0)
        throwParseError(createMissingOpeningDiagnostic(values[0]));
      const addExit = (from: IndexedRoom, exitSide: Side, to: IndexedRoom): void => {
        const key = `${from.index} ${exitSide}`;
        if (explicitExits.get(key)?.to !== to.index)
          addUniqueEntry(explicitExits, key, { to: to.index, source }, `${from.name}'s ${exitSide} exit`);
      };
      addExit(gridRoom, side, targetRoom);
      addExit(targetRoom, OPPOSITE_SIDE[side], gridRoom);
    });
  }
  const grid = new Map(
    gridRooms.map((gridRoom) => [`${gridRoom.area.name} ${gridRoom.column},${gridRoom.row}`, gridRoom.index]),
  );
  return gridRooms.map(({ index, area, column, row, tileMap }) => {
    const exits: Partial<Record<Side, number>> = {};
    for (const side of SIDES) {
      const to =
        explicitExits.get(`${index} ${side}`)?.to ??
        grid.get(`${area.name} ${column + SIDE_OFFSETS[side][0]},${row + SIDE_OFFSETS[side][1]}`);
      if (to !== undefined && listOpenings(tileMap.rows, side).length > 0) exits[side] = to;
    }
    return exits;
  });
}

function parsePinnedPoints({ values, source }: RoomStatement): Point[] {
  if (values.length > SPAWN_POINT_COUNT)
    throwParseError(createOverLimitDiagnostic(source, "pinned spawn points", values.length, SPAWN_POINT_COUNT));
  const tiles: CellRectangle[] = [];
  for (const token of values) {
    const tile = parseTileCoordinates(token);
    if (tiles.some((previousTile) => rectanglesOverlap(tile, previousTile)))
      throwParseError(createSpawnPointOverlapDiagnostic(token));
    tiles.push(tile);
  }
  return tiles.map(convertCellsToPoint);
}

function resolveStart(gridRooms: readonly IndexedRoom[]): EntryPoint {
  const [first, second] = gridRooms.flatMap((gridRoom) => {
    const statement = findStatement(gridRoom, "start");
    return statement ? [{ gridRoom, statement }] : [];
  });
  if (!first)
    throwParseError(createMissingStatementDiagnostic(gridRooms[0].source, "`start` statement", "start at 15,5"));
  if (second) throwParseError(createDuplicateDiagnostic(second.statement.source, "`start`", first.statement.source));
  return { room: first.gridRoom.index, ...resolvePoint(first.gridRoom.tileMap, getClauseValue(first.statement, "at")) };
}

/** Reports markers that no statement uses. They would become floor, although the author may have intended a wall. */
function checkUnusedMarkers({ lines, markers, usedMarkers }: TileMap, collector: DiagnosticCollector): void {
  for (const [marker, [{ column, row }]] of markers) {
    const { source } = lines[row];
    if (!usedMarkers.has(marker))
      collector.addError(createUnusedMarkerDiagnostic({ ...source, column: source.column + column }, marker));
  }
}
