/** The text kernel: a picture and six lines of text, each drawn as a bitmap that is 48 pixels wide. */
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import { emitData, emitTables, getHighByte, getLowByte } from "../../vcs/kernel-macros.ts";
import { type Bitmap, MAX_PICTURE_ROWS } from "../bitmaps.ts";
import { TEXT_LINE_COUNT } from "../geometry.ts";
import {
  emitDelayLoop,
  FOOTER_LABEL,
  FOOTER_LINE,
  type KernelAssembly,
  type KernelContext,
  PICTURE_LINE,
} from "./context.ts";
import { BITMAP_CLEAR, BITMAP_LINE, BITMAP_POSITIONING, BITMAP_SCRATCH } from "./footer.ts";

/** One column of colours and six of pixels. */
const COLUMN_COUNT = 7;

/** Returns the data of `bitmaps`, and the offset of each. A column that would cross a page starts on the next. */
function layOutBitmaps(bitmaps: readonly Bitmap[], { palette }: KernelContext): { bytes: number[]; offsets: number[] } {
  const bytes: number[] = [];
  const offsets = bitmaps.map(({ rows, colours }) => {
    const columns = [colours.map(palette), ...[0, 1, 2, 3, 4, 5].map((column) => rows.map((row) => row[column]))];
    return columns.map((column) => {
      while ((bytes.length % 256) + column.length > 255) bytes.push(0xff);
      return bytes.push(...column.toReversed()) - column.length;
    })[0];
  });
  return { bytes, offsets };
}

/** Points the columns at bitmap X, by the rule of `layOutBitmaps`. */
const POINTER_SETUP = asm`
        lda toady_bitmapHeights,x
        sta toady_row
        ldy toady_bitmapHigh,x
        lda toady_bitmapLow,x
        ldx #0
        clc
.column:                    ; @passes ${COLUMN_COUNT}
        sta toady_colourColumn,x
        sty toady_colourColumn+1,x
        adc toady_row
        cmp toady_column3   ; the first offset at which a column does not fit
        bcc .next
        iny
        lda #0
.next:
        inx
        inx
        cpx #${2 * COLUMN_COUNT}
        bcc .column
`;

/** `bitmaps` has the options of `text.lines`, and then, from `firstPicture`, those of `text.picture`. */
export function createTextKernel(
  context: KernelContext,
  bitmaps: readonly Bitmap[],
  firstPicture: number,
): KernelAssembly {
  const { bytes, offsets } = layOutBitmaps(bitmaps, context);
  const tables = emitTables({
    toady_bitmapHeights: bitmaps.map(({ rows }) => rows.length),
    toady_bitmapLow: offsets.map((offset) => getLowByte("toady_bitmaps", offset)),
    toady_bitmapHigh: offsets.map((offset) => getHighByte("toady_bitmaps", offset)),
    toady_topMargins: bitmaps.slice(firstPicture).map(({ rows }) => 1 + MAX_PICTURE_ROWS - rows.length),
  });
  const emitKernel = (emitWait: (line: number, label: string) => Statement[]): Statement[] => asm`
toady_text:
        ${BITMAP_POSITIONING}
        ${emitWait(PICTURE_LINE, ".waitForPicture")}
        lda #0
        sta VBLANK
        sta HMCLR
        sta CXCLR
        ldy text_picture
        ldx toady_topMargins,y
.margin:
        sta WSYNC
        dex
        bne .margin
        txs                 ; the stack pointer counts the lines of text
        tya
        clc
        adc #${firstPicture}
.bitmap:
        tax
        lda #0
        sec
        sbc toady_bitmapHeights,x
        sta toady_column3
        ${POINTER_SETUP}
        dec toady_row
        sta WSYNC
        ${emitDelayLoop(11, ".delay")}
.delayed:                   ; @from 56
        ldy toady_row
.row:                       ; @59
        lda (toady_colourColumn),y ; @page
        sta.w COLUP0
        sta COLUP1
        lda (toady_columns),y ; @page
        ${BITMAP_LINE}
        ldy toady_row
        dec toady_row
        lda (toady_columns),y ; @page
        sta WSYNC           ; @..152
        ${BITMAP_LINE}
        ldy toady_row
        bpl .row            ; @page
        ${BITMAP_CLEAR}
        tsx
        lda text_lines,x
        inx
        txs
        cpx #${TEXT_LINE_COUNT + 1}
        bcs .end
        jmp .bitmap
.end:
        ldx #$ff
        txs
        ${emitWait(FOOTER_LINE, ".waitForFooter")}
        lda #0
        sta COLUBK
        sta VDELP0
        sta VDELP1
        jmp ${FOOTER_LABEL}
`;
  return {
    entryLabel: "toady_text",
    setupLines: 3,
    scratch: { ...BITMAP_SCRATCH, toady_colourColumn: 2, toady_row: 1 },
    createSections: (emitWait) => [
      { name: "text kernel", bank: 1, lead: 0, statements: emitKernel(emitWait) },
      {
        name: "text and pictures",
        bank: 1,
        align: 256,
        statements: asm`toady_bitmaps:\n${emitData(bytes)}\n${tables}`,
      },
    ],
  };
}
