/**
 * The byte sequences from which Stella, Gopher2600, UnoCart or PlusCart detects a scheme that the toolchain does not
 * build. The detectors select their tests by the size of the image, and each rule here is the strictest of the four.
 */
import type { CartridgeScheme, Signature } from "../m6502/target.ts";
import { getRomSize } from "./cartridge-schemes.ts";

interface SignatureRule extends Signature {
  /** The image sizes that are tested. The default is every size. */
  readonly kilobytes?: readonly number[];
}

const parseHex = (text: string): number[] => text.split(" ").map((byte) => Number.parseInt(byte, 16));
const parseText = (text: string): number[] => Array.from(text, (character) => character.charCodeAt(0));

const createRules = (
  sequences: readonly number[][],
  minCount: number,
  kilobytes?: readonly number[],
): SignatureRule[] => sequences.map((bytes) => ({ bytes, minCount, kilobytes }));

/** `list` has sequences of hexadecimal bytes, separated by commas. */
const createHexRules = (list: string, minCount: number, kilobytes?: readonly number[]): SignatureRule[] =>
  createRules(list.split(", ").map(parseHex), minCount, kilobytes);

const RULES: readonly SignatureRule[] = [
  // 3F, and 3E in two forms
  ...createHexRules("85 3F", 2, [8, 16, 32, 64]),
  { bytes: parseHex("85 3F"), minCount: 2, companionBytes: parseHex("85 3E"), kilobytes: [128, 256] },
  ...createHexRules("85 3E A9 00", 1),
  // 3E+, 3PO, MDM, CDFJ, CTY, 3EX, CDF, BUS and DPC+
  ...createRules(["TJ3E", "C3PO", "MDMC", "CDFJ", "LENIN"].map(parseText), 1),
  ...createRules(["3EX", "CDF", "BUS", "DPC+"].map(parseText), 2),
  // PlusROM
  ...createHexRules("8D F0 1F, 8D F1 1F", 1),
  // CV and GL
  ...createHexRules("9D FF F3, 99 00 F4, AD B8 0C", 1, [4]),
  // FC
  ...createHexRules("8D F8 1F 4A 4A 8D, 8D F8 FF 8D FC FF, 8C F9 FF AD FC FF", 1, [4, 8, 16, 32]),
  // E0
  ...createHexRules("8D E0 1F, 8D E0 5F, 8D E9 FF, 0C E0 1F, AD E9 FF, AD ED FF, AD F3 BF", 1, [8]),
  // UA and 0FA0
  ...createHexRules("8D 40 02, AD 40 02, BD 1F 02, 2C C0 02, 8D C0 02, AD C0 02", 1, [8]),
  ...createHexRules("2C C0 0F, 8D C0 0F, AD C0 0F, 2C C0 EF", 1, [8]),
  ...createHexRules("2C B0 0F", 2, [8]),
  // FE, WD and 03E0
  ...createHexRules("20 00 D0 C6 C5, 20 C3 F8 A5 82, D0 FB 20 73 FE, 20 00 F0 84 D6", 1, [8]),
  ...createHexRules("A5 39 4C, 0D E0 03 0D, AD E0 03 AD", 1, [8]),
  // 0840
  ...createHexRules("AD 00 08, AD 40 08, 2C 00 08, 0C 00 08 4C, 0C FF 0F 4C", 2, [8]),
  // E7: any LDA of its first eight hotspots, and three other accesses
  ...createRules(
    [0x1f, 0xff].flatMap((high) => Array.from({ length: 8 }, (_, index) => [0xad, 0xe0 + index, high])),
    1,
    [8, 16],
  ),
  ...createHexRules("0C E7 1F, 8D E7 1F, 8D E7 FF", 1, [16]),
  // JANE
  ...createHexRules("AD F1 FF 60", 1, [16]),
];

export const listConflictingSignatures = (scheme: CartridgeScheme): Signature[] =>
  RULES.filter(({ kilobytes }) => kilobytes?.includes(getRomSize(scheme) / 1024) ?? true);

/** The sequences of every scheme's conflicting signatures. Data is encoded or laid out so that it contains none. */
export const SIGNATURE_SEQUENCES: readonly (readonly number[])[] = RULES.map(({ bytes }) => bytes);

/** No signature contains this byte, so it can separate the bytes of one. */
export const NEUTRAL_BYTE = 0x01;
