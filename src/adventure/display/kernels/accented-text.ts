/**
 * The text band of a bank whose texts have accents or descenders. It fills the buffer with unrolled code in 8 scanlines
 * instead of 12, and draws the accents from ROM in the 4 that this saves, so that the line spacing is unchanged.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitDelay } from "../../../vcs/kernel-macros.ts";
import { FONT_ROWS } from "../font.ts";
import { TEXT_COLUMNS } from "../geometry.ts";
import { ACCENT_LINES } from "../screen-layout.ts";
import type { BankFont } from "./bank-font.ts";
import {
  ADVANCE_POINTER,
  emit48PixelLoop,
  emitBufferLoop,
  emitColourSelection,
  emitForEachFontRow,
  emitGlyphLoad,
  SET_PLAYER_COLOURS,
  SPRITES_PER_LINE,
  type TextBandCode,
} from "./text-screen.ts";

/** This band sets the colour once, so that variable is free to hold the band's index into the `text_marks` tables. */
const MARK_INDEX = "text_colour";
const ACCENT_ROWS = ACCENT_LINES - 1;

/** Takes 79 to 89 cycles. */
const emitSpriteFill = (sprite: number): Statement[] => asm`
        ldy #${sprite}
        ${emitGlyphLoad(`left${sprite}`, "x")}
        ldy #${SPRITES_PER_LINE + sprite}
        ${emitGlyphLoad(`right${sprite}`)}
        ${emitForEachFontRow(
          (row, bufferOffset) => asm`
        lda text_leftFont${row},x
        ora text_rightFont${row},y
        sta text_buffer+${bufferOffset + sprite}`,
        )}
`;

/** The WSYNC is on cycle 540 to 600 of the band, so always in its eighth scanline. */
const FINISH_FILL = asm`
text_finishFill:
        ${[3, 4, 5].map(emitSpriteFill)}
        ${emitDelay(20)}
        ldy #${TEXT_COLUMNS}
        lda (text_pointer),y    ; @page
        sta ${MARK_INDEX}
        iny
        lda (text_pointer),y    ; @page
        sta WSYNC
        jmp text_drawText
`;

const emitAccents = (defaultColour: number, markRowCount: number): Statement[] => asm`
        ${emitColourSelection(defaultColour)}
        ${SET_PLAYER_COLOURS}
        tya
        clc
        ${ADVANCE_POINTER}
        lda #${ACCENT_ROWS - 1}
        sta text_line
        ${emitDelay(8)}
        ${emit48PixelLoop(
          asm`
        lda text_line
        clc
        adc ${MARK_INDEX}
        tay
        ${emitDelay(7)}`,
          markRowCount,
          (column) => `text_marks${column}`,
        )}
        sta WSYNC
        jmp text_drawBody
`;

const emitDescenders = (firstDescenderIndex: number, markRowCount: number): Statement[] => asm`
text_drawDescenders:
        ldy ${MARK_INDEX}
        cpy #${firstDescenderIndex}
        bcc .done               ; @page
        lda #1
        sta text_line
        jmp .firstLine
        ${emit48PixelLoop(
          asm`
        ${emitDelay(14)}
.firstLine:
        ldy ${MARK_INDEX}`,
          markRowCount - ACCENT_ROWS,
          (column) => `text_marks${column}+${ACCENT_ROWS}`,
        )}
.done:
`;

const emitBody = ({ firstDescenderIndex, markRowCount }: BankFont): Statement[] => asm`
text_drawBody:
        lda #0
        sta GRP0
        sta GRP1
        sta GRP0
        lda #${2 * FONT_ROWS - 1}
        sta text_line
        ${emitDelay(43)}
        ${emitBufferLoop(emitDelay(10))}
        ${firstDescenderIndex === undefined ? [] : emitDescenders(firstDescenderIndex, markRowCount)}
        jmp text_nextBand
`;

export const emitAccentedTextBand = (defaultColour: number, font: BankFont): TextBandCode => ({
  fillBuffer: asm`
        ${[0, 1, 2].map(emitSpriteFill)}
        jmp text_finishFill`,
  blocks: [FINISH_FILL, emitAccents(defaultColour, font.markRowCount), emitBody(font)],
});
