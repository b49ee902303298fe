/** Room edits that also update the adjacent rooms, because every exit must lead to a room. */
import {
  COLUMNS,
  getEdgeTile,
  listOpenings,
  OPPOSITE_SIDE,
  ROWS,
  SIDES,
  TILE,
} from "../../../adventure/world/geometry.ts";
import type { Side } from "../../../adventure/world/index.ts";
import { findNeighbour, getWallRows, type IndexedRoom, listRoomsSharingTileMap, type RoomIndex } from "./room-index.ts";
import { type Cell, deleteRoom, listCells, paintCells, replaceCells } from "./rooms.ts";
import { removeStatementAndMarkers, removeUnusedFlags } from "./statements.ts";
import type { TextEditor } from "./text-edits.ts";

/** Returns the adjacent room on `side`, unless its tile map is shared or an `exit` statement applies to that edge. */
function findEditableNeighbour(roomIndex: RoomIndex, room: IndexedRoom, side: Side): IndexedRoom | undefined {
  const neighbour = findNeighbour(roomIndex, room.area.name, room.column, room.row, side);
  const hasExplicitExit = (checkedRoom: IndexedRoom, edge: Side): boolean =>
    roomIndex.rooms.some((otherRoom) =>
      otherRoom.statements.some(
        ({ keyword, values, clauses }) =>
          keyword === "exit" &&
          ((otherRoom === checkedRoom && values[0].text === edge) ||
            (clauses.to?.[0].text === checkedRoom.name && values[0].text === OPPOSITE_SIDE[edge])),
      ),
    );
  if (!neighbour || listRoomsSharingTileMap(roomIndex, neighbour).length > 0) return undefined;
  return hasExplicitExit(room, side) || hasExplicitExit(neighbour, OPPOSITE_SIDE[side]) ? undefined : neighbour;
}

const listEdgeCells = (side: Side, offsets: readonly number[]): Cell[] =>
  offsets.flatMap((offset) => listCells(getEdgeTile(side, offset)));

/** Returns the `cells` that are on the edge `side`, mirrored to the opposite edge. */
function mirrorEdgeCells(cells: readonly Cell[], side: Side): Cell[] {
  const edge = getEdgeTile(side, 0);
  return side === "north" || side === "south"
    ? cells.filter(({ row }) => row === edge.row).map(({ column, row }) => ({ column, row: ROWS - 1 - row }))
    : cells
        .filter(({ column }) => column >= edge.column && column < edge.column + TILE.columns)
        .map(({ column, row }) => ({ column: COLUMNS - 1 - column, row }));
}

/** Sets `cells` to `character`. A doorway that this opens or closes is also updated in the adjacent room. */
export function paintWalls(
  editor: TextEditor,
  roomIndex: RoomIndex,
  room: IndexedRoom,
  cells: readonly Cell[],
  character: "#" | ".",
): void {
  paintCells(editor, room, cells, character);
  const newWalls = getWallRows({ ...room, cells: replaceCells(room.cells, cells, character) });
  for (const side of SIDES) {
    const neighbour = findEditableNeighbour(roomIndex, room, side);
    const [oldOpenings, newOpenings] = [listOpenings(getWallRows(room), side), listOpenings(newWalls, side)];
    if (!neighbour || oldOpenings.length === newOpenings.length) continue;
    paintCells(
      editor,
      neighbour,
      character === "#" ? mirrorEdgeCells(cells, side) : listEdgeCells(OPPOSITE_SIDE[side], newOpenings),
      character,
    );
  }
}

/** Deletes `room` with its flags and the stairs that lead to it, and fills the doorways into it with wall. */
export function deleteRoomAndExits(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom): void {
  deleteRoom(editor, roomIndex, room);
  const removedStatements = [...room.statements];
  for (const otherRoom of roomIndex.rooms.filter((candidate) => candidate !== room)) {
    const side = SIDES.find((edge) => findEditableNeighbour(roomIndex, room, OPPOSITE_SIDE[edge]) === otherRoom);
    if (side) paintCells(editor, otherRoom, listEdgeCells(side, listOpenings(getWallRows(otherRoom), side)), "#");
    for (const statement of otherRoom.statements) {
      const { at, to } = statement.clauses;
      const leadsToDeletedRoom =
        to && statement.keyword !== "exit" ? to[0].text === room.name : at?.every(({ text }) => text === side);
      if (!leadsToDeletedRoom) continue;
      removeStatementAndMarkers(editor, roomIndex, otherRoom, statement);
      removedStatements.push(statement);
    }
  }
  removeUnusedFlags(editor, roomIndex, removedStatements);
}
