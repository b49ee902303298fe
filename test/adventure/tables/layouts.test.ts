import { expect, test } from "vitest";
import { encodeWallBitmap } from "../../../src/adventure/display/index.ts";
import { state } from "../../../src/adventure/program.ts";
import { createLayoutUnpacker, packLayouts } from "../../../src/adventure/tables/layouts.ts";
import { buildSuperstring } from "../../../src/adventure/tables/superstring.ts";
import { RandomBytes } from "../../../src/emulator/random.ts";

test("every layout survives a round trip through compression, in every pack", () => {
  const random = new RandomBytes(7);
  const layouts = Array.from({ length: 100 }, (_, layout) => {
    const createRow = () => Array.from({ length: 32 }, () => (random.nextByte() < layout * 2.5 ? "#" : ".")).join("");
    return { rows: Array.from({ length: 11 }, createRow) };
  });
  const mirrorRow = (row) => row.slice(0, 16) + [...row.slice(0, 16)].reverse().join("");
  layouts.push(...layouts.slice(40, 70).map(({ rows }) => ({ rows: rows.map(mirrorRow) })), ...layouts.slice(0, 9));
  const packed = packLayouts(layouts);
  expect(packed.packs.length).toBeGreaterThan(1);
  const unpack = createLayoutUnpacker(packed);
  for (const [index, { rows }] of layouts.entries()) {
    unpack(index);
    expect([...state.display.cells]).toEqual(encodeWallBitmap(rows));
  }
});

test("the superstring contains every word, and merges their overlaps", () => {
  const words = ["toadstool", "stoolpigeon", "onto", "pig", "toadstool", "x"];
  const text = buildSuperstring(words);
  for (const word of words) expect(text).toContain(word);
  expect(text.length).toBe("toadstoolpigeontox".length);
});
