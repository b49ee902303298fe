import { expect, test } from "vitest";
import { buildSource, getDiagnostic, powerOn } from "./support.ts";

/** `lines` is on line 3 of game.ts, the loop's WSYNC on line 5, and `body` starts on line 6. */
const createGame = (
  body,
  { lines = 100, data = "" } = {},
) => `const m = v.ram({ x: v.int(0, 159), n: v.int(0, 3), cells: v.array(4, v.u8) }), out = v.ram({ y: v.int(0, 100) });
const kernel = v.defineKernel({ lines: ${lines}, reads: { m }, writes: { out }, scratch: { temp: 2 }, code: v.asm\`
        ldy #100
.line:  sta WSYNC
        ${body}
        dey
        bne .line
${data}\` });
export default v.defineCartridge({ title: "T", kernel, onOverscan() { m.n = m.cells[m.n]++ & 3; } });`;

test.each([
  ["a line of exactly 76 cycles", "sleep 68"],
  ["an annotation", "lda m_x\n sta PF1 ; @6"],
  ["a loop that the declared range bounds", "lda m_n\n sec\n.loop: sbc #1\n bcs .loop\n sta RESP0 ; @12..27"],
  ["an index within the scratch variable", "lda m_n\n and #1\n tax\n sta temp,x"],
  ["a value within the written field's range", "sty out_y"],
  ["a push to a TIA register", "ldx #ENABL\n txs\n cpy m_x\n php"],
  ["a subroutine", "jsr .wait\n jmp .next\n.wait: rts\n.next: nop ; @17"],
])("%s is accepted, and the frame has 262 lines", (_, body) => {
  const { atari } = powerOn(buildSource(createGame(body)));
  expect([atari.runFrame(), atari.runFrame()]).toEqual([262 * 76, 262 * 76]);
});

test.each([
  ["one cycle too many", "sleep 69", {}, "scanline-overrun", 5],
  ["one cycle too many on one path", "sleep 61\n lda m_n\n beq .next\n bit temp\n.next:", {}, "scanline-overrun", 5],
  [
    "a read that can cross a page",
    "sleep 61\n ldx m_x\n lda table+200,x",
    { data: " align 256\ntable: ds 400" },
    "scanline-overrun",
    5,
  ],
  ["one line too many", "nop", { lines: 99 }, "kernel-lines", 3],
  ["one line too few", "nop", { lines: 101 }, "kernel-lines", 3],
  ["a line on one path only", "lda m_n\n beq .next\n sta WSYNC\n.next:", {}, "kernel-lines", 3],
  ["an endless loop", "iny", {}, "kernel-lines", 3],
  ["a store on another cycle", "lda m_x\n sta PF1 ; @7", {}, "wrong-cycle", 7],
  ["a store to a read-only field", "sta m_x", {}, "foreign-write", 6],
  ["a store to an address", "sta $90", {}, "foreign-write", 6],
  ["a store past a variable", "ldx m_n\n sta temp,x", {}, "foreign-write", 7],
  ["a store outside the range", "inc out_y", {}, "foreign-write", 6],
  ["a push into RAM", "ldx #$90\n txs\n pha", {}, "foreign-write", 8],
  ["a store to the timer", "sta TIM64T", {}, "foreign-write", 6],
  ["an unknown mnemonic", "ldq #1", {}, "invalid-assembly", 6],
  ["an unknown symbol", "nop\n sta COLUBG", {}, "invalid-assembly", 7],
  ["an immediate out of range", "lda #256", {}, "invalid-assembly", 6],
  ["data in the path", "nop\n .byte 1\n nop", {}, "invalid-assembly", 6],
  ["a return", "rts", {}, "invalid-assembly", 6],
])("%s is rejected at the author's line", (_, body, options, code, line) =>
  expect(getDiagnostic(createGame(body, options))).toMatchObject({ code, file: "game.ts", line }),
);

test("an assembly file may have dasm's style, a byte order mark and CRLF, and its errors are at its own lines", () => {
  const game =
    'export default v.defineCartridge({ title: "T", kernel: v.defineKernel({ lines: 4, code: "kernel.asm" }) });';
  const text = [
    "\uFEFF  processor 6502",
    '  include "vcs.h"',
    "Red equ $44",
    "Kernel",
    "  LDA #Red",
    "  REPEAT 4",
    "  STA WSYNC",
    "  STA COLUBK ; @3",
    "  REPEND",
  ].join("\r\n");
  const { atari } = powerOn(buildSource(game, {}, { "kernel.asm": text }));
  atari.runFrames(2);
  expect(atari.pixels.filter((colour) => colour === 0x44)).toHaveLength(4 * 160);
  expect(getDiagnostic(game, {}, { "kernel.asm": text.replace("@3", "@4") })).toMatchObject({
    file: "kernel.asm",
    line: 8,
  });
});
