/** The order of the entry calls in a frame. `runFrame` reproduces the cartridge's frame loop in Node. */

import { input } from "../../vcs/ports.ts";
import { BLANK_SCREEN, display } from "./display.ts";

/** The compiled functions that the frame loop calls. Each property name is also the assembly symbol. */
export interface FrameEntries {
  /** Called in vertical blank. */
  readonly onVerticalBlank: () => void;
  /**
   * Called instead of a kernel if `onVerticalBlank` selected `BLANK_SCREEN`. Its cycle budget is about three times the
   * sum of the other two.
   */
  readonly onBlankFrame: () => void;
  /** Called in overscan. */
  readonly onOverscan: () => void;
}

/** `onKernel` is called at the point where the cartridge reads the display record and performs a SaveKey operation. */
export function runFrame(entries: FrameEntries, keys: number, onKernel?: () => void): void {
  input.keys = keys;
  entries.onVerticalBlank();
  onKernel?.();
  if (display.screen === BLANK_SCREEN) entries.onBlankFrame();
  entries.onOverscan();
}
