/** The black scanlines below the picture of a stock kernel, with the score if the game uses it. */
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import type { Section } from "../../m6502/target.ts";
import { emitDelay, emitTable, KERNEL_LEAVE } from "../../vcs/kernel-macros.ts";
import { FOOTER_LABEL, type KernelContext } from "./context.ts";

const DIGIT_ROWS = 8;

const DIGITS = `
  .####.. ..##... .####.. #####.. ...##.. ######. ..###.. ######. .####.. .####..
  ##..##. .###... ##..##. ....##. ..###.. ##..... .##.... ....##. ##..##. ##..##.
  ##..##. ..##... ....##. ....##. .#.##.. ##..... ##..... ....##. ##..##. ##..##.
  ##..##. ..##... ...##.. ..###.. #..##.. #####.. #####.. ...##.. .####.. ##..##.
  ##..##. ..##... ..##... ....##. ######. ....##. ##..##. ...##.. ##..##. .#####.
  ##..##. ..##... .##.... ....##. ...##.. ....##. ##..##. ..##... ##..##. ....##.
  ##..##. ..##... ##..... ....##. ...##.. ##..##. ##..##. ..##... ##..##. ...##..
  .####.. .####.. ######. #####.. ...##.. .####.. .####.. ..##... .####.. .###...`
  .trim()
  .split("\n")
  .map((row) => row.trim().split(" "));

/** The rows of each digit, from bottom to top. */
const DIGIT_BYTES = DIGITS[0].flatMap((_, digit) =>
  DIGITS.toReversed().map((row) => Number.parseInt(row[digit].replaceAll("#", "1").replaceAll(".", "0"), 2)),
);

/** Six pointers, one for each 8 pixels of a 48-pixel bitmap. */
export const BITMAP_SCRATCH = { toady_column3: 1, toady_columns: 12 };

/** Positions three close copies of each player at pixels 56 and 64. */
export const BITMAP_POSITIONING: readonly Statement[] = asm`
        sta WSYNC
        ldx #3
        stx NUSIZ0
        stx NUSIZ1
        stx VDELP0
        stx VDELP1
        stx REFP0
        stx REFP1
        lda #$10
        sta HMP0
        asl
        sta HMP1
        ${emitDelay(6)}
        sta.w RESP0         ; @40
        sta RESP1
        sta WSYNC
        sta HMOVE
`;

/** Emits cycles 0 to 53 of a scanline of a bitmap. Y is the row, and A is its first byte. Changes A, X and Y. */
export const BITMAP_LINE: readonly Statement[] = asm`
        sta.w GRP0
        lda (toady_columns+2),y ; @page
        sta GRP1
        lda (toady_columns+4),y ; @page
        sta GRP0
        lda (toady_columns+6),y ; @page
        sta toady_column3
        lax (toady_columns+8),y ; @page
        lda (toady_columns+10),y ; @page
        ldy toady_column3
        sty GRP1            ; @44
        stx GRP0
        sta GRP1
        sta GRP0
`;

export const BITMAP_CLEAR: readonly Statement[] = asm`
        lda #0
        sta GRP0
        sta GRP1
        sta GRP0
`;

function emitColourLoad({ palette, findConstant }: KernelContext): Statement[] {
  const constant = findConstant("score", "colour");
  if (constant !== undefined) return asm`lda #${palette(constant)}`;
  const hues = Array.from({ length: 16 }, (_, hue) => palette(hue << 4));
  if (hues.every((value, hue) => value === hue << 4)) return asm`lda score_colour`;
  return asm`
        lda score_colour
        ${[0, 1, 2, 3].map(() => asm`lsr`)}
        tax
        lda score_colour
        and #$0e
        ora .hues,x
        jmp .converted
        ${emitTable(".hues", hues)}
.converted:
`;
}

/** The stack pointer counts the rows, because no other byte is free. */
const emitScore = (context: KernelContext): Statement[] => asm`
${FOOTER_LABEL}:
        ${emitColourLoad(context)}
        sta COLUP0
        sta COLUP1
        ldx #8
        ${["low", "middle", "high"].map((name, index) => asm`lda score_${name}\nsta toady_columns+${8 - 4 * index}`)}
        ldy #>toady_digits
.digitPair:                 ; @passes 3
        sty toady_columns+1,x
        sty toady_columns+3,x
        lda toady_columns,x
        asl
        asl
        asl
        and #$78
        sta toady_columns+2,x
        lda toady_columns,x
        lsr
        and #$78
        sta toady_columns,x
        txa
        sec
        sbc #4
        tax
        bpl .digitPair
        ${BITMAP_POSITIONING}
        ldx #${DIGIT_ROWS - 1}
.row:
        txs
        txa
        tay
        lda (toady_columns),y ; @page
        sta WSYNC
        ${BITMAP_LINE}
        tsx
        dex
        bpl .row            ; @page
        txs
        ${BITMAP_CLEAR}
        sta VDELP0
        sta VDELP1
        jmp ${KERNEL_LEAVE}
`;

export function createFooterSections(context: KernelContext): Section[] {
  if (!context.isUsed("score"))
    return [{ name: "footer", bank: 0, statements: asm`${FOOTER_LABEL}:\njmp ${KERNEL_LEAVE}` }];
  return [
    { name: "score kernel", bank: 0, lead: 0, statements: emitScore(context) },
    { name: "score digits", bank: 0, align: 256, statements: emitTable("toady_digits", DIGIT_BYTES) },
  ];
}
