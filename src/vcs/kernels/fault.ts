/** The handler for a failed range check: an infinite loop that displays the fault code as three large digits on red. */

import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import { PALETTES, WHITE } from "../colours.ts";
import { FONT_ROWS, GLYPHS } from "../font.ts";
import { FRAME_LINES, KERNEL_LINE, OVERSCAN_LINE, VSYNC_LINES } from "../hardware.ts";
import { allocateScratchBytes, emitDelay, emitTable } from "../kernel-macros.ts";
import { TV_STANDARDS, type Tv } from "../tv.ts";

export const FAULT_LABEL = "fault_screen";

/** The RAM symbol that holds the fault code. */
export const FAULT_CODE = "fault_code";

const RED = 0x42;
const DIGITS_LINE = 116;
const ROW_LINES = 8;

const emitLineWait = (lineCount: number): Statement[] => asm`
        ldx #${lineCount}
        jsr fault_lines
`;

/** The ten digit glyphs in row-major order. Each byte has the glyph's row in both nibbles. */
const DIGIT_ROWS = Array.from({ length: FONT_ROWS }, (_, row) =>
  GLYPHS.slice(0, 10).map((glyph) => glyph[row] * 0x11),
).flat();

/** Loads a glyph row of decimal digit `digitIndex` (0 is the units) into A. Y is the row's offset in `fault_font`. */
const emitDigitRowLoad = (digitIndex: number): Statement[] => asm`
        tya
        clc
        adc fault_digits+${digitIndex}
        tax
        lda fault_font,x
`;

export const emitFaultScreen = (tv: Tv): Statement[] => asm`
        ${allocateScratchBytes({ [FAULT_CODE]: 1, fault_digits: 3, fault_tens: 1 })}
${FAULT_LABEL}:
        sta ${FAULT_CODE}
        ldx #$ff
        txs
        ldy #2
.digit:
        ldx #0
.count:
        cmp fault_powersOfTen,y
        bcc .counted
        sbc fault_powersOfTen,y
        inx
        bne .count
.counted:
        stx fault_digits,y
        dey
        bpl .digit
        jsr toady_clearTia
        lda #${PALETTES[tv](RED)}
        sta COLUBK
        lda #${WHITE}
        sta COLUP0
        sta COLUP1
        lda #7                  ; quadruple-width players
        sta NUSIZ0
        sta NUSIZ1
        sta WSYNC
        ldx #7
.delay:
        dex
        bne .delay
        sta RESP0
        ${emitDelay(8)}
        sta RESP1
.frame:
        lda #2
        sta VBLANK
        ${emitLineWait(FRAME_LINES - OVERSCAN_LINE + TV_STANDARDS[tv].extraOverscanLines)}
        sta VSYNC
        ${emitLineWait(VSYNC_LINES)}
        stx VSYNC
        ${emitLineWait(KERNEL_LINE + 1 - VSYNC_LINES + TV_STANDARDS[tv].extraBlankLines)}
        stx VBLANK
        ${emitLineWait(DIGITS_LINE - KERNEL_LINE - 2)}
        ldy #0
.row:
        ${emitDigitRowLoad(1)}
        sta fault_tens
        ${emitDigitRowLoad(2)}
        eor fault_tens
        and #$f0
        eor fault_tens
        sta WSYNC
        sta GRP0
        ${emitDigitRowLoad(0)}
        and #$f0
        sta GRP1
        ${emitLineWait(ROW_LINES - 2)}
        tya
        clc
        adc #10
        tay
        sta WSYNC
        cpy #${DIGIT_ROWS.length}
        bne .row
        ${emitLineWait(1)}
        stx GRP0
        stx GRP1
        ${emitLineWait(OVERSCAN_LINE - DIGITS_LINE - FONT_ROWS * ROW_LINES)}
        beq .frame
fault_lines:
        sta WSYNC
        dex
        bne fault_lines
        rts
        ${emitTable("fault_powersOfTen", [1, 10, 100])}
        ${emitTable("fault_font", DIGIT_ROWS)}
`;
