/** The room editor. */
import { type Signal, signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { COLUMNS, ROWS, SIDES, TILE } from "../../../adventure/world/geometry.ts";
import {
  computeSpawnPointStatuses,
  type Side,
  type SpawnPointStatus,
  type World,
} from "../../../adventure/world/index.ts";
import { paintWalls } from "../edit/doorways.ts";
import { findNeighbour, getWallRows, type IndexedRoom, listRoomsSharingTileMap } from "../edit/room-index.ts";
import { replaceCells, unshareTileMap } from "../edit/rooms.ts";
import { addPlacement, findOccupantSource, type Placement, removeStatementByLocation } from "../edit/statements.ts";
import { EditError } from "../edit/text-edits.ts";
import { applyEdit, draftWorld, latestBuild, roomIndex, selectedRoomName, showRoom } from "../store.ts";
import { Canvas, type Stroke } from "./canvas.tsx";
import { Dropdown, useShortcuts } from "./components.tsx";
import { RenameForm, RoomContents, SpawnPointList } from "./inspector.tsx";
import { RoomGraphic } from "./room-graphic.tsx";

/** The shortcut key of each tool. */
const TOOL_SHORTCUTS = { Wall: "b", Floor: "e", Door: "o", Item: "i", Stairs: "t", Other: "g" } as const;
type Tool = keyof typeof TOOL_SHORTCUTS;

const DOOR_PLACEMENTS: Readonly<Record<string, Placement>> = {
  locked: { kind: "locked" },
  "opened by a bomb": { kind: "cracked" },
  "closed until cleared": { kind: "door", until: "cleared" },
  "closed until a switch": { kind: "door", until: "switch" },
};

const SIDE_ARROWS: Readonly<Record<Side, string>> = { north: "▲", east: "▶", south: "▼", west: "◀" };

const activeTool: Signal<Tool> = signal("Wall");
const selectedVariant: Signal<string> = signal("");

/** Returns the placements that the active tool offers, keyed by label. */
function listPlacements(room: IndexedRoom): Map<string, Placement> {
  const items = Object.entries(latestBuild.value.symbols?.items ?? {});
  const otherRooms = roomIndex.value.rooms.filter((otherRoom) => otherRoom !== room);
  const placementsByTool: Partial<Record<Tool, [string, Placement][]>> = {
    Door: Object.entries(DOOR_PLACEMENTS),
    Item: items.map(([item, { isPersistent }]) => [item, { kind: "item", item, isPersistent }]),
    Stairs: otherRooms.map((to) => [to.name, { kind: "stairs", to }]),
    Other: (["sign", "switch", "start", "goal"] as const).map((kind) => [kind, { kind }]),
  };
  return new Map(placementsByTool[activeTool.value]);
}

/** Runs the build's spawn point check on room `index`, with its walls replaced by `rows`. */
function computeEditedSpawnStatuses(world: World, index: number, rows: readonly string[]): SpawnPointStatus[] {
  const editedRoom = { ...world.rooms[index], layout: 0 };
  // For the other rooms, only the destinations of their stairs affect the result.
  const rooms = world.rooms.map(({ objects }, otherIndex) =>
    otherIndex === index ? editedRoom : { ...editedRoom, objects },
  );
  // `world` may be from an earlier build, with an enemy type that game.ts no longer defines.
  const { symbols } = latestBuild.value;
  const areEnemiesDefined = editedRoom.roster.enemyTypes.every((enemyType) => symbols?.enemies[enemyType]);
  return computeSpawnPointStatuses({ ...world, rooms, layouts: [{ rows }] }, areEnemiesDefined ? symbols : undefined)[
    index
  ];
}

function NeighbourLinks({ room }: { readonly room: IndexedRoom }): JSX.Element {
  const buttons = SIDES.map((side) => {
    const neighbour = findNeighbour(roomIndex.value, room.area.name, room.column, room.row, side);
    return (
      neighbour && (
        <button
          type="button"
          key={side}
          class={`neighbour ${side}`}
          title={`Go ${side} to ${neighbour.name}`}
          onClick={() => showRoom(neighbour.name)}
        >
          {SIDE_ARROWS[side]} <span>{neighbour.name}</span>
        </button>
      )
    );
  });
  return <>{buttons}</>;
}

function ToolHint({ room, isPainting }: { readonly room: IndexedRoom; readonly isPainting: boolean }): JSX.Element {
  const sharingRoomNames = listRoomsSharingTileMap(roomIndex.value, room).map(({ name }) => name);
  if (sharingRoomNames.length === 0 || !isPainting) {
    const instructions = isPainting
      ? "Drag to paint; drag with the right button to erase"
      : "Click to add; right-click to remove";
    return <p class="hint">{instructions}. Each change is saved immediately.</p>;
  }
  return (
    <p class="hint warning">
      Painting here also changes {sharingRoomNames.join(", ")}.{" "}
      {room.tileMapLines.length === 0 && (
        <button type="button" onClick={() => applyEdit((editor) => unshareTileMap(editor, roomIndex.value, room))}>
          Unshare the tile map
        </button>
      )}
    </p>
  );
}

export function RoomView({ room }: { readonly room: IndexedRoom }): JSX.Element {
  const activeStroke = useSignal<Stroke | undefined>(undefined);
  const createToolSelector = (name: Tool) => (): void => {
    activeTool.value = name;
  };
  const tools = Object.keys(TOOL_SHORTCUTS) as Tool[];
  useShortcuts(Object.fromEntries(tools.map((name) => [TOOL_SHORTCUTS[name], createToolSelector(name)])));

  const world = draftWorld.value;
  const index = world?.rooms.findIndex(({ name }) => name === room.name) ?? -1;
  const resolvedRoom = world?.rooms[index];
  const isPainting = activeTool.value === "Wall" || activeTool.value === "Floor";
  const brushWidth = isPainting ? 1 : TILE.columns;
  // If the draft world could not be created, `world` is the last build's, and its source lines may be stale.
  const isCurrent = world !== latestBuild.value.world;
  const getStrokeCharacter = ({ isErasing }: Stroke): "#" | "." =>
    isErasing || activeTool.value === "Floor" ? "." : "#";
  const options = listPlacements(room);
  const activeVariant = options.has(selectedVariant.value) ? selectedVariant.value : [...options.keys()][0];
  const applyStroke = (stroke: Stroke): void =>
    applyEdit((editor) => {
      const placement = options.get(activeVariant);
      const cell = stroke.cells[stroke.cells.length - 1];
      const occupant =
        resolvedRoom && isCurrent
          ? findOccupantSource(resolvedRoom, { ...cell, columns: brushWidth, rows: 1 })
          : undefined;
      if (occupant && stroke.isErasing && stroke.cells.length === 1)
        removeStatementByLocation(editor, roomIndex.value, occupant);
      else if (!isPainting && stroke.isErasing)
        throw new EditError(`Cell ${cell.column},${cell.row} has no object or gate. The Floor tool erases walls.`);
      else if (isPainting) paintWalls(editor, roomIndex.value, room, stroke.cells, getStrokeCharacter(stroke));
      else if (occupant)
        throw new EditError(`Cell ${cell.column},${cell.row} is occupied. Right-click to remove its object or gate.`);
      else if (placement) addPlacement(editor, roomIndex.value, room, cell, placement);
      else throw new EditError(`The ${activeTool.value} tool has no options in this game yet.`);
    });

  const paintStroke = isPainting ? activeStroke.value : undefined;
  const walls = getWallRows(
    paintStroke
      ? { ...room, cells: replaceCells(room.cells, paintStroke.cells, getStrokeCharacter(paintStroke)) }
      : room,
  );
  const statuses = world && resolvedRoom ? computeEditedSpawnStatuses(world, index, walls) : [];
  const spawnPoints = statuses.flatMap((status, pointIndex) =>
    world && resolvedRoom ? [{ ...world.areas[resolvedRoom.area].spawnPoints[pointIndex], status }] : [],
  );

  return (
    <section class="view" aria-label="Room">
      <div class="toolbar">
        <Dropdown
          label="Room"
          options={roomIndex.value.rooms.map(({ name }) => name)}
          value={room.name}
          onSelect={(name) => {
            selectedRoomName.value = name;
          }}
        />
        <fieldset class="segments" aria-label="Tool">
          {tools.map((name) => (
            <button
              type="button"
              key={name}
              aria-pressed={activeTool.value === name}
              title={`${name} (${TOOL_SHORTCUTS[name].toUpperCase()})`}
              onClick={createToolSelector(name)}
            >
              {name}
            </button>
          ))}
        </fieldset>
        {!isPainting && (
          <Dropdown
            label={activeTool.value === "Stairs" ? "To" : "Kind"}
            options={[...options.keys()]}
            value={activeVariant}
            onSelect={(name) => {
              selectedVariant.value = name;
            }}
          />
        )}
      </div>
      <div class="workspace">
        <div class="editor-pane">
          <div class="room">
            <NeighbourLinks room={room} />
            <Canvas
              label={`The walls of ${room.name}`}
              columns={COLUMNS}
              rows={ROWS}
              brushWidth={brushWidth}
              onDrag={(stroke) => {
                activeStroke.value = stroke;
              }}
              onStroke={applyStroke}
            >
              <RoomGraphic room={room} walls={walls} resolvedRoom={resolvedRoom} spawnPoints={spawnPoints} />
            </Canvas>
          </div>
        </div>
        <div class="inspector">
          <RoomContents room={room} />
          <SpawnPointList room={room} spawns={spawnPoints} />
          <RenameForm room={room} />
        </div>
      </div>
      <ToolHint room={room} isPainting={isPainting} />
    </section>
  );
}
