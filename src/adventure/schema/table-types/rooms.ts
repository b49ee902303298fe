/** The types of the room, layout and room script tables. */

import type { NameResolver } from "../../../assets/name-resolver.ts";
import type { Script } from "../../../lang/public.ts";
import type { ColourScheme } from "../../display/index.ts";
import type { Facing } from "../state.ts";
import type { PagedTable, RoomPage, SparsePage } from "./room-pages.ts";

/** Offsets have 12 bits, of which the top four are in `high` or `highNibbles`. */
export interface LayoutPack {
  readonly tokens: readonly number[];
  readonly sides: readonly Readonly<Record<"left" | "right" | "high", number>>[];
  readonly entries: readonly Readonly<Record<"sides" | "middle", number>>[];
  /** The top four bits of each entry's `middle` offset, packed two per byte. */
  readonly highNibbles: readonly number[];
}

export type TokenPair = Readonly<Record<"first" | "second", number>>;

export interface PackedLayouts {
  readonly pairs: readonly TokenPair[];
  readonly dictionary: readonly number[];
  /** Each pack holds `2 ** indexBits` layouts. */
  readonly indexBits: number;
  readonly packs: readonly LayoutPack[];
}

export type Spawner = (firstPoint: number, safeMask: number, startPoint: number, enemyCount: number) => void;

export interface RoomEntry {
  readonly layout: number;
  readonly scheme: number;
  /** One bit per safe spawn point. */
  readonly spawnMask: number;
  /** 16 times the row in the area's grid, plus the column. */
  readonly gridPosition: number;
}

export interface RosterEntry {
  /** `maxEnemies` type indexes, with 0 for an empty slot. */
  readonly enemyTypes: readonly number[];
  /** The flag that is set once all the roster's enemies are defeated. */
  readonly defeatedFlag: number;
}

export interface RosterPage extends RoomPage {
  /** For each room of the page, an index into `rosters`. */
  readonly rosterIndexes: readonly number[];
  /** Sorted by descending enemy count. */
  readonly rosters: readonly RosterEntry[];
  /** For each slot, the number of rosters that fill it, and the offset of their types in `enemyTypes`. */
  readonly slotRanges: readonly { readonly rosterCount: number; readonly first: number }[];
  readonly enemyTypes: readonly number[];
}

export interface NonGridExit {
  readonly side: Facing;
  readonly to: number;
}

export interface ScriptAssignment {
  readonly script: number;
}

export interface RoomTables {
  readonly rooms: readonly RoomEntry[];
  readonly rostersByRoom: readonly RosterEntry[];
  readonly rosters: PagedTable<RosterPage>;
  readonly areas: readonly { readonly first: number; readonly last: number; readonly tune: number }[];
  /** Exits that do not lead to the adjacent room on the grid. */
  readonly nonGridExits: PagedTable<SparsePage<NonGridExit>>;
  /** The unlit colour scheme is first, followed by those of dark rooms and then those of lit rooms. */
  readonly schemes: readonly ColourScheme[];
  readonly firstLitScheme: number;
  readonly unlitScheme: number;
  /** If false, each room has its own entry in `layouts`, which saves the table of layout indexes. */
  readonly sharesLayouts: boolean;
  readonly layouts: PackedLayouts;
  readonly unpackLayout: (layout: number) => void;
  readonly positionEnemies: Spawner;
}

export interface ScriptTables {
  /** The room scripts. Index 0 is an empty script. */
  readonly scripts: readonly (() => Script)[];
  /** For each room, an index into `scripts`. */
  readonly scriptsByRoom: readonly number[];
  readonly scriptAssignments: PagedTable<SparsePage<ScriptAssignment>>;
  readonly getFlagIndex: NameResolver<number>;
}
