/** Rejects graphics that the kernels cannot display. */

import { TEXT_CELLS } from "./display.ts";
import { countColumns } from "./font.ts";
import { HERO_HEIGHT, ICON_HEIGHT, MAX_ACTOR_HEIGHT, ROOM_ROWS, TEXT_COLUMNS } from "./geometry.ts";
import { type Band, type GraphicsData, GraphicsError, type SpriteFrame } from "./graphics.ts";
import { getReservedHeight, MAX_MAP_SIZE, MIN_GAP_LINES, TEXT_SCREEN_HEIGHT } from "./screen-layout.ts";

/** The maximum length of each array of `GraphicsData`. */
export const GRAPHICS_LIMITS: Readonly<
  Record<Exclude<keyof GraphicsData, "actors" | "spriteBanks" | "font" | "hud" | "actorSlotCount">, number>
> = {
  hero: 63,
  icons: 255,
  colourSchemes: 256,
  textScreens: 1024,
  maps: 64,
};

const BITMAP_ROW_BYTES = 6;

function assertGraphics(condition: boolean, message: string): void {
  if (!condition) throw new GraphicsError(message);
}

function checkColourCount(name: string, colourCount: number, rowCount: number): void {
  assertGraphics(colourCount === rowCount, `${name} has ${colourCount} colours; expected ${rowCount}, one per row`);
}

function checkFrames(frames: readonly SpriteFrame[], frameKind: string, maxRows: number): void {
  for (const [index, { rows, colours }] of frames.entries()) {
    const name = `${frameKind} ${index}`;
    assertGraphics(
      rows.length >= 1 && rows.length <= maxRows,
      `${name} has ${rows.length} rows; expected 1 to ${maxRows}`,
    );
    checkColourCount(name, colours.length, rows.length);
  }
}

function checkBand(band: Band): void {
  if (band.kind === "gap") {
    const { lineCount } = band;
    assertGraphics(
      lineCount >= MIN_GAP_LINES,
      `gap band has ${lineCount} scanlines; expected at least ${MIN_GAP_LINES}`,
    );
  } else if (band.kind === "bitmap") {
    assertGraphics(band.rows.length > 0, "bitmap has 0 rows; expected at least 1");
    for (const [index, { length }] of band.rows.entries()) {
      assertGraphics(
        length === BITMAP_ROW_BYTES,
        `bitmap row ${index} has ${8 * length} pixels; expected ${8 * BITMAP_ROW_BYTES}`,
      );
    }
    checkColourCount("bitmap", band.colours.length, band.rows.length);
  } else if (band.kind === "text") {
    const { text, firstCell = 0, inkCell = 0 } = band;
    assertGraphics(
      countColumns(text) <= TEXT_COLUMNS,
      `text line "${text}" has ${countColumns(text)} characters; expected at most ${TEXT_COLUMNS}`,
    );
    const lastCell = Math.max(inkCell, firstCell + text.split("_").length - 2);
    assertGraphics(
      lastCell < TEXT_CELLS,
      `text line "${text}" uses cell ${lastCell}; expected an index below ${TEXT_CELLS}`,
    );
  }
}

/** Throws a `GraphicsError` for the first limit that `graphics` exceeds. */
export function checkGraphics(graphics: GraphicsData): void {
  for (const [key, maxLength] of Object.entries(GRAPHICS_LIMITS)) {
    const { length } = graphics[key as keyof typeof GRAPHICS_LIMITS];
    assertGraphics(length <= maxLength, `graphics table "${key}" has ${length} entries; expected at most ${maxLength}`);
  }
  checkFrames(graphics.hero, "hero frame", HERO_HEIGHT);
  checkFrames(graphics.icons, "icon", ICON_HEIGHT);
  checkFrames(graphics.actors, "sprite frame", MAX_ACTOR_HEIGHT);
  for (const [index, { walls }] of graphics.colourSchemes.entries()) {
    checkColourCount(`the wall of colour scheme ${index}`, walls.length, ROOM_ROWS);
  }
  for (const [index, map] of graphics.maps.entries()) {
    const columnCount = Math.max(0, ...map.map((row) => row.length));
    assertGraphics(
      columnCount <= MAX_MAP_SIZE && map.length <= MAX_MAP_SIZE,
      `area map ${index} is ${columnCount} x ${map.length} rooms; expected at most ${MAX_MAP_SIZE} x ${MAX_MAP_SIZE}`,
    );
  }
  for (const textScreen of graphics.textScreens) {
    textScreen.forEach(checkBand);
    const lineCount = getReservedHeight(textScreen, graphics);
    const firstLine = textScreen.find((band) => band.kind === "text")?.text ?? "";
    assertGraphics(
      lineCount <= TEXT_SCREEN_HEIGHT,
      `text screen "${firstLine}" is ${lineCount} scanlines tall; expected at most ${TEXT_SCREEN_HEIGHT}`,
    );
  }
}
