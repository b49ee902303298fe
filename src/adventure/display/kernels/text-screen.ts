/**
 * The text kernel, which draws the title, signs, the pause screen and the ending. A text screen is a list of bands in
 * ROM. A text band is 12 characters, followed by two colour bytes unless it has the default colour. Any other band is
 * one byte that selects its handler and one argument byte. The range of a byte's value distinguishes these cases.
 */
import { containsAnySequence } from "../../../m6502/byte-search.ts";
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import {
  allocateScratchBytes,
  emitDelay,
  emitTables,
  getHighByte,
  getLowByte,
  KERNEL_LEAVE,
} from "../../../vcs/kernel-macros.ts";
import { SIGNATURE_SEQUENCES } from "../../../vcs/signatures.ts";
import { FIRST_TEXT_SCREEN, TEXT_CELLS } from "../display.ts";
import { encodeEarlyMotion } from "../encoding.ts";
import { FONT_ROWS } from "../font.ts";
import { TEXT_COLUMNS } from "../geometry.ts";
import type { BitmapBand } from "../graphics.ts";
import { CELL_FLAG, TEXT_X } from "../screen-layout.ts";

export const TEXT_KERNEL_LABEL = "text_enter";

/** Each of the six sprites in a line holds two characters. */
export const SPRITES_PER_LINE = TEXT_COLUMNS / 2;

/** The handler codes are added to this value, which is above every glyph index and every cell index with `CELL_FLAG`. */
export const BAND_FLAG = 0xb0;
export const MAX_BAND_CODE = 15;

/**
 * Marks the first colour byte of a text band, whose low bits are its `inkCell` or `NO_CELL`. The second byte is the
 * colour.
 */
export const INK_FLAG = 0xc0;
export const NO_CELL = 0x3f;

export const TEXT_VARIABLES = allocateScratchBytes({
  text_buffer: SPRITES_PER_LINE * FONT_ROWS,
  text_pointer: 2,
  text_line: 1,
  text_temp: 1,
  text_colour: 1,
});

/**
 * Emits a loop that draws 48 pixels for `text_line` + 1 scanlines, from three copies of each player. Vertical delay
 * lets the TIA hold three of the bytes, and A, X and Y hold the other three. `rowSetup` has 17 cycles to set Y and the
 * colour.
 */
export const emit48PixelLoop = (
  rowSetup: Statement[],
  rowCount: number,
  getColumnAddress: (index: number) => string,
): Statement[] => asm`
.line:                          ; @62
        ${rowSetup}
        lda ${getColumnAddress(0)},y      ; @page ${rowCount}
        sta GRP0
        lda ${getColumnAddress(1)},y      ; @page ${rowCount}
        sta GRP1
        lda ${getColumnAddress(2)},y      ; @page ${rowCount}
        sta GRP0
        lda ${getColumnAddress(3)},y      ; @page ${rowCount}
        sta text_temp
        ldx.w ${getColumnAddress(4)},y    ; @page ${rowCount}
        lda ${getColumnAddress(5)},y      ; @page ${rowCount}
        ldy text_temp
        sty GRP1                ; @45
        stx GRP0
        sta GRP1
        sta GRP0
        dec text_line
        bpl .line               ; @page
`;

/**
 * Loads the glyph index at offset Y of the band into `register`. A byte with `CELL_FLAG` is replaced by that cell's
 * value.
 */
export const emitGlyphLoad = (label: string, register: "x" | "y" = "y"): Statement[] => asm`
        lda (text_pointer),y         ; @page
        ta${register}
        bpl .${label}           ; @page
        lda.w display_cells-${CELL_FLAG},${register} ; @page 1
        ta${register}
.${label}:
`;

export const emitForEachFontRow = (emitRow: (row: number, bufferOffset: number) => Statement[]): Statement[] =>
  Array.from({ length: FONT_ROWS }, (_, row) => emitRow(row, row * SPRITES_PER_LINE)).flat();

/** Advances `text_pointer` by A bytes plus the carry. No band list crosses a page boundary. */
export const ADVANCE_POINTER = asm`
        adc text_pointer
        sta text_pointer
`;

export const SET_PLAYER_COLOURS = asm`
        sta COLUP0
        sta COLUP1
`;

/** Emits the loop that draws `text_buffer`. `rowSetup` must take 10 cycles and preserve Y. */
export const emitBufferLoop = (rowSetup: Statement[]): Statement[] =>
  emit48PixelLoop(
    asm`
        ldx text_line
        ldy text_rowStarts,x    ; @page ${2 * FONT_ROWS}
        ${rowSetup}`,
    SPRITES_PER_LINE * (FONT_ROWS - 1) + 1,
    (column) => `text_buffer+${column}`,
  );

/** The handler codes of non-text bands. Each map band, and then each bitmap, has its own, from `MAP_BAND_CODE`. */
export const END_BAND_CODE = 0;
export const GAP_BAND_CODE = 1;
export const MAP_BAND_CODE = 2;

/** On entry to `text_dispatchBand`, A holds the band's first byte. */
const emitBandDispatch = (labels: readonly string[]): Statement[] => asm`
text_end:
        jmp ${KERNEL_LEAVE}
text_gap:
        sta WSYNC               ; @..76
        dec text_line
        bne text_gap
        jmp text_nextBand
text_dispatchBand:
        asl
        eor #${(2 * BAND_FLAG) & 0xff}
        beq text_end
        tax
        iny
        lda (text_pointer),y         ; @page
        sta text_line
        lda text_handlers,x     ; @page ${2 * labels.length + 1}
        sta text_buffer
        lda text_handlers+1,x   ; @page ${2 * labels.length + 1}
        sta text_buffer+1
        lda #1                  ; plus the carry that ASL set
        ${ADVANCE_POINTER}
        jmp (text_buffer)       ; @to ${labels.join(",")}
`;

/**
 * The kernel dispatch jumps here from another bank, with X = `FIRST_TEXT_SCREEN` plus the screen's index in this bank.
 * The players are strobed slightly to the right of their positions, then moved left by an early HMOVE.
 */
const emitKernelEntry = (screenCount: number): Statement[] => asm`
text_nonTextBand:
        jmp text_dispatchBand
${TEXT_KERNEL_LABEL}:                       ; @from 25
        lda #3                  ; three copies, close together
        sta NUSIZ0
        sta NUSIZ1
        sta.w VDELP0
        sta RESP0               ; @40
        sta RESP1               ; @43
        sta VDELP1
        lda #${encodeEarlyMotion(3 * 40 - 63 - TEXT_X)}
        sta HMP0
        lda #${encodeEarlyMotion(3 * 43 - 63 - TEXT_X - 8)}
        sta HMP1
        lda text_startLow,x     ; @page ${FIRST_TEXT_SCREEN + screenCount}
        sta text_pointer
        lda text_startHigh,x    ; @page ${FIRST_TEXT_SCREEN + screenCount}
        sta text_pointer+1
        sta HMOVE               ; @73
`;

/** Continues on cycle 23 if the next band is text. */
const START_BAND = asm`
text_nextBand:
        sta WSYNC
        ldy #0
        sty GRP0
        sty GRP1
        sty GRP0
        sty VBLANK
        lda (text_pointer),y         ; @page
        cmp #${BAND_FLAG}
        bcs text_nonTextBand        ; @page
`;

/** Each iteration takes 135 to 145 cycles, so the six iterations always end in the band's twelfth scanline. */
const FILL_TEXT_BUFFER = asm`
        ${emitDelay(3)}
        clc
        ldx #${SPRITES_PER_LINE - 1}
.sprite:
        txa
        tay
        ${emitGlyphLoad("left")}
        ${emitForEachFontRow(
          (row, bufferOffset) => asm`
        lda text_leftFont${row},y
        sta text_buffer+${bufferOffset},x`,
        )}
        txa
        adc #${SPRITES_PER_LINE}
        tay
        ${emitGlyphLoad("right")}
        ${emitForEachFontRow(
          (row, bufferOffset) => asm`
        lda text_rightFont${row},y
        ora text_buffer+${bufferOffset},x
        sta text_buffer+${bufferOffset},x`,
        )}
        dex
        bpl .sprite             ; @page
        ldy #${TEXT_COLUMNS}
        lda (text_pointer),y         ; @page
        sta WSYNC
        jmp text_drawText
`;

/**
 * On entry, A holds the band's next byte, and Y its offset. Ends on cycle 33 with the colour in A and the band's length
 * in Y.
 */
export const emitColourSelection = (defaultColour: number): Statement[] => asm`
text_drawText:
        ldx #${defaultColour}
        eor #${INK_FLAG}
        cmp #${NO_CELL + 1}
        bcs .defaultColour              ; @page
        tax
        iny
        lda (text_pointer),y         ; @page
        iny
        cpx #${NO_CELL}
        beq .unmasked             ; @page
        and.w display_cells,x   ; @page ${TEXT_CELLS}
        jmp .setColour
.defaultColour:
        txa
        ${emitDelay(13)}
.unmasked:
        ${emitDelay(6)}
.setColour:
`;

/** The code that draws a text band. `fillBuffer` follows the band dispatch, and each of `blocks` is within one page. */
export interface TextBandCode {
  readonly fillBuffer: Statement[];
  readonly blocks: Statement[][];
}

export function emitPlainTextBand(defaultColour: number): TextBandCode {
  const drawText = asm`
        ${emitColourSelection(defaultColour)}
        sta text_colour
        tya
        clc
        ${ADVANCE_POINTER}
        lda #${2 * FONT_ROWS - 1}
        sta text_line
        ${emitDelay(11)}
        ${emitBufferLoop([...asm`lda.w text_colour`, ...SET_PLAYER_COLOURS])}
        jmp text_nextBand
`;
  return { fillBuffer: FILL_TEXT_BUFFER, blocks: [drawText] };
}

export const getBitmapLabel = (index: number): string => `text_bitmap${index}`;

/**
 * Returns the distance between the bytes of a bitmap's column. It is 2 if consecutive bytes would form the signature
 * of another bank-switching scheme.
 */
export const getBitmapStride = ({ rows }: BitmapBand): number =>
  rows[0].some((_, column) => containsAnySequence(rows.map((row) => row[column]).reverse(), SIGNATURE_SEQUENCES))
    ? 2
    : 1;

/** Each bitmap has its own copy of the loop, because a scanline has too few cycles for indirect addressing. */
function emitBitmapBand(bitmap: BitmapBand, index: number): Statement[] {
  const stride = getBitmapStride(bitmap);
  const columnBytes = stride * bitmap.rows.length;
  const label = getBitmapLabel(index);
  const rowSetup = asm`
        lda text_line
        ${stride === 1 ? asm`lsr` : asm`and #$fe`}
        tay
        lda ${label}_6,y ; @page ${columnBytes}
        ${SET_PLAYER_COLOURS}
`;
  return asm`
${label}:
        sta WSYNC               ; @..76
        ${emitDelay(62)}
        ${emit48PixelLoop(rowSetup, columnBytes, (column) => `${label}_${column}`)}
        jmp text_nextBand
`;
}

/** Returns the kernel and its tables as blocks that must not cross a page boundary. */
export function emitTextKernelBlocks(
  bandListLabels: readonly string[],
  bitmaps: readonly BitmapBand[],
  mapLabels: readonly string[],
  textBand: TextBandCode,
): Statement[][] {
  const labels = ["text_gap", ...mapLabels, ...bitmaps.map((_, index) => getBitmapLabel(index))];
  const startLabels = [...new Array<string>(FIRST_TEXT_SCREEN).fill(TEXT_KERNEL_LABEL), ...bandListLabels];
  return [
    [...emitKernelEntry(bandListLabels.length), ...START_BAND, ...textBand.fillBuffer],
    ...textBand.blocks,
    emitBandDispatch(labels),
    ...bitmaps.map(emitBitmapBand),
    ...emitTables({
      text_rowStarts: Array.from({ length: 2 * FONT_ROWS }, (_, line) => SPRITES_PER_LINE * (line >> 1)).reverse(),
      text_handlers: ["text_end", ...labels].flatMap((label) => [getLowByte(label), getHighByte(label)]),
      text_startLow: startLabels.map((label) => getLowByte(label)),
      text_startHigh: startLabels.map((label) => getHighByte(label)),
    }),
  ];
}
