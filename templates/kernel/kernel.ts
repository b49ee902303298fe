// The build proves that every path takes `lines` scanlines, that each `@` annotation is the cycle on which its
// instruction ends, and that the code writes only the TIA and its own variables.
import { asm, defineKernel, flag, int, ram, u8 } from "toady2600/vcs";
import { listBankBytes } from "./river.ts";

const ROW_COUNT = 87;
const ITEM_ROWS = 8;
const BOAT_ROWS = 12;
const BOAT_MARGIN = 8;

/** `row` is the river's row at the top of the screen. An item's `y` is that of its lowest row. */
export const river = ram({ row: u8, bankColour: u8 });
export const boat = ram({ x: int(0, 159) });
export const item = ram({ x: int(0, 159), y: u8, isRock: flag });

/** Positions player `index` in one scanline. Each pass of the loop takes 15 pixels, and HMOVE adds the remainder. */
const positionPlayer = (index: number, x: string) => asm`
        lda ${x}
.divide${index}:
        sbc #15
        bcs .divide${index}
        eor #7
        asl
        asl
        asl
        asl                     ; sets the carry
        sta HMP${index}
        sta RESP${index}        ; @23..73
        sta WSYNC               ; @..76
`;

/** In a reflected playfield, the right half's PF2 must be written exactly between the two halves. */
const RIGHT_BANK = asm`
        lda bank2,x
        sta PF2                 ; @48
        lda bank3,x
        sta PF1
`;

export const riverKernel = defineKernel({
  lines: 2 * ROW_COUNT,
  setupLines: 4,
  showsScore: true,
  reads: { river, boat, item },
  scratch: { row: 1, itemRow: 1, itemShape: 2, itemColours: 2 },

  setup: asm`
        lda #0
        sta NUSIZ0
        sta NUSIZ1
        lda #1
        sta CTRLPF              ; reflects the playfield
        lda #<coin
        ldx item_isRock
        beq .isCoin
        lda #<rock
.isCoin:
        sta itemShape
        clc
        adc #${ITEM_ROWS + 1}
        sta itemColours
        lda #>coin
        sta itemShape+1
        sta itemColours+1
        sec
        sta WSYNC               ; @..76
        ${positionPlayer(0, "boat_x")}
        ${positionPlayer(1, "item_x")}
        sta HMOVE
        lda #${ROW_COUNT - 1}
        sta row
        lda item_y
        sta itemRow
        ldx river_row
        ldy #0
        sta WSYNC
  `,

  // Each pass draws two scanlines. X is the river's row, and Y is a row of the sprite that the next scanline draws.
  code: asm`
        lda #$f0
        sta PF0
        lda river_bankColour
        sta COLUPF
.firstLine:
        sta WSYNC               ; @..76
        lda bank0,x
        sta PF1
        lda boatShape,y
        sta GRP0
        lda boatColours,y
        sta COLUP0              ; @21
        lda water,x
        sta COLUBK              ; @28, while PF0 hides the background
        lda bank1,x
        sta PF2
        sleep 6
        ${RIGHT_BANK}
        ldy itemRow
        cpy #${ITEM_ROWS}
        bcc .isOnItem
        ldy #${ITEM_ROWS}
.isOnItem:
        dec itemRow

        sta WSYNC               ; @..76
        lda bank0,x
        sta PF1
        lda (itemShape),y
        sta GRP1
        lda (itemColours),y
        sta COLUP1              ; @23
        lda bank1,x
        sta PF2
        dec row
        sleep 6
        ${RIGHT_BANK}
        dex
        ldy row
        bmi kernel_end
        cpy #${BOAT_MARGIN + BOAT_ROWS}
        bcc .firstLine
        ldy #0
        jmp .firstLine

        ; Sprites are stored from bottom to top.
        align 256
boatShape:
        ds ${BOAT_MARGIN}
        .sprite boat
boatColours:
        ds ${BOAT_MARGIN}
        .colours boat
coin:   .sprite coin
        .byte 0
        .colours coin
        .byte 0
rock:   .sprite rock
        .byte 0
        .colours rock
        .byte 0

        align 256
water:  .byte ${Array.from({ length: 256 }, (_, row) => ((row * 37) % 128 < 12 ? "azure2" : "azure1"))}
        ${[0, 1, 2, 3].map((quarter) => asm`bank${quarter}: .byte ${listBankBytes(quarter)}`)}
  `,
});
