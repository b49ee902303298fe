import { encode } from "fast-png";
import { createScreenImage, VISIBLE_HEIGHT } from "../adventure/debug/screen.ts";
import { SCREEN_WIDTH } from "../emulator/atari.ts";
import type { Tv } from "../vcs/tv.ts";

/** Integer scale factors that approximate a television's 12:7 pixel aspect ratio without interpolation. */
const SCALE = { x: 5, y: 3 };

/** Encodes `pixels`, the emulator's frame buffer, as an 800 by 576 PNG. */
export function encodeScreenshot(pixels: Uint8Array, tv: Tv): Uint8Array {
  const sourcePixels = new Uint32Array(createScreenImage(pixels, tv).buffer);
  const [width, height] = [SCREEN_WIDTH * SCALE.x, VISIBLE_HEIGHT * SCALE.y];
  const scaledPixels = Uint32Array.from({ length: width * height }, (_, index) => {
    return sourcePixels[Math.floor(index / width / SCALE.y) * SCREEN_WIDTH + Math.floor((index % width) / SCALE.x)];
  });
  return encode({ width, height, data: new Uint8Array(scaledPixels.buffer) });
}
