/** Renders a room as SVG, one unit per cell. */
import type { JSX } from "preact";
import { CELL_HEIGHT, CELL_WIDTH, COLUMNS, ROWS, TILE } from "../../../adventure/world/geometry.ts";
import type { Point, Room, RoomObject, SpawnPointStatus } from "../../../adventure/world/index.ts";
import type { IndexedRoom } from "../edit/room-index.ts";
import { draftWorld, latestBuild, listRoomProblems } from "../store.ts";
import { Bitmap, formatCssColour, formatFrameRows } from "./components.tsx";

export interface SpawnPoint extends Point {
  readonly status: SpawnPointStatus;
}

export interface RoomGraphicProps {
  readonly room: IndexedRoom;
  readonly walls: readonly string[];
  /** The room with its statements resolved. Undefined until they parse. */
  readonly resolvedRoom: Room | undefined;
  readonly spawnPoints: readonly SpawnPoint[];
}

/** Returns an SVG transform with its origin at `x`, `y`, in which a tile is 8 by 8 units. */
const formatTileTransform = ({ x, y }: Point): string =>
  `translate(${x / CELL_WIDTH} ${y / CELL_HEIGHT}) scale(${TILE.columns / 8} ${TILE.rows / 8})`;

function ObjectSprite({ position, sprite }: { readonly position: Point; readonly sprite: string }): JSX.Element {
  const frame = latestBuild.value.world?.sprites.find(({ name }) => name === sprite)?.poses[0]?.frames[0];
  return (
    <g transform={formatTileTransform(position)}>
      {frame ? (
        <Bitmap rows={formatFrameRows(frame)} colours={frame.colours} />
      ) : (
        <text class="label" x={4} y={5.5}>
          {sprite.slice(0, 2)}
        </text>
      )}
    </g>
  );
}

const getObjectSpriteName = (roomObject: RoomObject): string =>
  roomObject.kind === "item"
    ? (latestBuild.value.cartridge?.itemSprites[roomObject.item] ?? roomObject.item)
    : ("sprite" in roomObject && roomObject.sprite) || roomObject.kind;

export function RoomGraphic({ room, walls, resolvedRoom, spawnPoints }: RoomGraphicProps): JSX.Element {
  const world = draftWorld.value;
  const errorRows = listRoomProblems(room)
    .map(({ source }) => room.tileMapLines.findIndex((line) => line.source.line === source?.line))
    .filter((row) => row >= 0);
  return (
    <>
      <rect width={COLUMNS} height={ROWS} fill={formatCssColour(resolvedRoom?.floor ?? 0)} />
      <Bitmap rows={walls} colours={resolvedRoom?.colours ?? []} />
      {resolvedRoom?.gates.map(({ kind, cells }, index) => (
        <rect
          key={index}
          class={`gate ${kind}`}
          x={cells.column}
          y={cells.row}
          width={cells.columns}
          height={cells.rows}
        />
      ))}
      {spawnPoints.map((spawnPoint, index) => (
        <g
          key={index}
          class={spawnPoint.status === "safe" ? "spawn safe" : "spawn unsafe"}
          transform={formatTileTransform(spawnPoint)}
        >
          <rect x={0.5} y={0.5} width={7} height={7} rx={1.5} />
          <text x={4} y={5.7}>
            {index + 1}
          </text>
        </g>
      ))}
      {resolvedRoom?.objects.map((roomObject, index) => (
        <ObjectSprite key={index} position={roomObject} sprite={getObjectSpriteName(roomObject)} />
      ))}
      {world && world.rooms[world.start.room] === resolvedRoom && <ObjectSprite position={world.start} sprite="hero" />}
      {errorRows.map((row, index) => (
        <rect key={index} class="invalid" y={row} width={COLUMNS} height={1} />
      ))}
    </>
  );
}
