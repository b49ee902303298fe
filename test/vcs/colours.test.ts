import { expect, test } from "vitest";
import { convertToRgba } from "../../src/emulator/atari.ts";
import { PALETTES } from "../../src/vcs/colours.ts";

test("each NTSC hue maps to the nearest PAL hue in the emulator's palettes", () => {
  const getShades = (hue: number, tv: "ntsc" | "pal60") =>
    convertToRgba(
      Uint8Array.from([2, 4, 6, 8, 10], (luminance) => hue * 16 + luminance),
      tv,
    );
  // The two palettes differ in luminance, so only the differences between colour channels are compared.
  const getChroma = (rgba: Uint8ClampedArray) =>
    [0, 4, 8, 12, 16].flatMap((index) => [
      rgba[index] - rgba[index + 1],
      rgba[index + 1] - rgba[index + 2],
      rgba[index + 2] - rgba[index],
    ]);
  const hues = Array.from({ length: 16 }, (_, hue) => hue);
  const nearest = hues.map((hue) => {
    const expectedChroma = getChroma(getShades(hue, "ntsc"));
    const getDistance = (pal: number) =>
      Math.hypot(...getChroma(getShades(pal, "pal60")).map((tint, index) => tint - expectedChroma[index]));
    return hue === 0 ? 0 : hues.slice(2, 14).toSorted((a, b) => getDistance(a) - getDistance(b))[0];
  });
  expect(hues.map((hue) => PALETTES.pal60(hue * 16) >> 4)).toEqual(nearest);
});
