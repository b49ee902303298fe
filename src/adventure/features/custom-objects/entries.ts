/** A room's rows as the build-time constants from which its routines are generated. */
import type { Point } from "../../world/index.ts";
import { movers } from "./state.ts";
import type { CustomObjectRow } from "./table-types.ts";

export interface RoomEntry extends CustomObjectRow {
  readonly index: number;
  /** Its bit in `objectMasks`. */
  readonly bit: number;
  /** In RAM if the object moves, and otherwise constant. */
  readonly position: Point;
}

export const createRoomEntry = (row: CustomObjectRow, index: number): RoomEntry => ({
  ...{ ...row, index, bit: 1 << index },
  position: row.isMover ? movers[index] : row,
});
