/** The types of the save tables. */
import type { SavedField } from "../../schema/feature.ts";
import { declareTables } from "../../tables/feature.ts";
import type { SaveLayout } from "../../world/index.ts";

export interface PasswordFormat {
  /** The number of symbols on the password screen: the length of the longest password that the game accepts. */
  readonly entryLength: number;
  /** The least power of two that is at least `entryLength`, minus 1. */
  readonly symbolIndexMask: number;
  readonly pageCount: number;
  readonly checksumSeed: number;
  readonly paritySeed: number;
  /** The checksum of a legacy password, extended to `entryLength` symbols with zeros. */
  readonly legacyRemainder: number;
  /** XORed with the symbols of a save, so that a password does not expose the flags. It has an entry for each masked index. */
  readonly xorMask: readonly number[];
  /** The same mask, in the layout of `flags.cells`. */
  readonly xorMaskBytes: readonly number[];
}

export interface RecordFormat {
  /** The signature and the tag. */
  readonly header: readonly number[];
  /** The checksum before the tag: of a current record, then of a legacy one. */
  readonly checksumSeeds: readonly { readonly sum: number; readonly sumOfSums: number }[];
  /** The game's area has `pageMask + 1` EEPROM pages from `firstPage`. Probing starts at `pageOffset` within it. */
  readonly firstPage: number;
  readonly pageOffset: number;
  readonly pageMask: number;
}

export interface SaveTables extends PasswordFormat, RecordFormat {
  readonly version: number;
  readonly layout: SaveLayout;
  /** The flags that a legacy save has space for, but that the game has never declared. */
  readonly unusedLegacyFlags: readonly number[];
  /** The length of `flags.cells`. */
  readonly flagCellCount: number;
  /** The last index of `flags.cells`, counted from `FIRST_SAVED_CELL`. */
  readonly lastSavedCell: number;
  readonly fields: readonly SavedField[];
  /** The bits of each field in turn, most significant first. `position` counts from `firstFieldBit`. */
  readonly fieldBits: readonly { readonly position: number; readonly field: number; readonly mask: number }[];
  readonly firstFieldBit: number;
  /** The number of field bits that a legacy save has: those of the level. */
  readonly legacyBitCount: number;
  /** Whether the pause screen needs one frame to pack the fields and another for the check symbols. */
  readonly isLongSave: boolean;
  /** Each permanent item, with the flag that is set once it is collected. */
  readonly grants: readonly { readonly flag: number; readonly item: number }[];
  /** For each locked door, the flag that is set once a key is spent on it. */
  readonly lockFlags: readonly number[];
  /** Whether restoring a save takes several frames. */
  readonly restoresInSteps: boolean;
  /** An index into the text screens of the display's graphics data. */
  readonly passwordScreen: number;
}

export const getSaveTables = declareTables<SaveTables>("saves");
