/** Generates the code that runs in every frame for one room's custom objects. */

import { ACTOR_MIRRORED } from "../../display/encoding.ts";
import {
  actors,
  CELL_HEIGHT,
  CELL_WIDTH,
  display,
  getWallMask,
  getWallOffset,
  setActorPosition,
} from "../../display/index.ts";
import { updateActorFrame } from "../../runtime/animation.ts";
import { ALWAYS_FLAG, BIT_MASKS, NEVER_FLAG } from "../../runtime/flags.ts";
import { composeSteps } from "../../runtime/hook-dispatch.ts";
import { toggleTileCells } from "../../runtime/walls.ts";
import { Facing, flags } from "../../schema/state.ts";
import { getObjectSlot } from "./access.ts";
import { createContactDetector } from "./contact.ts";
import { createRoomEntry, type RoomEntry } from "./entries.ts";
import { interaction, movers, ObjectEvent, objectMasks, requestObjectEvent } from "./state.ts";
import type { CustomObjectRow, RoomRoutines } from "./table-types.ts";

type Step = () => void;

function createCellToggle({ isMover, isPermanent, position, x, y, bit }: RoomEntry): Step {
  const [column, row] = [x / CELL_WIDTH, y / CELL_HEIGHT];
  const [leftOffset, rightOffset] = [column, column + 1].map((cell) => getWallOffset(cell) + row);
  const [leftMask, rightMask] = [column, column + 1].map(getWallMask);
  return function toggleObjectCells(): void {
    if (!isPermanent && !(objectMasks.present & bit)) return;
    if (isMover) toggleTileCells(position.x, position.y);
    else if (leftOffset === rightOffset) display.cells[leftOffset] ^= leftMask | rightMask;
    else {
      display.cells[leftOffset] ^= leftMask;
      display.cells[rightOffset] ^= rightMask;
    }
  };
}

const createBehaviourStep = ({ index, bit, slotOffset }: RoomEntry): Step =>
  function resumeBehaviour(): void {
    if (!(objectMasks.present & bit)) return;
    const self = movers[index];
    self.behaviourScript.next();
    setActorPosition(getObjectSlot(slotOffset), self.x, self.y, self.facing === Facing.Left ? ACTOR_MIRRORED : 0);
  };

/** The engine hides the slot of props after each room event. */
const createPropSlotCheck = ({ index, bit, slotOffset }: RoomEntry): Step =>
  function restorePropSlot(): void {
    if (
      actors.startCounter[getObjectSlot(slotOffset)] === 0 &&
      objectMasks.present & bit &&
      interaction.event === ObjectEvent.None
    )
      requestObjectEvent(ObjectEvent.Redraw, index);
  };

const createFlagTest = (flag: number) => (): boolean =>
  flag === ALWAYS_FLAG || (flag !== NEVER_FLAG && (flags.cells[flag >> 3] & BIT_MASKS[flag & 7]) !== 0);

const createCoverTest = ({ x, y }: RoomEntry, blocks: readonly RoomEntry[]): (() => boolean) =>
  blocks.reduce<() => boolean>(
    (isCoveredByOthers, { position }) =>
      () =>
        (position.x === x && position.y === y) || isCoveredByOthers(),
    () => false,
  );

function createChangeCheck(entry: RoomEntry, blocks: readonly RoomEntry[]): Step {
  const { index, bit, isPlate, isPermanent, vanishes } = entry;
  const [isAfter, isUntil, hasActiveFlag] = [entry.afterFlag, entry.untilFlag, entry.activeFlag].map(createFlagTest);
  const isCovered = createCoverTest(entry, blocks);
  return function checkObject(): void {
    if (!(objectMasks.active & bit)) {
      if (isPlate ? isCovered() : hasActiveFlag()) {
        requestObjectEvent(isPlate ? ObjectEvent.Activate : ObjectEvent.Redraw, index);
        return;
      }
    } else if (vanishes || isPlate) {
      if (objectMasks.present & bit) requestObjectEvent(ObjectEvent.Redraw, index);
      return;
    }
    if (isPermanent) return;
    if (isAfter() && !isUntil() ? !(objectMasks.present & bit) : objectMasks.present & bit)
      requestObjectEvent(ObjectEvent.Redraw, index);
  };
}

function createPlateRelease(plate: RoomEntry, blocks: readonly RoomEntry[]): Step {
  const isCovered = createCoverTest(plate, blocks);
  return function releasePlate(): void {
    if (!isCovered()) objectMasks.active &= ~plate.bit;
  };
}

const createAnimationStep = ({ bit, slotOffset, animation, activeAnimation, frameBase }: RoomEntry): Step =>
  function animateObject(): void {
    updateActorFrame(getObjectSlot(slotOffset), objectMasks.active & bit ? activeAnimation : animation, frameBase);
  };

export function createRoomRoutines(rows: readonly CustomObjectRow[]): RoomRoutines {
  const entries = rows.map(createRoomEntry);
  const blocks = entries.filter(({ isBlock }) => isBlock);
  const listSteps = (
    isIncluded: (entry: RoomEntry) => unknown,
    createStep: (entry: RoomEntry, blocks: readonly RoomEntry[]) => Step,
  ): Step[] => entries.filter(isIncluded).map((entry) => createStep(entry, blocks));
  return {
    toggleSolidCells: composeSteps(listSteps(({ isSolid }) => isSolid, createCellToggle)),
    resumeBehaviours: composeSteps([
      ...listSteps(({ behaviour }) => behaviour, createBehaviourStep),
      ...listSteps(({ isInPropSlot }) => isInPropSlot, createPropSlotCheck),
    ]),
    detectContact: createContactDetector(entries),
    detectChange: composeSteps(listSteps(({ isPermanent, groupMask }) => !isPermanent || groupMask, createChangeCheck)),
    releasePlates: composeSteps(listSteps(({ isPlate }) => isPlate, createPlateRelease)),
    animateObjects: composeSteps(listSteps(({ isAnimated }) => isAnimated, createAnimationStep)),
  };
}
