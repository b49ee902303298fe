/** The television standards that a cartridge can be built for. */
import { FRAME_LINES } from "./hardware.ts";

export type Tv = "ntsc" | "pal60" | "pal50";

export interface TvStandard {
  /** The text from which emulators select the standard, when a file name has it in parentheses. */
  readonly fileNameTag: string;
  /** Frames per second. */
  readonly frameRate: number;
  /** The scanlines added to the vertical blank and to the overscan of the frame in hardware.ts. */
  readonly extraBlankLines: number;
  readonly extraOverscanLines: number;
}

export const TV_STANDARDS: Readonly<Record<Tv, TvStandard>> = {
  ntsc: { fileNameTag: "NTSC", frameRate: 60, extraBlankLines: 0, extraOverscanLines: 0 },
  pal60: { fileNameTag: "PAL60", frameRate: 60, extraBlankLines: 0, extraOverscanLines: 0 },
  // The kernel's 192 lines are centred in PAL's 228, which follow 45 lines of vertical blank.
  pal50: { fileNameTag: "PAL", frameRate: 50, extraBlankLines: 26, extraOverscanLines: 24 },
};

export const getFrameLines = (tv: Tv): number =>
  FRAME_LINES + TV_STANDARDS[tv].extraBlankLines + TV_STANDARDS[tv].extraOverscanLines;
