import { assembleWithDasm } from "../support/dasm.ts";

/**
 * Returns a ROM that tests the emulators. It draws 128 colour bands and plays a tone. It stores the frame count in $80,
 * SWCHB in $81, INPT4 in $82, the start bank in $83, and the number of frames with `right` held in the SuperChip's
 * first byte.
 */
export function createTestRom() {
  const formatBankSource = (bank: number) => `
    org ${bank * 0x1000}
    rorg $f000
    ds 256, 0
Start${bank}
    ldy #${bank}
    sei
    cld
    lda #0
    ldx #$2c
Clear${bank}
    sta 0,x
    dex
    cpx #3
    bne Clear${bank}
    sta $80
    sta $f000
    sty $83
    lda #4
    sta $15
    sta $19
    lda #17
    sta $17
Frame${bank}
    lda #2
    sta 2
    sta 1
    sta 0
    sta 2
    sta 2
    sta 2
    lda #0
    sta 0
    inc $80
    lda $282
    sta $81
    lda $0c
    sta $82
    bit $280
    bmi NotRight${bank}
    ldx $f080
    inx
    stx $f000
NotRight${bank}
    ldx #40
Blank${bank}
    sta 2
    dex
    bne Blank${bank}
    stx 1
Band${bank}
    txa
    asl
    sta 9
    sta 2
    inx
    cpx #218
    bne Band${bank}
    jmp Frame${bank}
    org ${bank * 0x1000 + 0xffc}
    rorg $fffc
    .word Start${bank}, Start${bank}`;
  return assembleWithDasm(`    processor 6502${[0, 1, 2, 3, 4, 5, 6, 7].map(formatBankSource).join("")}\n`).bytes;
}
