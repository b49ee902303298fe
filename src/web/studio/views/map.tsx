/** An area's rooms, laid out on its grid. */
import type { HTMLAttributes, JSX } from "preact";
import { COLUMNS, ROWS } from "../../../adventure/world/geometry.ts";
import { LIMITS } from "../../../adventure/world/index.ts";
import { findStatement } from "../../../adventure/world/rooms/parse.ts";
import { deleteRoomAndExits } from "../edit/doorways.ts";
import { findRoom, type IndexedRoom } from "../edit/room-index.ts";
import { addRoom, type Cell, listCells, moveRoom } from "../edit/rooms.ts";
import { EditError } from "../edit/text-edits.ts";
import {
  applyEdit,
  draftWorld,
  listRoomProblems,
  roomIndex,
  selectedRoom,
  selectedRoomName,
  showRoom,
} from "../store.ts";
import { ARROW_KEY_OFFSETS, Dropdown, ignoreRepeatedClicks, NameForm } from "./components.tsx";
import { RoomGraphic } from "./room-graphic.tsx";

function moveRoomByName(name: string, { column, row }: Cell): void {
  const movedRoom = roomIndex.value.rooms.find((room) => room.name === name);
  const isInsideGrid = Math.min(column, row) >= 0 && Math.max(column, row) < LIMITS.gridSide;
  if (movedRoom && isInsideGrid) applyEdit((editor) => moveRoom(editor, roomIndex.value, movedRoom, column, row));
}

const addRoomToArea = (area: string, { column, row }: Cell): void =>
  applyEdit((editor) => {
    selectedRoomName.value = addRoom(editor, roomIndex.value, area, column, row);
  });

function addArea(name: string): void {
  applyEdit((editor) => {
    if (roomIndex.value.areas.includes(name)) throw new EditError(`An area named ${name} already exists.`);
    selectedRoomName.value = addRoom(editor, roomIndex.value, name, 0, 0);
  });
}

function removeRoom(removedRoom: IndexedRoom): void {
  applyEdit((editor) => {
    deleteRoomAndExits(editor, roomIndex.value, removedRoom);
    selectedRoomName.value =
      roomIndex.value.rooms.find((room) => room.area === removedRoom.area && room !== removedRoom)?.name ?? "";
  });
}

/** Returns the props that position a button at `cell` and make it a drop target for a room. */
const createDropTargetProps = (
  cell: Cell,
): Pick<HTMLAttributes<HTMLButtonElement>, "style" | "onDragOver" | "onDrop"> => ({
  style: { gridColumn: String(cell.column + 1), gridRow: String(cell.row + 1) },
  onDragOver: (event): void => event.preventDefault(),
  onDrop(event): void {
    event.preventDefault();
    moveRoomByName(event.dataTransfer?.getData("text/plain") ?? "", cell);
  },
});

function RoomTile({ room }: { readonly room: IndexedRoom }): JSX.Element {
  const resolvedRoom = draftWorld.value?.rooms.find(({ name }) => name === room.name);
  const enemyCount = findStatement(room, "enemies")?.values.length ?? 0;
  const handleKeyDown = (event: KeyboardEvent): void => {
    const offset = event.shiftKey && ARROW_KEY_OFFSETS[event.key];
    if (offset) moveRoomByName(room.name, { column: room.column + offset.column, row: room.row + offset.row });
    else if (event.key === "Delete" && !event.repeat) removeRoom(room);
    else if (event.key === "Enter") showRoom(room.name);
  };
  const selectRoom = (): void => {
    selectedRoomName.value = room.name;
  };
  return (
    <button
      type="button"
      class={listRoomProblems(room).length > 0 ? "tile invalid" : "tile"}
      aria-label={`Room ${room.name}`}
      aria-current={room === selectedRoom.value}
      draggable
      {...createDropTargetProps(room)}
      onDragStart={(event) => event.dataTransfer?.setData("text/plain", room.name)}
      onFocus={selectRoom}
      onClick={selectRoom}
      onDblClick={() => showRoom(room.name)}
      onKeyDown={handleKeyDown}
    >
      <svg aria-hidden="true" viewBox={`0 0 ${COLUMNS} ${ROWS}`} preserveAspectRatio="none">
        <RoomGraphic room={room} walls={room.cells} resolvedRoom={resolvedRoom} spawnPoints={[]} />
      </svg>
      <span>
        {room.name} <i>{"●".repeat(enemyCount)}</i>
      </span>
    </button>
  );
}

export function MapView(): JSX.Element {
  const currentRoom = selectedRoom.value;
  const area = currentRoom?.area.name ?? roomIndex.value.areas[0] ?? "world";
  const areaRooms = roomIndex.value.rooms.filter((room) => room.area.name === area);
  const [columns, rows] = (["column", "row"] as const).map((axis) =>
    Math.min(LIMITS.gridSide, Math.max(-1, ...areaRooms.map((room) => room[axis])) + 2),
  );
  const emptyCells = listCells({ column: 0, row: 0, columns, rows }).filter(
    (cell) => !findRoom(roomIndex.value, area, cell.column, cell.row),
  );
  const selectArea = (name: string): void => {
    selectedRoomName.value = roomIndex.value.rooms.find((room) => room.area.name === name)?.name ?? "";
  };
  return (
    <section class="view" aria-label="Map">
      <div class="toolbar">
        <Dropdown label="Area" options={roomIndex.value.areas} value={area} onSelect={selectArea} />
        <NameForm label="New area" onSubmit={addArea} />
        <span class="gap" />
        <button type="button" disabled={!currentRoom} onClick={() => showRoom(currentRoom?.name ?? "")}>
          Open {currentRoom?.name}
        </button>
        <button
          type="button"
          disabled={!currentRoom}
          onClick={ignoreRepeatedClicks(() => currentRoom && removeRoom(currentRoom))}
        >
          Delete room
        </button>
      </div>
      <div class="map" style={{ gridTemplateColumns: `repeat(${columns}, minmax(72px, 190px))` }}>
        {areaRooms.map((room) => (
          <RoomTile key={room.name} room={room} />
        ))}
        {emptyCells.map((cell) => (
          <button
            type="button"
            key={`${cell.column},${cell.row}`}
            class="tile vacant"
            aria-label={`Add a room at ${cell.column},${cell.row}`}
            {...createDropTargetProps(cell)}
            onClick={ignoreRepeatedClicks(() => addRoomToArea(area, cell))}
          >
            +
          </button>
        ))}
      </div>
      <p class="hint">
        Double-click a room to open it. Drag it, or press <kbd>Shift</kbd> and an arrow, to move it.
      </p>
    </section>
  );
}
