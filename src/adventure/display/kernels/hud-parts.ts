/** The code and tables that the standard HUD and a game's own layout share. */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitTable } from "../../../vcs/kernel-macros.ts";
import type { Font } from "../graphics.ts";
import { listHudDigits } from "../screen-layout.ts";

export const ICON_TABLE_ALIGNMENT = 16;

/** The offset in `hud_digits` of the digits in the right half of a player. Those in the left half start at 0. */
export const ONES_OFFSET = listHudDigits().flat().length;

/** The table must be page-aligned. Each digit is stored from the bottom line up. */
export function emitDigitTable(font?: Font): Statement[] {
  const digits = listHudDigits(font).flatMap((rows) => rows.toReversed());
  return emitTable("hud_digits", [...digits.map((bits) => bits << 3), ...digits.map((bits) => bits >> 1)]);
}

/** Points `hud_icon` to the icon whose `display.icon` is in X. */
export const emitIconPointer = (isTableAligned: boolean): Statement[] => asm`
        ${isTableAligned ? asm`lda hud_iconLow,x ; @page ${ICON_TABLE_ALIGNMENT}` : asm`lda hud_iconLow,x`}
        sta hud_icon
        lda hud_iconHigh,x
        sta hud_icon+1
`;

/** Sets the low bytes of two pointers to the digits of `display.count`. */
export const emitCountPointers = (tensPointer: string, onesPointer: string): Statement[] => asm`
        lda.w display_count
        and #$f0
        lsr
        sta ${tensPointer}
        lda.w display_count
        and #$0f
        asl
        asl
        asl
        adc #<hud_digits+${ONES_OFFSET}
        sta ${onesPointer}
`;

/** Returns a mask of the lowest `cellCount` bits, with `cellCount` clamped to 0..8. */
export const getFillMask = (cellCount: number): number => (1 << Math.min(Math.max(cellCount, 0), 8)) - 1;
