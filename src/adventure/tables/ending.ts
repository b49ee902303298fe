/** The text screens of the ending. */
import type { BitmapBand } from "../display/index.ts";
import { createUnknownNameError } from "../schema/diagnostics.ts";
import type { Ending } from "../schema/screen-options.ts";
import { Screen } from "../schema/state.ts";
import { findColour, type World } from "../world/index.ts";
import type { TextRegistry } from "./text-screens.ts";

/** Adds the pages as consecutive screens, and returns the index of the first. */
export function addEnding(ending: Ending, { pictures }: World, textRegistry: TextRegistry): number {
  const bitmaps = new Map(
    pictures.map(({ name, rows, colours }): [string, BitmapBand] => [name, { kind: "bitmap", rows, colours }]),
  );
  const pages = [ending].flat().map((page) => (typeof page === "string" ? { text: page } : page));
  const [firstIndex] = pages.map(({ text = "", picture, colour = "" }, index) => {
    const heading = picture === undefined ? undefined : bitmaps.get(picture.toLowerCase());
    if (picture !== undefined && !heading)
      throw createUnknownNameError("picture in sprites/", picture, [...bitmaps.keys()]);
    return textRegistry.appendText(text, index < pages.length - 1 ? Screen.Text : Screen.Boot, {
      heading,
      colour: findColour(colour),
    });
  });
  return firstIndex;
}
