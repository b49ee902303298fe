/** The screen layout, in scanlines from the start of VSYNC, and the HUD's graphics. */

import type { Glyph } from "../../assets/model.ts";
import { OVERSCAN_LINE } from "../../vcs/hardware.ts";
import { FONT_ROWS, getGlyph } from "./font.ts";
import { ROOM_HEIGHT, TEXT_COLUMNS } from "./geometry.ts";
import {
  type Band,
  type ExploredMapBand,
  type Font,
  type GraphicsData,
  type SpriteFrame,
  type TextBand,
  type TextScreen,
  WHITE,
} from "./graphics.ts";

export const HUD_LINE = 41;
export const ROOM_LINE = OVERSCAN_LINE - 2 * ROOM_HEIGHT;

/** On a text screen or a blank screen, the kernel's lines before this one are reserved for the SaveKey driver. */
export const TEXT_SETUP_LINE = 46;
export const TEXT_SCREEN_LINE = TEXT_SETUP_LINE + 1;
export const TEXT_SCREEN_HEIGHT = OVERSCAN_LINE - TEXT_SCREEN_LINE - 1;

export const HEART = { x: 6, colour: 0x46, rows: [0x6c, 0xfe, 0xfe, 0xfe, 0x7c, 0x38, 0x10, 0x00] };
export const ICON_X = 120;

/** The scanlines of the health bar: the current health, above an underline whose length is the maximum health. */
export const HEALTH_BAR_LINES = [0x00, 0x4a, 0x48, 0x46, 0x44, 0x00, 0x06, 0x00].map((colour, line) => ({
  colour,
  showsMaximum: line === 6,
}));

/** Returns the font's digits and a blank, stretched to the HUD's height. */
export const listHudDigits = (font?: Font): number[][] =>
  [..."0123456789 "].map((digit) => [...[0, 1, 1, 2, 3, 3, 4].map((row) => getGlyph(digit, font).body[row] & ~1), 0]);

/**
 * Pads a frame to 8 rows with blank rows at the bottom. They are white, because the sword takes the colour of the
 * hero's row.
 */
export const padFrame = ({ rows, colours }: SpriteFrame): SpriteFrame => ({
  rows: Array.from({ length: 8 }, (_, row) => rows[row] ?? 0),
  colours: Array.from({ length: 8 }, (_, row) => colours[row] ?? WHITE),
});

/** The x coordinate of the left edge of text and bitmap bands. */
export const TEXT_X = 56;
export const MIN_GAP_LINES = 2;
export const MAP_X = 48;
export const MAX_MAP_SIZE = 16;
export const MAP_ROW_LINES = 4;

/** The number of blank scanlines at the top of each kind of band, in which the kernel prepares it. */
export const BAND_SETUP_LINES: Readonly<Record<Band["kind"], number>> = {
  text: 13,
  bitmap: 2,
  map: 4,
  exploredMap: 4,
  gap: 0,
};

type TextGraphics = Pick<GraphicsData, "maps" | "font">;

export const getMapRowCount = ({ maps }: TextGraphics): number => Math.max(1, ...maps.map((map) => map.length));

/** Returns the position of a map's top-left room when the map is centred in the map band. */
export function getMapOrigin(
  graphics: TextGraphics,
  mapIndex: number,
): { readonly column: number; readonly row: number } {
  const map = graphics.maps[mapIndex];
  const columnCount = Math.max(...map.map((row) => row.length));
  return { column: (MAX_MAP_SIZE - columnCount) >> 1, row: (getMapRowCount(graphics) - map.length) >> 1 };
}

/** The geometry of a map of visited rooms, in line pairs. At most `maxRows` rows of rooms are visible. */
export const EXPLORED_MAP = { pairsPerRow: 8, maxRows: 8, markerPairs: { first: 2, count: 4 } };

export const countVisibleRows = ({ lines }: ExploredMapBand): number =>
  Math.min(lines.length / EXPLORED_MAP.pairsPerRow, EXPLORED_MAP.maxRows);

export function getBandHeight(band: Band, graphics: TextGraphics): number {
  if (band.kind === "exploredMap")
    return BAND_SETUP_LINES.exploredMap + 2 * EXPLORED_MAP.pairsPerRow * countVisibleRows(band) + 1;
  if (band.kind === "gap") return band.lineCount;
  if (band.kind === "map") return BAND_SETUP_LINES.map + MAP_ROW_LINES * getMapRowCount(graphics) + 1;
  const rowCount = band.kind === "text" ? FONT_ROWS + Number(hasDescender(band.text, graphics.font)) : band.rows.length;
  return BAND_SETUP_LINES[band.kind] + 2 * rowCount;
}

export const getTextScreenHeight = (textScreen: TextScreen, graphics: TextGraphics): number =>
  textScreen.reduce((sum, band) => sum + getBandHeight(band, graphics), 0);

/** A cell that holds an invalid glyph index causes page-crossing reads, so such a band needs one spare scanline. */
const readsCells = (band: Band): boolean =>
  band.kind === "map" || band.kind === "exploredMap" || (band.kind === "text" && band.text.includes("_"));

export const getReservedHeight = (textScreen: TextScreen, graphics: TextGraphics): number =>
  getTextScreenHeight(textScreen, graphics) + textScreen.filter(readsCells).length;

/** Returns `textScreen` with a leading gap band that centres its visible lines vertically. */
export function centreTextScreen(textScreen: TextScreen, graphics: TextGraphics): TextScreen {
  const setupLines = textScreen.length > 0 ? BAND_SETUP_LINES[textScreen[0].kind] : 0;
  const lineCount =
    (TEXT_SCREEN_HEIGHT - getTextScreenHeight(textScreen, graphics) - setupLines - (TEXT_SCREEN_LINE - HUD_LINE)) >> 1;
  return lineCount > 1 ? [{ kind: "gap", lineCount }, ...textScreen] : textScreen;
}

/** In encoded text, a byte with this bit set is an index into `display.cells`; any other byte is a glyph index. */
export const CELL_FLAG = 0x80;

/** What a column of a text band shows: a glyph, or the index of the cell in `display.cells` that selects one. */
export type Column = Glyph | number;

export function layOutText({ text, firstCell = 0 }: TextBand, font?: Font): Column[] {
  const characters = [...text];
  const indent = (TEXT_COLUMNS - characters.length) >> 1;
  let cellIndex = firstCell;
  return Array.from({ length: TEXT_COLUMNS }, (_, column) => {
    const character = characters[column - indent] ?? " ";
    return character === "_" ? cellIndex++ : getGlyph(character, font);
  });
}

/** Accents occupy the last set-up lines of a text band: three scanlines, then a blank one. */
export const ACCENT_LINES = 4;

/** Returns the three scanlines of a glyph's accent, from top to bottom. Its two rows overlap in the middle one. */
export const listAccentLines = ({ accent: [top, bottom] }: Glyph): number[] => [top, top | bottom, bottom];

/** A descender makes its text band two scanlines taller. */
export const hasDescender = (text: string, font?: Font): boolean =>
  [...text.replace(/[_\s]/g, "")].some((character) => getGlyph(character, font).descender !== 0);
