/**
 * Encodes a game's text screens and distributes them over as few banks as possible. Each bank has its own copy of the
 * text kernel.
 */

import { collectConstants, computeByteSize, resolveAddressingModes } from "../../../m6502/assemble.ts";
import type { Statement } from "../../../m6502/statement.ts";
import type { Palette } from "../../../vcs/colours.ts";
import { REGISTERS } from "../../../vcs/hardware.ts";
import { emitTable } from "../../../vcs/kernel-macros.ts";
import { NEUTRAL_BYTE } from "../../../vcs/signatures.ts";
import { MAX_UNGROUPED_SCREENS, SCREENS_PER_GROUP } from "../display.ts";
import { TEXT_COLUMNS } from "../geometry.ts";
import { type Band, type GraphicsData, GraphicsError, type TextBand, type TextScreen } from "../graphics.ts";
import { centreTextScreen } from "../screen-layout.ts";
import { emitAccentedTextBand } from "./accented-text.ts";
import { type BankFont, createBankFont } from "./bank-font.ts";
import { getCopyLabel, renameCopy } from "./copies.ts";
import { emitExploredMapBand } from "./explored-map.ts";
import { emitMapBand, getMapLabel } from "./map.ts";
import { packIntoPages } from "./pages.ts";
import {
  BAND_FLAG,
  END_BAND_CODE,
  emitPlainTextBand,
  emitTextKernelBlocks,
  GAP_BAND_CODE,
  getBitmapLabel,
  getBitmapStride,
  INK_FLAG,
  MAP_BAND_CODE,
  MAX_BAND_CODE,
  NO_CELL,
  SPRITES_PER_LINE,
  TEXT_KERNEL_LABEL,
  TEXT_VARIABLES,
} from "./text-screen.ts";

export const hasScreenGroups = ({ textScreens }: GraphicsData): boolean => textScreens.length > MAX_UNGROUPED_SCREENS;

/** The largest multiple of `SCREENS_PER_GROUP` that `display.screen` can index. */
const MAX_BANK_SCREENS = MAX_UNGROUPED_SCREENS - (MAX_UNGROUPED_SCREENS % SCREENS_PER_GROUP);

export interface TextBank {
  readonly firstScreen: number;
  readonly screenCount: number;
  readonly entryLabel: string;
  /** Must be page-aligned. */
  readonly statements: readonly Statement[];
}

/** Returns the left characters of the six sprites, then the right characters, then any mark index and colour bytes. */
function encodeTextBand(band: TextBand, font: BankFont, palette: Palette, defaultColour: number): number[] {
  const { colour, inkCell } = band;
  const characters = font.encodeColumns(band);
  const selectColumns = (parity: number): number[] => characters.filter((_, column) => column % 2 === parity);
  const colourBytes =
    colour === defaultColour && inkCell === undefined ? [] : [INK_FLAG | (inkCell ?? NO_CELL), palette(colour)];
  return [
    ...selectColumns(0),
    ...selectColumns(1),
    ...(font.hasMarks ? [font.getMarkIndex(band)] : []),
    ...colourBytes,
  ];
}

/** Returns the most common colour of the text bands. A band of that colour omits its colour bytes. */
function findMostCommonColour(textScreens: readonly TextScreen[]): number {
  const colours = textScreens.flat().flatMap((band) => (band.kind === "text" ? band.colour : []));
  const countBands = (colour: number): number => colours.filter((bandColour) => bandColour === colour).length;
  return [...new Set(colours)].sort((a, b) => countBands(b) - countBands(a))[0] ?? 0;
}

/** `load` is above 1 if the bank has more bytes than `bankBytes`, or more glyphs, marks or handlers than it can index. */
function emitTextBank(
  textScreens: readonly TextScreen[],
  graphics: GraphicsData,
  palette: Palette,
  bankBytes: number,
): { statements: Statement[]; load: number } {
  const font = createBankFont(
    textScreens.flat().filter((band) => band.kind === "text"),
    graphics.font,
  );
  const bitmaps = [...new Set(textScreens.flat().filter((band) => band.kind === "bitmap"))];
  const mapBands = [
    ...new Set(textScreens.flat().filter((band) => band.kind === "map" || band.kind === "exploredMap")),
  ];
  const indexLoad = Math.max(font.load, (MAP_BAND_CODE + mapBands.length + bitmaps.length) / (MAX_BAND_CODE + 1));
  if (indexLoad > 1) return { statements: [], load: indexLoad };
  const encodeNonTextBand = (kind: number, argument: number): number[] => [BAND_FLAG + kind, argument];
  const defaultColour = findMostCommonColour(textScreens);
  const encodeBand = (band: Band): number[] => {
    if (band.kind === "text") return encodeTextBand(band, font, palette, defaultColour);
    if (band.kind === "gap") return encodeNonTextBand(GAP_BAND_CODE, band.lineCount - 1);
    if (band.kind !== "bitmap") return encodeNonTextBand(MAP_BAND_CODE + mapBands.indexOf(band), palette(band.colour));
    return encodeNonTextBand(MAP_BAND_CODE + mapBands.length + bitmaps.indexOf(band), 2 * band.rows.length - 1);
  };
  const bandListLabels = textScreens.map((_, index) => `text_bands${index}`);
  const bandLists = textScreens.map((textScreen, screenIndex) =>
    emitTable(bandListLabels[screenIndex], [
      ...centreTextScreen(textScreen, graphics).flatMap(encodeBand),
      BAND_FLAG + END_BAND_CODE,
    ]),
  );
  // A bitmap is stored as six columns of pixels and one of colours, each from the bottom row up.
  const columns = bitmaps.flatMap((bitmap, index) => {
    const padding = new Array<number>(getBitmapStride(bitmap) - 1).fill(NEUTRAL_BYTE);
    return Array.from({ length: SPRITES_PER_LINE + 1 }, (_, column) =>
      emitTable(
        `${getBitmapLabel(index)}_${column}`,
        bitmap.rows
          .map((row, rowIndex) => row[column] ?? palette(bitmap.colours[rowIndex]))
          .reverse()
          .flatMap((byte) => [byte, ...padding]),
      ),
    );
  });
  const blocks = [
    ...emitTextKernelBlocks(
      bandListLabels,
      bitmaps,
      mapBands.map((_, index) => getMapLabel(index)),
      font.hasMarks ? emitAccentedTextBand(palette(defaultColour), font) : emitPlainTextBand(palette(defaultColour)),
    ),
    ...font.tables,
    ...mapBands.flatMap((band, index) =>
      band.kind === "map" ? emitMapBand(graphics, band, index) : emitExploredMapBand(band, index),
    ),
    ...bandLists,
    ...columns,
  ];
  const constants = collectConstants(TEXT_VARIABLES, REGISTERS);
  const statements = packIntoPages(blocks.map((block) => resolveAddressingModes(block, constants)));
  return { statements, load: computeByteSize(statements) / bankBytes };
}

export function createTextBanks(graphics: GraphicsData, palette: Palette, bankBytes: number): TextBank[] {
  const banks: TextBank[] = [];
  const step = hasScreenGroups(graphics) ? SCREENS_PER_GROUP : 1;
  for (let firstScreen = 0; firstScreen < graphics.textScreens.length;) {
    const textScreens = graphics.textScreens.slice(firstScreen, firstScreen + MAX_BANK_SCREENS);
    // Every text band takes at least `TEXT_COLUMNS` bytes, which bounds the first attempt.
    let minBytes = 0;
    const maxCount = textScreens.findIndex((bands) => {
      minBytes += TEXT_COLUMNS * bands.filter(({ kind }) => kind === "text").length;
      return minBytes > bankBytes;
    });
    if (maxCount >= 0) textScreens.length = maxCount - (maxCount % step);
    let bank = emitTextBank(textScreens, graphics, palette, bankBytes);
    while (bank.load > 1) {
      const count = Math.min(textScreens.length - 1, Math.ceil(textScreens.length / bank.load));
      if (count < step)
        throw new GraphicsError(
          `text screen ${firstScreen} needs ${Math.ceil(100 * bank.load)}% of a bank; expected at most 100%`,
        );
      textScreens.length = count - (count % step);
      bank = emitTextBank(textScreens, graphics, palette, bankBytes);
    }
    banks.push({
      firstScreen,
      screenCount: textScreens.length,
      entryLabel: getCopyLabel(TEXT_KERNEL_LABEL, banks.length),
      statements: [...(banks.length === 0 ? TEXT_VARIABLES : []), ...renameCopy(bank.statements, banks.length)],
    });
    firstScreen += textScreens.length;
  }
  return banks;
}
