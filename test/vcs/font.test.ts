import { expect, test } from "vitest";
import { CHARACTERS, GLYPHS } from "../../src/vcs/font.ts";

test("every character has a distinct glyph", () => {
  expect(new Set(GLYPHS.map(String)).size).toBe(CHARACTERS.length);
});
