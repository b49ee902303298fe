/** Which flash cartridges run each scheme, and the file name that selects a scheme on them and in Stella. */
import type { CartridgeScheme } from "../m6502/target.ts";
import { getRomSize } from "./cartridge-schemes.ts";
import { TV_STANDARDS, type Tv } from "./tv.ts";

/** `maxKilobytes` is the largest of the toolchain's schemes that the cartridge's documentation or firmware lists. */
const FLASH_CARTRIDGES = [
  { name: "Harmony", maxKilobytes: 32 },
  { name: "Harmony Encore", maxKilobytes: 64 },
  { name: "UnoCart", maxKilobytes: 256 },
  { name: "PlusCart", maxKilobytes: 256 },
];

export const listFlashCartridges = (scheme: CartridgeScheme): string[] =>
  FLASH_CARTRIDGES.filter(({ maxKilobytes }) => getRomSize(scheme) <= 1024 * maxKilobytes).map(({ name }) => name);

/** Returns a name such as "game (PAL60).F4S". Flash cartridges recognise only extensions of up to three characters. */
export const getTaggedFileName = (baseName: string, scheme: CartridgeScheme, tv: Tv): string =>
  `${baseName} (${TV_STANDARDS[tv].fileNameTag}).${scheme.name.slice(0, 3)}`;
