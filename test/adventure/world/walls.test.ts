import { expect, test } from "vitest";
import { display, encodeWallBitmap } from "../../../src/adventure/display/index.ts";
import { hasWallInColumn, hasWallInRow } from "../../../src/adventure/runtime/walls.ts";
import { hasWallInBox } from "../../../src/adventure/world/walls.ts";
import { createSeededRandom } from "./support.ts";

const random = createSeededRandom(1);
const rows = Array.from({ length: 11 }, () => Array.from({ length: 32 }, () => (random(8) ? "." : "#")).join(""));
const overlapsWall = (...box) => hasWallInBox((column, row) => rows[row][column] === "#", ...box);

test("a box overlaps a wall if and only if one of its pixels does", () => {
  for (let n = 0; n < 2000; n++) {
    const [x, y, w, h] = [random(113), random(73), 1 + random(16), 1 + random(16)];
    const pixels = Array.from({ length: w * h }, (_, i) => [x + (i % w), y + Math.floor(i / w)]);
    expect(overlapsWall(x, y, w, h)).toBe(pixels.some(([i, j]) => rows[Math.floor(j / 8)][Math.floor(i / 4)] === "#"));
  }
});

test("the runtime's leading-edge collision tests agree with hasWallInBox at every position", () => {
  for (const [i, byte] of encodeWallBitmap(rows).entries()) display.cells[i] = byte;
  for (let x = 0; x <= 120; x++) {
    for (let row = 0; row < 11; row++) expect(hasWallInRow(row, x)).toBe(overlapsWall(x, row * 8, 8, 1));
  }
  for (let y = 0; y <= 80; y++) {
    for (let column = 0; column < 32; column++)
      expect(hasWallInColumn(column, y)).toBe(overlapsWall(column * 4, y, 1, 8));
  }
});
