/** The API for an object's `onTouch` and `onHit`. */
import { BIT_MASKS } from "../../runtime/flags.ts";
import { interaction, ObjectEvent, objectMasks, requestObjectEvent } from "./state.ts";

/** Activates the script's object after this frame, which applies the `as`, `holds`, `says` and `to` of its statement. */
export function activateObject(): void {
  requestObjectEvent(ObjectEvent.Activate, interaction.index);
}

/** Returns whether the script's object has been activated since the hero entered the room, or its `as` flag is set. */
export const isObjectActive = (): boolean =>
  (objectMasks.active & BIT_MASKS[interaction.index]) !== 0 ||
  (interaction.event === ObjectEvent.Activate && interaction.eventIndex === interaction.index);
