/** Converts an image to sprite rows that the TIA can draw. */

import { LIMITS } from "../../../adventure/world/index.ts";
import { convertToRgba } from "../../../emulator/atari.ts";
import type { PixelRow } from "./sprites.ts";
import { EditError } from "./text-edits.ts";

/** `data` has four bytes per pixel, in row-major order. */
export interface RgbaImage {
  readonly width: number;
  readonly height: number;
  readonly data: ArrayLike<number>;
}

const COLOURS: Uint8Array = Uint8Array.from({ length: 128 }, (_, index) => index << 1);
const PALETTE: Uint8ClampedArray = convertToRgba(COLOURS);

function findNearestColour({ data }: RgbaImage, offset: number): number {
  const getColourDistance = (colour: number): number =>
    Math.hypot(...[0, 1, 2].map((channel) => data[offset + channel] - PALETTE[colour * 2 + channel]));
  return COLOURS.reduce((best, colour) => (getColourDistance(colour) < getColourDistance(best) ? colour : best));
}

function checkImageSize({ width, height }: RgbaImage, frameWidth: number, isPicture: boolean): void {
  const [maxFrames, maxRows] = isPicture ? [1, LIMITS.pictureRows] : [LIMITS.framesInPose, LIMITS.spriteRows];
  if (width % frameWidth === 0 && width <= maxFrames * frameWidth && height <= maxRows) return;
  const frameClause = isPicture ? "" : `, with up to ${maxFrames} frames side by side,`;
  throw new EditError(
    `The image is ${width} × ${height}; expected a frame ${frameWidth} pixels wide${frameClause} and at most ` +
      `${maxRows} high. Save it unscaled, with one image pixel per TIA pixel.`,
  );
}

/**
 * Transparent and black pixels are background. Every other pixel maps to the nearest TIA colour. Throws an `EditError`.
 */
export function convertImageToRows(image: RgbaImage, isPicture: boolean): PixelRow[] {
  const frameWidth = isPicture ? 48 : 8;
  checkImageSize(image, frameWidth, isPicture);
  const rows = Array.from({ length: image.height }, (_, y): PixelRow => {
    const colours = Array.from({ length: image.width }, (_, x) => {
      const offset = (y * image.width + x) * 4;
      return image.data[offset + 3] < 128 ? 0 : findNearestColour(image, offset);
    });
    const firstIndex = colours.findIndex((colour) => colour !== 0);
    const conflictIndex = colours.findIndex((colour) => colour !== 0 && colour !== colours[firstIndex]);
    if (conflictIndex >= 0) {
      throw new EditError(
        `Row ${y + 1} has more than one colour (pixels ${firstIndex + 1} and ${conflictIndex + 1}). The TIA draws each row ` +
          "in one colour, in every frame. Make the background transparent or black.",
      );
    }
    const text = colours.map((colour) => (colour === 0 ? "." : "#")).join("");
    const frames = Array.from({ length: image.width / frameWidth }, (_, i) =>
      text.slice(i * frameWidth, (i + 1) * frameWidth),
    );
    return { frames, colour: colours[firstIndex] ?? 0x0e };
  });
  if (rows.some(({ frames }) => frames.join().includes("#"))) return rows;
  throw new EditError(
    "Every pixel is transparent or black, which is background; expected at least one coloured pixel.",
  );
}
