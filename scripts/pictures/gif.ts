import { GifWriter } from "omggif";
import { getVisibleRows, VISIBLE_HEIGHT } from "../../src/adventure/debug/screen.ts";
import { createNtscPalette } from "../../src/cli/canvas.ts";
import { SCREEN_WIDTH } from "../../src/emulator/atari.ts";
import type { Clip } from "./clips.ts";

const SCALE = { x: 4, y: 2 };
const [WIDTH, HEIGHT] = [SCREEN_WIDTH * SCALE.x, VISIBLE_HEIGHT * SCALE.y];

/** Odd, so that both of two flickering sprites appear. Three frames last 5 centiseconds. */
const FRAME_STEP = 3;
const DELAY_CENTISECONDS = 5;

/** The console has 128 colours, so index 128 can mark a pixel that is unchanged from the previous frame. */
const UNCHANGED = 128;

export function encodeGif(clip: Clip): Uint8Array {
  const frames = clip.filter((_, index) => index % FRAME_STEP === 0).map(getVisibleRows);
  const colours = createNtscPalette().map(([red, green, blue]) => (red << 16) | (green << 8) | blue);
  const bytes = new Uint8Array(frames.length * WIDTH * HEIGHT);
  const gif = new GifWriter(bytes, WIDTH, HEIGHT, { loop: 0, palette: [...colours, ...colours] });
  for (const [frameIndex, pixels] of frames.entries()) {
    const indexes = Array.from({ length: WIDTH * HEIGHT }, (_, index) => {
      const sourceIndex = Math.floor(index / WIDTH / SCALE.y) * SCREEN_WIDTH + Math.floor((index % WIDTH) / SCALE.x);
      return frames[frameIndex - 1]?.[sourceIndex] === pixels[sourceIndex] ? UNCHANGED : pixels[sourceIndex] >> 1;
    });
    gif.addFrame(0, 0, WIDTH, HEIGHT, indexes, { delay: DELAY_CENTISECONDS, transparent: UNCHANGED, disposal: 1 });
  }
  return bytes.subarray(0, gif.end());
}
