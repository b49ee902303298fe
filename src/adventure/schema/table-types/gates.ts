/** The types of the gate and terrain tables. */

import type { Room } from "../../world/index.ts";
import type { PagedTable, RoomListPage } from "./room-pages.ts";

/**
 * The wall bits of a gate in each row from `row` to `lastRow`, and its bounding box. `right` and `bottom` are
 * inclusive, and each extent is the size minus 1.
 */
export interface GateShape {
  readonly row: number;
  readonly lastRow: number;
  readonly strips: Readonly<Record<"first" | "second" | "third" | "fourth", number>>;
  readonly right: number;
  readonly bottom: number;
  readonly extentX: number;
  readonly extentY: number;
}

export interface GateEntry {
  /** An index into the gate types that the game uses. */
  readonly kind: number;
  readonly shape: number;
  readonly openFlag: number;
}

/** The bounds in cells, and those of the positions at which the hero is inside. Each upper bound is exclusive. */
export type TerrainBounds = Readonly<
  Record<"left" | "right" | "top" | "bottom" | `${"min" | "end"}${"X" | "Y"}`, number>
>;

export interface TerrainRegion {
  readonly shape: number;
  readonly requiredFlag: number;
  readonly boundsIndex: number;
}

export interface GateTables {
  /** These dispatch to the functions of the gate type `kind`. */
  readonly shouldOpenGate: (kind: number, shape: number) => boolean;
  readonly onGateOpen: (kind: number, openFlag: number) => void;
  readonly shapes: readonly GateShape[];
  readonly gates: PagedTable<RoomListPage<GateEntry>>;
  readonly gatesByRoom: ReadonlyMap<Room, readonly GateEntry[]>;
  /** The maximum number of gates in one room. */
  readonly maxGateCount: number;
  readonly terrainByRoom: readonly (readonly TerrainRegion[])[];
  /** Every terrain region, if there are few enough for a linear search. Otherwise `pagedTerrain` has them. */
  readonly terrain: readonly (TerrainRegion & { readonly room: number })[];
  readonly pagedTerrain?: PagedTable<RoomListPage<TerrainRegion>>;
  /** The maximum number of terrain regions in one room. */
  readonly maxTerrainCount: number;
  readonly terrainBounds: readonly TerrainBounds[];
}
