/** Applies the clauses of an activated object's statement. */
import { playOptionalSound } from "../../../sound/player.ts";
import { ALWAYS_FLAG, BIT_MASKS, isFlagSet, setFlagBit } from "../../runtime/flags.ts";
import { showText } from "../../runtime/screens/text.ts";
import { game, hero, RoomEvent, room, Screen } from "../../schema/state.ts";
import { collectItem } from "../item-objects/index.ts";
import { createObjectFunction } from "./access.ts";
import { ObjectEvent, objectMasks, requestObjectEvent } from "./state.ts";
import { type CustomObjectPage, getCustomObjectTables } from "./table-types.ts";

function teleportHero(destinationIndex: number): void {
  const destination = getCustomObjectTables().destinations[destinationIndex];
  room.index = destination.room;
  hero.x = destination.x;
  hero.y = destination.y;
  game.screen = Screen.Enter;
  playOptionalSound("stairs");
}

function applyClauses(page: CustomObjectPage, entry: number, index: number): void {
  const { uses } = getCustomObjectTables();
  const { activeFlag, groupMask, item, text, destination } = page.entries[entry];
  const wasActive = (objectMasks.active & BIT_MASKS[index]) !== 0;
  objectMasks.active |= BIT_MASKS[index];
  if (uses.groupMask && groupMask !== 0 && (objectMasks.active & groupMask) === groupMask && !isFlagSet(activeFlag)) {
    setFlagBit(activeFlag);
    playOptionalSound("switch");
  }
  if (uses.item && item !== 0 && !wasActive) collectItem(item - 1, ALWAYS_FLAG);
  if (uses.destination && destination !== 0) teleportHero(destination - 1);
  else if (uses.text && text !== 0) showText(text);
}

const applyClausesAt = createObjectFunction(applyClauses);

export function applyActivation(index: number): void {
  applyClausesAt(index);
  requestObjectEvent(ObjectEvent.Redraw, index);
  room.event = RoomEvent.Changed;
}
