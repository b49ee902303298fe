/**
 * The text kernel's band for a map of visited rooms. It draws a bitmap in ROM on the playfield, masked by
 * `display.cells`, which has the layout of a wall bitmap with one row for each visible row of rooms. M0 marks the hero.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitDelay, emitHorizontalPosition, emitTable } from "../../../vcs/kernel-macros.ts";
import { TEXT_CELLS } from "../display.ts";
import { ROOM_LEFT_MARGIN } from "../encoding.ts";
import { encodeWallBitmap, ROOM_COLUMNS, ROOM_ROWS } from "../geometry.ts";
import type { ExploredMapBand } from "../graphics.ts";
import { countVisibleRows, EXPLORED_MAP } from "../screen-layout.ts";
import { getMapLabel, MAP_ENTRY, MAP_EXIT } from "./map.ts";

/** The text buffer is free in this band. Y indexes the bitmap's line pairs, and X the rows of the mask. */
const [PAIR_BEFORE_FIRST, END_PAIR, PAIR_BEFORE_MARKER] = [0, 1, 2].map((offset) => `text_buffer+${offset}`);

const MULTIPLY_BY_8 = asm`
        asl
        asl
        asl
`;

/** Returns blocks that must not cross a page boundary. On entry, `text_line` holds the band's colour. */
export function emitExploredMapBand(band: ExploredMapBand, bandIndex: number): Statement[][] {
  const label = getMapLabel(bandIndex);
  const { pairsPerRow, maxRows, markerPairs } = EXPLORED_MAP;
  const emitStrip = (strip: number): Statement[] => asm`
        lda ${label}_strip${strip},y      ; @page ${band.lines.length}
        and.w display_cells+${strip * ROOM_ROWS},x ; @page ${maxRows}
`;
  // `leftCode` has 15 cycles, and `rightCode` the 14 that end the scanline.
  const emitLine = (leftCode: Statement[], rightCode: Statement[]): Statement[] => asm`
        sta WSYNC
        ${emitStrip(0)}
        sta PF1
        ${leftCode}
        ${emitStrip(1)}
        sta PF2             ; @37
        ${emitStrip(2)}
        sta PF2             ; @48
        ${emitStrip(3)}
        sta PF1             ; @59
        ${rightCode}
`;
  const drawMarker = asm`
        tya
        sbc ${PAIR_BEFORE_MARKER}
        cmp #${markerPairs.count}
        lda #0
        sbc #0              ; all ones within the marker
        sta.w ENAM0`;
  const countPairs = asm`
        tya
        sec
        sbc ${PAIR_BEFORE_FIRST}
        sta text_temp`;
  const findNextRow = asm`
        lda text_temp
        lsr
        lsr
        lsr
        sta text_temp
        ${emitDelay(3)}`;
  const advance = asm`
        iny
        ldx text_temp
        cpy ${END_PAIR}
        bcc .pair           ; @page`;
  const code = asm`
${label}:
        ${MAP_ENTRY}
        lda.w display_cells+${TEXT_CELLS + 1}
        and #${ROOM_COLUMNS - 1}
        asl
        asl
        sta text_temp
        ${emitHorizontalPosition("M0", ROOM_LEFT_MARGIN, "text_temp")}
        sta WSYNC           ; @..76
        sta HMOVE
        lda.w display_cells+${TEXT_CELLS + 2}
        ${MULTIPLY_BY_8}
        ora #${markerPairs.first - 1}
        sta ${PAIR_BEFORE_MARKER}
        lda.w display_cells+${TEXT_CELLS}
        ${MULTIPLY_BY_8}
        tay
        tax
        dex
        stx ${PAIR_BEFORE_FIRST}
        clc
        adc #${pairsPerRow * countVisibleRows(band)}
        sta ${END_PAIR}
        ldx #0
.pair:
        ${emitLine(drawMarker, countPairs)}
        ${emitLine(findNextRow, advance)}
        ldy #0
        sta WSYNC           ; @..76
        sty PF1
        ${MAP_EXIT}
`;
  const bitmaps = band.lines.map((line) => encodeWallBitmap([line]));
  const strips = [0, 1, 2, 3].map((strip) =>
    emitTable(
      `${label}_strip${strip}`,
      bitmaps.map((bytes) => bytes[strip * ROOM_ROWS]),
    ),
  );
  return [code, ...strips];
}
