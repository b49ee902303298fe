/**
 * The SaveKey driver: performs one I2C operation on pins 3 (SDA) and 4 (SCL) of the right port. SCL is driven high and
 * low. SDA is open-drain: it is pulled low by making its pin an output, so that the EEPROM can also pull it low.
 */
import { asm } from "../../m6502/parse.ts";
import { I2C } from "../ports.ts";

export const SAVEKEY_STEP_LABEL = "savekey_step";

const SDA = 0x04;
const SCL = 0x08;

/**
 * The 8 data bits and the acknowledge bit rotate through `saveKey_data` and the carry, so one loop both sends and
 * receives.
 */
export const SAVEKEY_DRIVER = asm`
${SAVEKEY_STEP_LABEL}:
        ldx saveKey_step
        cpx #${I2C.start}
        bcc .return
        beq .start
        cpx #${I2C.receive}
        bcc .send
        cpx #${I2C.stop}
        lda #${I2C.done}
        bcs .stop
        lda #$ff                ; sending ones releases SDA for the EEPROM
        sta saveKey_data
        cpx #${I2C.receiveLast} ; the carry is the acknowledge bit: 0 requests another byte
        jmp .transfer
.start:
        lda #${SCL}
        sta SWACNT
        lda #${SCL}          ; Stella and Gopher2600 detect a SaveKey by the bytes of these four instructions
        sta SWCHA
        lda #${SCL | SDA}    ; start condition: SDA falls while SCL is high
        sta SWACNT
.send:
        sec
.transfer:
        ldy #9
.bit:                           ; @passes 9
        rol saveKey_data
        lda #0
        sta SWCHA
        lda #${SCL}
        bcs .high
        lda #${SCL | SDA}
.high:
        sta SWACNT
        lda #${SCL}
        sta SWCHA
        lda SWCHA
        and #${SDA}
        cmp #${SDA}
        dey
        bne .bit
        sty SWCHA
        tya
        bcc .finish
        cpx #${I2C.receive}
        beq .finish
        bcs .stop
        lda #${I2C.notAcknowledged}
.stop:
        ldy #${SCL | SDA}
        sty SWACNT
        ldy #${SCL}
        sty SWCHA
        ldy #0                  ; stop condition: SDA rises while SCL is high; both pins become inputs
        sty SWACNT
.finish:
        sta saveKey_step
.return:
        rts
`;
