/**
 * The text kernel's map band: draws an area map in the middle 16 cells of the playfield, with M0 marking the hero's
 * room.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitDelay, emitHorizontalPosition, emitTables } from "../../../vcs/kernel-macros.ts";
import { TEXT_CELLS } from "../display.ts";
import { CELL_WIDTH, encodeWallBitmap, ROOM_ROWS } from "../geometry.ts";
import { type GraphicsData, type MapBand, WHITE } from "../graphics.ts";
import { getMapOrigin, getMapRowCount, MAP_ROW_LINES, MAP_X } from "../screen-layout.ts";

export const getMapLabel = (bandIndex: number): string => `map${bandIndex}`;

/** Starts a map band's second scanline. */
export const MAP_ENTRY = asm`
        sta WSYNC           ; @..76
        sta HMCLR
        lda text_line
        sta COLUPF
        lda #${WHITE}
        sta COLUP0
        lda #$20            ; one missile, a cell wide
        sta NUSIZ0
        lda #$21            ; a reflected playfield
        sta CTRLPF
`;

/** Y must be 0. */
export const MAP_EXIT = asm`
        sty PF2
        sty ENAM0
        lda #3
        sta NUSIZ0
        jmp text_nextBand
`;

/** Returns the left and right PF2 bytes of a map row. They correspond to the middle two strips of a wall bitmap. */
function encodeMapRow(text: string, indent: number): number[] {
  const bytes = encodeWallBitmap([" ".repeat(8 + indent) + text]);
  return [bytes[ROOM_ROWS], bytes[2 * ROOM_ROWS]];
}

/** Returns blocks that must not cross a page boundary. On entry, `text_line` holds the band's colour. */
export function emitMapBand(
  graphics: GraphicsData,
  { firstMap = 0, mapCount = graphics.maps.length }: MapBand,
  bandIndex: number,
): Statement[][] {
  const label = getMapLabel(bandIndex);
  const maps = graphics.maps.slice(firstMap, firstMap + mapCount);
  const rowCount = getMapRowCount(graphics);
  const origins = maps.map((_, index) => getMapOrigin(graphics, firstMap + index));
  const rows = maps.flatMap((map, index) => {
    const { column, row: top } = origins[index];
    return Array.from({ length: rowCount }, (_, row) => encodeMapRow(map[row - top] ?? "", column));
  });
  const code = asm`
${label}:
        ${MAP_ENTRY}
        ldy.w display_cells+${TEXT_CELLS}
        lda.w display_cells+${TEXT_CELLS + 1}
        and #15
        asl
        asl
        adc ${label}_xOffsets,y
        sta text_temp
        ${emitHorizontalPosition("M0", MAP_X, "text_temp")}
        sta WSYNC           ; @..76
        sta HMOVE
        lda.w display_cells+${TEXT_CELLS + 2}
        clc
        adc ${label}_topRows,y
        sta text_temp
        ldx ${label}_rowOffsets,y
        lda #${rowCount}
        sta text_line
.row:
        ldy #${MAP_ROW_LINES}
.line:
        sta WSYNC           ; @..76
        lda ${label}_left,x      ; @page ${rows.length}
        sta PF2
        txa
        eor text_temp
        cmp #1
        lda #0
        sbc #0              ; all ones on the hero's row
        sta ENAM0           ; @..38
        ${emitDelay(20)}
        lda ${label}_right,x     ; @page ${rows.length}
        sta PF2             ; @48
        dey
        bne .line
        inx
        dec text_line
        bne .row
        sta WSYNC           ; @..76
        ${MAP_EXIT}
`;
  return [
    code,
    ...emitTables({
      [`${label}_left`]: rows.map(([left]) => left),
      [`${label}_right`]: rows.map(([, right]) => right),
      [`${label}_rowOffsets`]: origins.map((_, index) => index * rowCount),
      [`${label}_topRows`]: origins.map(({ row }, index) => index * rowCount + row),
      [`${label}_xOffsets`]: origins.map(({ column }) => column * CELL_WIDTH),
    }),
  ];
}
