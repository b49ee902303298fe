/** The peripheral registers that the emulators intercept. Each function accepts any mirror of `address`. */

export const isVsyncWrite = (address: number): boolean => (address & 0x10bf) === 0;
export const isVblankWrite = (address: number): boolean => (address & 0x10bf) === 1;

/** Returns whether a write to `address` reaches SWCHA or SWACNT, which drive the pins of the right controller port. */
export const isRightPortWrite = (address: number): boolean => (address & 0x1286) === 0x280;
