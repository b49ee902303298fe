/** The bank-switching schemes of Atari 2600 cartridges. */
import type { CartridgeScheme, SplitPortRam } from "../m6502/target.ts";

const BANK_SIZE = 0x1000;

/** The 6507 has 13 address lines, so the cartridge window at $1000 repeats every $2000 bytes: 8 mirrors in all. */
const CARTRIDGE_WINDOW = 0x1000;
const MIRROR_STRIDE = 0x2000;
const MIRROR_COUNT = 8;

/** The SuperChip's 128 bytes of RAM. Its two ports hide the first 256 bytes of every bank. */
const SUPERCHIP: SplitPortRam = { write: 0xf000, read: 0xf080, size: 128 };

export interface HotspotSchemeOptions extends Pick<CartridgeScheme, "name" | "bankCount" | "ram" | "signature"> {
  /** The address, from $1000 to $1FFF, that selects bank 0. `firstHotspot + n` selects bank n. */
  readonly firstHotspot: number;
}

/** Returns a scheme with 4K banks and consecutive hotspots, as in the F8, F6, F4, EF, DF and BF families. */
export function createHotspotScheme({ firstHotspot, ...properties }: HotspotSchemeOptions): CartridgeScheme {
  return {
    ...properties,
    bankSize: BANK_SIZE,
    reservedOffset: firstHotspot - CARTRIDGE_WINDOW,
    getOrigin: (bank) => CARTRIDGE_WINDOW + (bank % MIRROR_COUNT) * MIRROR_STRIDE,
    getHotspot: (bank) => firstHotspot + bank,
    getSelectedBank(address) {
      const bank = (address & (MIRROR_STRIDE - 1)) - firstHotspot;
      return bank >= 0 && bank < properties.bankCount ? bank : undefined;
    },
  };
}

/** Detectors read the scheme's name from the four bytes before the vectors. `prefix` precedes the name. */
const createNameSignature = (name: string, prefix: readonly number[] = []): CartridgeScheme["signature"] => ({
  offset: 0xff8 - prefix.length,
  bytes: [...prefix, ...Array.from(name, (character) => character.charCodeAt(0))],
});

/** `LDA $1FE0`, which never runs. UnoCart and PlusCart detect EFSC from it instead of from the name. */
const EF_INSTRUCTION = [0xad, 0xe0, 0x1f];

const F8_BANKS = { bankCount: 2, firstHotspot: 0x1ff8 };
const F6_BANKS = { bankCount: 4, firstHotspot: 0x1ff6 };
const F4_BANKS = { bankCount: 8, firstHotspot: 0x1ff4 };

/** 32K of ROM in eight banks, with SuperChip RAM. */
export const F4SC: CartridgeScheme = createHotspotScheme({ name: "F4SC", ...F4_BANKS, ram: SUPERCHIP });

/** Every scheme that the toolchain can build, in ascending order of ROM size, then of RAM size. */
export const CARTRIDGE_SCHEMES: readonly CartridgeScheme[] = [
  // The two bytes before the vectors are reserved, because detectors read a signature from them.
  { ...createHotspotScheme({ name: "4K", bankCount: 1, firstHotspot: 0x1ffa }), getSelectedBank: () => undefined },
  createHotspotScheme({ name: "F8", ...F8_BANKS }),
  createHotspotScheme({ name: "F8SC", ...F8_BANKS, ram: SUPERCHIP }),
  createHotspotScheme({ name: "F6", ...F6_BANKS }),
  createHotspotScheme({ name: "F6SC", ...F6_BANKS, ram: SUPERCHIP }),
  createHotspotScheme({ name: "F4", ...F4_BANKS }),
  F4SC,
  ...[
    { name: "EFSC", bankCount: 16, firstHotspot: 0x1fe0, signature: createNameSignature("EFSC", EF_INSTRUCTION) },
    { name: "DFSC", bankCount: 32, firstHotspot: 0x1fc0, signature: createNameSignature("DFSC") },
    { name: "BFSC", bankCount: 64, firstHotspot: 0x1f80, signature: createNameSignature("BFSC") },
  ].map((options) => createHotspotScheme({ ...options, ram: SUPERCHIP })),
];

export type SchemeName = "4K" | "F8" | "F6" | "F4" | "F8SC" | "F6SC" | "F4SC" | "EFSC" | "DFSC" | "BFSC";

/** "auto" selects the first of the engine's default schemes that holds the game. */
export type SchemeOption = SchemeName | "auto";

export const SCHEME_OPTIONS: readonly string[] = ["auto", ...CARTRIDGE_SCHEMES.map(({ name }) => name)];

/** Returns the element of `SCHEME_OPTIONS` that equals `value` in any letter case, if there is one. */
export const parseSchemeOption = (value: unknown): SchemeOption | undefined =>
  SCHEME_OPTIONS.find((option) => typeof value === "string" && option.toUpperCase() === value.toUpperCase()) as
    | SchemeOption
    | undefined;

/** Throws a `RangeError` if no scheme has that name. */
export function getScheme(name: SchemeName): CartridgeScheme {
  const scheme = CARTRIDGE_SCHEMES.find((candidate) => candidate.name === parseSchemeOption(name));
  if (!scheme) throw new RangeError(`scheme is "${name}"; expected one of ${SCHEME_OPTIONS.join(", ")}`);
  return scheme;
}

export const getRomSize = ({ bankCount, bankSize }: CartridgeScheme): number => bankCount * bankSize;

/** Whether the bytes under the SuperChip's write port equal those under its read port, in every bank of `rom`. */
export function hasSuperChipSignature(rom: Uint8Array): boolean {
  for (let start = 0; start < rom.length; start += BANK_SIZE) {
    const writePort = rom.subarray(start, start + SUPERCHIP.size);
    if (writePort.some((byte, index) => byte !== rom[start + SUPERCHIP.size + index])) return false;
  }
  return true;
}

/** Returns the scheme of the image `rom`. Throws a `RangeError` if no scheme has its size. */
export function detectScheme(rom: Uint8Array): CartridgeScheme {
  const candidates = CARTRIDGE_SCHEMES.filter((scheme) => getRomSize(scheme) === rom.length);
  if (candidates.length > 0) return candidates[hasSuperChipSignature(rom) ? candidates.length - 1 : 0];
  const sizes = [...new Set(CARTRIDGE_SCHEMES.map(getRomSize))];
  throw new RangeError(`the ROM image has ${rom.length} bytes; expected one of ${sizes.join(", ")}`);
}
