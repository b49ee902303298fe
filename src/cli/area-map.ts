/** Renders the map of an area, with each room at its grid position. */

import {
  CELL_HEIGHT,
  CELL_WIDTH,
  ROOM_HEIGHT,
  ROOM_WIDTH,
  type SpriteFrame,
  WHITE,
} from "../adventure/display/index.ts";
import type { GameTables } from "../adventure/schema/tables.ts";
import { listFeatureSprites } from "../adventure/tables/feature.ts";
import type { Gate, Point, Room } from "../adventure/world/index.ts";
import { Canvas, GLYPH_WIDTH } from "./canvas.ts";

const ROOM_GAP = 2;
const LABEL_HEIGHT = 8;
const COLOURS = { background: 0x02, label: 0x0c, safe: 0xcc, unsafe: 0x44 };

/**
 * For each gate kind, returns true if the pixel at offset `x`, `y` from the gate's top left is drawn in its row's
 * colour.
 */
const GATE_PATTERNS: Readonly<Record<Gate["kind"], (x: number, y: number) => boolean>> = {
  door: (x) => x % 4 < 2,
  locked: (x, y) => x % 4 < 2 || y % 4 === 0,
  cracked: (x, y) => (x + y) % 4 !== 0,
  terrain: (x, y) => (y + (x >> 2)) % 2 === 0,
};

/** Returns the top left pixel of the room at `column`, `row`. The grid reserves `LABEL_HEIGHT` above each room. */
export const getRoomOrigin = (column: number, row: number): Point => ({
  x: ROOM_GAP + column * (ROOM_WIDTH + ROOM_GAP),
  y: LABEL_HEIGHT + row * (ROOM_HEIGHT + LABEL_HEIGHT),
});

export const getPreviewFrame = ({ artwork, animations }: GameTables, animationIndex: number): SpriteFrame =>
  artwork.actors[animations.unbanked.animations[animationIndex].down];

function drawWalls(
  canvas: Canvas,
  origin: Point,
  rows: readonly string[],
  { floor, colours, gates, terrainPatches }: Room,
): void {
  canvas.fillRectangle(origin.x, origin.y, ROOM_WIDTH, ROOM_HEIGHT, floor);
  for (const [row, cells] of rows.entries()) {
    for (const [column, cell] of [...cells].entries()) {
      if (cell === "#")
        canvas.fillRectangle(
          origin.x + column * CELL_WIDTH,
          origin.y + row * CELL_HEIGHT,
          CELL_WIDTH,
          CELL_HEIGHT,
          colours[row],
        );
    }
  }
  for (const { kind, cells } of [
    ...gates,
    ...terrainPatches.map(({ cells }) => ({ kind: "terrain" as const, cells })),
  ]) {
    const [left, top] = [origin.x + cells.column * CELL_WIDTH, origin.y + cells.row * CELL_HEIGHT];
    for (let y = 0; y < cells.rows * CELL_HEIGHT; y++) {
      const colour = colours[cells.row + Math.floor(y / CELL_HEIGHT)];
      for (let x = 0; x < cells.columns * CELL_WIDTH; x++)
        if (GATE_PATTERNS[kind](x, y)) canvas.fillRectangle(left + x, top + y, 1, 1, colour);
    }
  }
}

function drawRoom(canvas: Canvas, tables: GameTables, roomIndex: number, showSpawnPoints: boolean): void {
  const { world, artwork } = tables;
  const { objectsByRoom } = tables.objects;
  const { getTypeIndex } = tables.enemies;
  const { hero } = tables.animations;
  const room = world.rooms[roomIndex];
  const origin = getRoomOrigin(room.column, room.row);
  const drawSprite = ({ x, y }: Point, frame: SpriteFrame): void =>
    canvas.drawSprite(origin.x + x, origin.y + y, frame);
  const suffix = room.dark ? ", dark" : "";
  canvas.drawText(
    origin.x,
    origin.y - 6,
    room.name.slice(0, ROOM_WIDTH / GLYPH_WIDTH - suffix.length) + suffix,
    COLOURS.label,
  );
  drawWalls(canvas, origin, world.layouts[room.layout].rows, room);
  for (const roomObject of objectsByRoom.get(room) ?? [])
    drawSprite(roomObject, getPreviewFrame(tables, roomObject.animation));
  for (const { position, animation } of listFeatureSprites(tables.usedFeatures, roomIndex))
    if (position) drawSprite(position, getPreviewFrame(tables, animation));
  if (world.start.room === roomIndex) drawSprite(world.start, artwork.hero[hero.firstFrames[2]]);

  const spawnPoints = world.areas[room.area].spawnPoints;
  const isSafe = (index: number): boolean => (room.spawnMask & (1 << index)) !== 0;
  if (showSpawnPoints) {
    for (const [index, { x, y }] of spawnPoints.entries()) {
      canvas.fillRectangle(origin.x + x, origin.y + y, 8, 8, isSafe(index) ? COLOURS.safe : COLOURS.unsafe);
      canvas.drawText(origin.x + x + 2, origin.y + y + 1, String(index + 1), isSafe(index) ? 0 : WHITE);
    }
    return;
  }
  const safePoints = spawnPoints.filter((_, index) => isSafe(index));
  for (const [index, name] of room.roster.enemyTypes.entries())
    drawSprite(safePoints[index], getPreviewFrame(tables, tables.animations.unbanked.byEnemyType[getTypeIndex(name)]));
}

/** Returns the map of area `areaIndex` as a PNG. `showSpawnPoints` draws the spawn points instead of the enemies. */
export function renderAreaPng(tables: GameTables, areaIndex: number, showSpawnPoints: boolean): Uint8Array {
  const { areas, rooms } = tables.world;
  const endCorner = getRoomOrigin(areas[areaIndex].columns, areas[areaIndex].rows);
  const height = endCorner.y - LABEL_HEIGHT + ROOM_GAP;
  const canvas = new Canvas(endCorner.x, height);
  canvas.fillRectangle(0, 0, endCorner.x, height, COLOURS.background);
  for (const [roomIndex, room] of rooms.entries())
    if (room.area === areaIndex) drawRoom(canvas, tables, roomIndex, showSpawnPoints);
  return canvas.encodePng();
}
