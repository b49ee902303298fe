import { expect, test } from "vitest";
import { asm } from "../../src/m6502/parse.ts";
import { WHITE } from "../../src/vcs/colours.ts";
import { GLYPHS } from "../../src/vcs/font.ts";
import { FAULT_CODE, FAULT_LABEL } from "../../src/vcs/kernels/fault.ts";
import { buildBlankCartridge } from "./cartridge.ts";

const SCREEN_WIDTH = 160;

test.each([7, 140, 255])("fault %i halts on a stable screen that displays its code", (code) => {
  const faulty = buildBlankCartridge({ onOverscan: asm`lda #${code}\njmp ${FAULT_LABEL}` });
  const atari = faulty.powerOn();
  expect([1, 2, 3].map(() => atari.runFrame())).toEqual([19_912, 19_912, 19_912]);
  expect(atari.peek(faulty.getAddress(FAULT_CODE))).toBe(code);

  const whitePixels = [...atari.pixels.keys()].filter((index) => atari.pixels[index] === WHITE);
  const [top, left] = [Math.floor(whitePixels[0] / SCREEN_WIDTH), 58];
  const isPixelSet = (x: number, row: number) => atari.pixels[(top + 8 * row) * SCREEN_WIDTH + left + 4 * x] === WHITE;
  const digits = [0, 1, 2].map((digit) => {
    const rows = [0, 1, 2, 3, 4].map((row) =>
      [0, 1, 2].reduce((sum, x) => sum + (isPixelSet(4 * digit + x, row) ? 8 >> x : 0), 0),
    );
    return GLYPHS.findIndex((glyph) => String(glyph) === String(rows));
  });
  expect(digits.join("")).toBe(`${code}`.padStart(3, "0"));
});
