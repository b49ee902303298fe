import { display } from "../../display/index.ts";
import { composeSteps } from "../../runtime/hook-dispatch.ts";

/** The bits to invert in one byte of the wall bitmap. */
export interface WallPatch {
  readonly offset: number;
  readonly mask: number;
}

/** Returns a function that applies `patches` from `start` down to the next entry whose mask is 0. */
export const createTableToggler = (patches: readonly WallPatch[]) =>
  function togglePatches(start: number): void {
    for (let index = Math.min(start, patches.length - 1); index > 0; index--) {
      const { offset, mask } = patches[index];
      if (mask === 0) return;
      display.cells[offset] ^= mask;
    }
  };

export const createUnrolledToggler = (patches: readonly WallPatch[]): (() => void) =>
  composeSteps(
    patches.map(({ offset, mask }) => (): void => {
      display.cells[offset] ^= mask;
    }),
  );
