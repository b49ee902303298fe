import { convertToRgba, FIRST_LINE, SCREEN_WIDTH } from "../../emulator/atari.ts";
import type { Tv } from "../../vcs/tv.ts";
import { HUD_LINE } from "../display/screen-layout.ts";

/**
 * The standard number of visible scanlines, used by the web pages and screenshots. The kernels leave the last one
 * black.
 */
export const VISIBLE_HEIGHT = 192;

/** Returns the visible rows of `pixels`, which has the layout of `Atari.pixels`. */
export function getVisibleRows(pixels: Uint8Array): Uint8Array {
  const startIndex = (HUD_LINE - FIRST_LINE) * SCREEN_WIDTH;
  return pixels.subarray(startIndex, startIndex + VISIBLE_HEIGHT * SCREEN_WIDTH);
}

/** Returns the visible rows of `pixels` as an RGBA image. */
export const createScreenImage = (pixels: Uint8Array, tv: Tv): Uint8ClampedArray<ArrayBuffer> =>
  convertToRgba(getVisibleRows(pixels), tv);
