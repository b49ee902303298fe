/** The state that every kernel shares, and colours. */
import { findColour, HUES } from "../../assets/colours.ts";
import { createUnknownNameError } from "../../diagnostics/definition-error.ts";
import { buildTime, openOneOf, ram, u8 } from "../../lang/index.ts";
import { getSettings } from "./settings.ts";

/** Draws the picture. The stock kernels and the results of `defineKernel` are kernels. */
export interface Kernel {
  readonly kind: "arcade" | "multiSprite" | "text" | "custom";
  /** Runs at the end of each vertical blank that precedes this kernel. */
  readonly prepare?: () => void;
}

/** `kernel` draws the next picture. `frameCount` increases by 1 in each frame, and wraps at 256. */
export const screen = ram({ kernel: openOneOf<Kernel>(), background: u8, frameCount: u8 });

const COLOUR_NAMES = ["black", "white", ...HUES.flatMap((hue) => [0, 1, 2, 3, 4, 5, 6, 7].map((level) => hue + level))];

/** Returns the NTSC byte of a colour in the notation of the sprite files, such as "red4". */
export const colour = buildTime((name: string): number => {
  const value = findColour(String(name).toLowerCase());
  if (value === undefined) throw createUnknownNameError("colour", String(name), COLOUR_NAMES);
  return value;
});

const listTvHues = buildTime((): number[] => HUES.map((_, hue) => getSettings().palette(hue << 4)));
const isNtsc = buildTime((): boolean => listTvHues().every((value, hue) => value === hue << 4));

/** Converts an NTSC colour to the byte for a TIA register, in the television standard of the build. */
export const toTvColour = (value: number): number =>
  isNtsc() ? value : listTvHues()[(value >> 4) & 15] | (value & 14);
