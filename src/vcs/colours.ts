/**
 * A colour byte has the hue in its high nibble and the luminance in bits 3 to 1. NTSC and PAL number their hues
 * differently.
 */
import type { Tv } from "./tv.ts";

/** For each NTSC hue, the nearest of the 13 distinct PAL hues. */
const PAL_HUES = [0x0, 0x2, 0x4, 0x4, 0x6, 0x8, 0xa, 0xc, 0xd, 0xb, 0x9, 0x7, 0x5, 0x3, 0x3, 0x2];

/** Converts an NTSC colour to the byte that is stored in the cartridge. Bit 0, which the TIA ignores, is cleared. */
export type Palette = (ntsc: number) => number;

const convertToPal: Palette = (colour) => (PAL_HUES[colour >> 4] << 4) | (colour & 0x0e);

export const PALETTES: Readonly<Record<Tv, Palette>> = {
  ntsc: (colour) => colour & 0xfe,
  pal60: convertToPal,
  pal50: convertToPal,
};

/** The same byte in NTSC and PAL. */
export const WHITE = 0x0e;
