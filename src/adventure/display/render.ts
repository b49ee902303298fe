/** The reference renderer: draws the current display record directly. Tests compare the kernels' output with it. */

import { PALETTES, type Palette } from "../../vcs/colours.ts";
import type { Tv } from "../../vcs/tv.ts";
import { actors, getHeadSlot } from "./actors.ts";
import {
  BLANK_SCREEN,
  display,
  FIRST_TEXT_SCREEN,
  hudNumbers,
  ROOM_SCREEN,
  SCREENS_PER_GROUP,
  screenGroup,
  spriteBank,
  TEXT_CELLS,
} from "./display.ts";
import {
  ACTOR_MIRRORED,
  HERO_FLASHING,
  HERO_MIRRORED,
  HIDDEN_RUN,
  ROOM_LEFT_MARGIN,
  RUN_BASES,
  SWORD_HIDDEN,
  TOP_LINE_COUNTER,
  X_POSITION_TABLE,
} from "./encoding.ts";
import { CHARACTERS, getGlyph } from "./font.ts";
import {
  CELL_HEIGHT,
  CELL_WIDTH,
  getWallMask,
  getWallOffset,
  HORIZONTAL_SWORD,
  PROJECTILE_SHAPE,
  ROOM_COLUMNS,
  ROOM_HEIGHT,
  VERTICAL_SWORD,
} from "./geometry.ts";
import {
  type Band,
  type ExploredMapBand,
  type GraphicsData,
  getDominantColour,
  type SpriteFrame,
  WHITE,
} from "./graphics.ts";
import {
  DIGITS_OFFSET,
  getBarLength,
  hasHeart,
  isWideGauge,
  listGaugePositions,
  SHORT_BAR_COLOURS,
} from "./hud-layout.ts";
import * as screen from "./screen-layout.ts";

export const SCREEN_WIDTH = 160;
export const SCREEN_HEIGHT = 212;
/** The scanline of the first row of the rendered image. */
export const FIRST_VISIBLE_LINE = 40;

class Canvas {
  readonly pixels = new Uint8Array(SCREEN_WIDTH * SCREEN_HEIGHT);

  fillRectangle(x: number, line: number, width: number, lineCount: number, colour: number): void {
    for (let row = line - FIRST_VISIBLE_LINE; row < line - FIRST_VISIBLE_LINE + lineCount; row++) {
      this.pixels.fill(colour, row * SCREEN_WIDTH + x, row * SCREEN_WIDTH + x + width);
    }
  }

  /** Draws the 8 pixels of `bits`, with bit 7 leftmost unless `mirrored` is set. */
  drawByte(
    x: number,
    line: number,
    bits: number,
    lineCount: number,
    colour: number,
    mirrored = false,
    scale = 1,
  ): void {
    for (let pixel = 0; pixel < 8; pixel++) {
      if ((bits >> (mirrored ? pixel : 7 - pixel)) & 1)
        this.fillRectangle(x + scale * pixel, line, scale, lineCount, colour);
    }
  }
}

/** Returns one TIA colour byte per pixel, in row-major order. */
export function renderScreen(graphics: GraphicsData, tv: Tv = "ntsc"): Uint8Array {
  const canvas = new Canvas();
  if (display.screen === ROOM_SCREEN) {
    drawHud(canvas, graphics, PALETTES[tv]);
    drawRoom(canvas, graphics, PALETTES[tv]);
  } else if (display.screen !== BLANK_SCREEN) {
    const screenIndex = SCREENS_PER_GROUP * screenGroup.index + display.screen - FIRST_TEXT_SCREEN;
    let line = screen.TEXT_SCREEN_LINE;
    for (const band of screen.centreTextScreen(graphics.textScreens[screenIndex], graphics)) {
      drawBand(canvas, band, line + screen.BAND_SETUP_LINES[band.kind], graphics, PALETTES[tv]);
      line += screen.getBandHeight(band, graphics);
    }
  }
  return canvas.pixels;
}

/** Returns the slots that are drawn in this frame, from top to bottom. */
export function listDrawnSlots(): number[] {
  const slots: number[] = [];
  for (
    let slot = actors.nextOrWait[getHeadSlot()];
    slot !== getHeadSlot() && !slots.includes(slot);
    slot = actors.nextOrWait[slot]
  )
    slots.push(slot);
  return slots.filter((slot) => actors.startCounter[slot] > 0);
}

function drawHud(canvas: Canvas, { icons, font, hud }: GraphicsData, palette: Palette): void {
  const { HEART, HUD_LINE } = screen;
  const digits = screen.listHudDigits(font);
  const drawRows = (x: number, rows: readonly number[], colour: number): void => {
    for (const [row, bits] of rows.entries()) canvas.drawByte(x, HUD_LINE + row, bits, 1, palette(colour));
  };
  const drawDigits = (x: number, values: readonly number[], colour: number): void => {
    for (const [index, digit] of values.entries())
      drawRows(
        x + 4 * index,
        digits[digit].map((bits) => bits << 3),
        colour,
      );
  };
  const drawBarLine = (row: number, cellCount: number, colour: number): void =>
    canvas.fillRectangle(ROOM_LEFT_MARGIN, HUD_LINE + row, CELL_WIDTH * cellCount, 1, palette(colour));
  const itemIcon = icons[display.icon - 1] as SpriteFrame | undefined;
  const drawItem = (x: number): void => {
    if (!itemIcon) return;
    drawRows(x, itemIcon.rows, getDominantColour(itemIcon));
    drawDigits(x + DIGITS_OFFSET, [display.count >> 4, display.count & 15], getDominantColour(itemIcon));
  };

  if (!hud || hasHeart(hud)) drawRows(HEART.x, HEART.rows, HEART.colour);
  if (!hud) {
    for (const [row, { colour, showsMaximum }] of screen.HEALTH_BAR_LINES.entries())
      drawBarLine(row, showsMaximum ? display.maxHealth : display.health, colour);
    drawItem(screen.ICON_X);
    return;
  }
  for (const [row, colour] of hud.hasHealthBar ? SHORT_BAR_COLOURS.entries() : []) {
    const health = row === SHORT_BAR_COLOURS.length - 1 ? display.maxHealth : display.health;
    drawBarLine(row, getBarLength(health, display.maxHealth), colour);
  }
  const positions = listGaugePositions(hud);
  for (const [index, gauge] of hud.gauges.entries()) {
    const x = positions[index];
    if (gauge.kind === "item") {
      drawItem(x);
      continue;
    }
    const { icon, valueIndex, digitCount } = gauge;
    const [ones, hundreds] = valueIndex === undefined ? [display.health] : [...hudNumbers.values].slice(valueIndex);
    const text = String(isWideGauge(gauge) ? 100 * hundreds + ones : ones).padStart(digitCount, "0");
    drawRows(x, icon.rows, getDominantColour(icon));
    drawDigits(x + DIGITS_OFFSET - 4 * (digitCount - 2), [...text].map(Number), getDominantColour(icon));
    if (!isWideGauge(gauge)) continue;
    if (hud.gauges.length > 1 && itemIcon) drawRows(positions[1], itemIcon.rows, getDominantColour(icon));
    return;
  }
}

function drawRoom(canvas: Canvas, graphics: GraphicsData, palette: Palette): void {
  const { floor, walls } = graphics.colourSchemes[display.colourScheme];
  const encodedFrame = display.heroFrame;
  const hero = screen.padFrame(graphics.hero[(encodedFrame & (HERO_FLASHING - 1)) - 1] ?? { rows: [], colours: [] });
  const heroColours = encodedFrame & HERO_FLASHING ? [] : hero.colours;
  const getWallColour = (y: number): number => palette(walls[Math.floor(y / CELL_HEIGHT)]);
  const getHeroColour = (y: number): number => palette(heroColours[y - display.heroY] ?? WHITE);

  const drawSprite = (
    { rows, wide }: SpriteFrame,
    x: number,
    y: number,
    mirrored: boolean,
    getColour: (y: number) => number,
  ): void => {
    // The TIA starts a wide player one pixel late.
    const [left, scale] = wide ? [x + 1, 2] : [x, 1];
    for (const [row, bits] of rows.entries()) {
      canvas.drawByte(
        ROOM_LEFT_MARGIN + left,
        screen.ROOM_LINE + 2 * (y + row),
        bits,
        2,
        getColour(y + row),
        mirrored,
        scale,
      );
    }
  };
  // The kernel updates the sword and the projectile between the two lines of a pair, so they appear one scanline lower.
  const drawMissile = (x: number, y: number, width: number, height: number, getColour: (y: number) => number): void => {
    for (let line = 2 * y + 1; line <= 2 * (y + height) && line < 2 * ROOM_HEIGHT; line++) {
      canvas.fillRectangle(ROOM_LEFT_MARGIN + x, screen.ROOM_LINE + line, width, 1, getColour(line >> 1));
    }
  };

  canvas.fillRectangle(0, screen.ROOM_LINE - 1, SCREEN_WIDTH, 2 * ROOM_HEIGHT + 1, palette(floor));
  for (const row of walls.keys()) {
    for (let column = 0; column < ROOM_COLUMNS; column++) {
      if ((display.cells[getWallOffset(column) + row] & getWallMask(column)) === 0) continue;
      const y = row * CELL_HEIGHT;
      canvas.fillRectangle(
        ROOM_LEFT_MARGIN + column * CELL_WIDTH,
        screen.ROOM_LINE + 2 * y,
        CELL_WIDTH,
        2 * CELL_HEIGHT,
        getWallColour(y),
      );
    }
  }
  if (display.projectileRun !== HIDDEN_RUN) {
    drawMissile(
      display.projectileX,
      display.projectileRun - RUN_BASES.projectile,
      PROJECTILE_SHAPE.width,
      PROJECTILE_SHAPE.height,
      getWallColour,
    );
  }
  for (const slot of listDrawnSlots()) {
    const frame =
      graphics.spriteBanks?.[spriteBank.index].frames[actors.frame[slot]].frame ?? graphics.actors[actors.frame[slot]];
    const encodedX = actors.encodedX[slot];
    const y = TOP_LINE_COUNTER - actors.startCounter[slot];
    drawSprite(
      frame,
      X_POSITION_TABLE.indexOf(encodedX & ~ACTOR_MIRRORED),
      y,
      (encodedX & ACTOR_MIRRORED) !== 0,
      (rowY) => palette(frame.colours[rowY - y]),
    );
  }
  if (display.swordSize !== SWORD_HIDDEN) {
    const [shape, runBase] =
      display.swordSize === 0
        ? [VERTICAL_SWORD, RUN_BASES.verticalSword]
        : [HORIZONTAL_SWORD, RUN_BASES.horizontalSword];
    drawMissile(display.swordX, display.swordRun - runBase, shape.width, shape.height, getHeroColour);
  }
  drawSprite(hero, display.heroX, display.heroY, (encodedFrame & HERO_MIRRORED) !== 0, getHeroColour);
}

function drawExploredMap(canvas: Canvas, band: ExploredMapBand, line: number, palette: Palette): void {
  const { pairsPerRow, markerPairs } = screen.EXPLORED_MAP;
  const [firstRow, heroCell, heroRow] = [0, 1, 2].map((offset) => display.cells[TEXT_CELLS + offset]);
  const drawCell = (cell: number, pair: number, pairCount: number, colour: number): void =>
    canvas.fillRectangle(ROOM_LEFT_MARGIN + CELL_WIDTH * cell, line + 2 * pair, CELL_WIDTH, 2 * pairCount, colour);
  for (let pair = 0; pair < pairsPerRow * screen.countVisibleRows(band); pair++) {
    for (const [cell, character] of [...band.lines[pairsPerRow * firstRow + pair]].entries()) {
      const isRevealed = display.cells[getWallOffset(cell) + Math.floor(pair / pairsPerRow)] & getWallMask(cell);
      if (character === "#" && isRevealed) drawCell(cell, pair, 1, palette(band.colour));
    }
  }
  drawCell(heroCell, pairsPerRow * (heroRow - firstRow) + markerPairs.first, markerPairs.count, WHITE);
}

function drawBand(canvas: Canvas, band: Band, line: number, graphics: GraphicsData, palette: Palette): void {
  const { ACCENT_LINES, MAP_ROW_LINES, TEXT_X } = screen;
  if (band.kind === "text") {
    const colour = palette(band.colour) & (band.inkCell === undefined ? 0xff : display.cells[band.inkCell]);
    for (const [index, column] of screen.layOutText(band, graphics.font).entries()) {
      const drawRows = (rows: readonly number[], firstLine: number, rowHeight: number): void => {
        for (const [row, bits] of rows.entries())
          canvas.drawByte(TEXT_X + 4 * index, firstLine + rowHeight * row, bits << 4, rowHeight, colour);
      };
      if (typeof column === "number") {
        drawRows(getGlyph(CHARACTERS[display.cells[column]] ?? " ", graphics.font).body, line, 2);
      } else {
        drawRows(screen.listAccentLines(column), line - ACCENT_LINES, 1);
        drawRows([...column.body, column.descender], line, 2);
      }
    }
  } else if (band.kind === "bitmap") {
    for (const [row, bytes] of band.rows.entries()) {
      const colour = palette(band.colours[row]);
      for (const [column, bits] of bytes.entries())
        canvas.drawByte(TEXT_X + 8 * column, line + 2 * row, bits, 2, colour);
    }
  } else if (band.kind === "exploredMap") drawExploredMap(canvas, band, line, palette);
  else if (band.kind === "map") {
    const [indexInBand, heroColumn, heroRow] = [0, 1, 2].map((offset) => display.cells[TEXT_CELLS + offset]);
    const mapIndex = (band.firstMap ?? 0) + indexInBand;
    const mapOrigin = screen.getMapOrigin(graphics, mapIndex);
    const drawMapCell = (column: number, row: number, colour: number): void => {
      const x = screen.MAP_X + CELL_WIDTH * (mapOrigin.column + column);
      canvas.fillRectangle(x, line + MAP_ROW_LINES * (mapOrigin.row + row), CELL_WIDTH, MAP_ROW_LINES, colour);
    };
    for (const [row, text] of graphics.maps[mapIndex].entries()) {
      for (const [column, cell] of [...text].entries())
        if (cell === "#") drawMapCell(column, row, palette(band.colour));
    }
    drawMapCell(heroColumn, heroRow, WHITE);
  }
}
