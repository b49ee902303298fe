/** Shows and hides custom objects, and keeps the solid ones in the wall bitmap. */
import { hideActor } from "../../display/index.ts";
import { showAnimation } from "../../runtime/animation.ts";
import { BIT_MASKS, isFlagSet } from "../../runtime/flags.ts";
import { hasWallInRow, toggleTileCells } from "../../runtime/walls.ts";
import { Facing, hero } from "../../schema/state.ts";
import { getAnimationTables } from "../../schema/tables.ts";
import {
  createObjectFunction,
  createObjectLoop,
  getObjectSlot,
  getObjectX,
  getObjectY,
  getScriptedMover,
  isWithin,
} from "./access.ts";
import { objectMasks } from "./state.ts";
import { type CustomObjectPage, getCustomObjectTables } from "./table-types.ts";

/** A solid object cannot appear while the hero or a block is on its tile. */
const isTileOccupied = (x: number, y: number): boolean =>
  (isWithin(hero.x, x, 7) && isWithin(hero.y, y, 7)) || hasWallInRow(y >> 3, x);

/** Updates whether the object is active and present, and draws it. */
export function redrawObject(page: CustomObjectPage, entry: number, index: number): void {
  const { uses } = getCustomObjectTables();
  const row = page.entries[entry];
  const bit = BIT_MASKS[index];
  const isPlate = uses.isPlate && row.isPlate;
  if (uses.groupMask && !isPlate && isFlagSet(row.activeFlag)) objectMasks.active |= bit;
  const isActive = (objectMasks.active & bit) !== 0;
  // A covered plate is not drawn, because it would flicker with the block.
  const isPresent = !(isActive && (row.vanishes || isPlate)) && isFlagSet(row.afterFlag) && !isFlagSet(row.untilFlag);
  const x = getObjectX(page, entry, index);
  const y = getObjectY(page, entry, index);
  if (isPresent !== ((objectMasks.present & bit) !== 0)) {
    if (uses.isSolid && row.isSolid) {
      if (isPresent && isTileOccupied(x, y)) return;
      toggleTileCells(x, y);
    }
    objectMasks.present ^= bit;
  }
  if (!isPresent) {
    hideActor(getObjectSlot(row.slotOffset));
    return;
  }
  const facing = uses.behaviour && row.behaviour !== 0 ? getScriptedMover(index).facing : row.facing;
  const animation = isActive ? row.activeAnimation : row.animation;
  showAnimation(
    getObjectSlot(row.slotOffset),
    animation,
    x,
    y,
    facing === Facing.Left,
    getAnimationTables().banks ? row.frameBase : 0,
  );
}

export const redrawObjectAt = createObjectFunction(redrawObject);

export const redrawAllObjects = createObjectLoop(redrawObject);
