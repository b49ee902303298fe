/** The types of the custom objects' tables. */
import type { Script } from "../../../lang/public.ts";
import type { Mover } from "../../schema/script-access.ts";
import type { Facing } from "../../schema/state.ts";
import type { PagedTable, RoomListPage } from "../../schema/table-types/room-pages.ts";
import { declareTables } from "../../tables/feature.ts";
import type { Point } from "../../world/index.ts";

export interface CustomObjectRow extends Point {
  /** The distance of its actor slot from the last. */
  readonly slotOffset: number;
  readonly facing: Facing;
  readonly animation: number;
  readonly activeAnimation: number;
  readonly frameBase: number;
  readonly isSolid: boolean;
  readonly isBlock: boolean;
  readonly isPlate: boolean;
  /** Whether its position is in `movers`. */
  readonly isMover: boolean;
  /** Whether one of its animations has several frames. */
  readonly isAnimated: boolean;
  /** Whether it is drawn in the actor slot that an item's `showProp` takes over. */
  readonly isInPropSlot: boolean;
  /** Whether it is present whenever the hero is in the room. */
  readonly isPermanent: boolean;
  readonly vanishes: boolean;
  readonly damage: number;
  /** Indexes into `scripts` and `behaviours`, or 0. */
  readonly touchScript: number;
  readonly hitScript: number;
  readonly behaviour: number;
  readonly afterFlag: number;
  readonly untilFlag: number;
  /** Is set once all the objects of `groupMask` are active. */
  readonly activeFlag: number;
  readonly groupMask: number;
  /** 0 for none. `item` is 1 more than an item index, and `destination` 1 more than an index into `destinations`. */
  readonly item: number;
  readonly text: number;
  readonly destination: number;
}

export type CustomObjectPage = RoomListPage<CustomObjectRow>;

/** The work of every frame, compiled for one room's objects. A loop over their rows takes four times as long. */
export interface RoomRoutines {
  readonly toggleSolidCells: () => void;
  readonly resumeBehaviours: () => void;
  /** Starts a script, damages the hero or pushes a block, if the hero or the weapon is in contact with an object. */
  readonly detectContact: () => void;
  /** Requests an event for an object whose conditions have changed. */
  readonly detectChange: () => void;
  readonly releasePlates: () => void;
  readonly animateObjects: () => void;
}

export interface CustomObjectTables {
  readonly objects: PagedTable<CustomObjectPage>;
  /** In the order of `sortCustomObjects`. Each animation indexes `AnimationTables.unbanked`. */
  readonly rowsByRoom: readonly (readonly CustomObjectRow[])[];
  readonly scripts: readonly (() => Script)[];
  readonly behaviours: readonly ((self: Mover) => Script)[];
  readonly destinations: readonly (Point & { readonly room: number })[];
  /** The most objects in one room: in all, with a position in `movers`, and with a `behave` script. */
  readonly maxCounts: Readonly<Record<"objects" | "movers" | "behaviours", number>>;
  /** The columns that are not 0 or false in every row. Code for the others is not compiled. */
  readonly uses: Readonly<Partial<Record<keyof CustomObjectRow, boolean>>>;
  readonly routines: readonly RoomRoutines[];
  /** For each room, an index into `routines`. */
  readonly routinesByRoom: readonly number[];
}

export const getCustomObjectTables = declareTables<CustomObjectTables>("custom-objects");
