/** The sprites that `showProp` draws in the actor slot of a room object. */
import { hideActor } from "../../display/index.ts";
import { getWeaponSpriteSlot } from "../../runtime/weapon.ts";
import { listItems } from "../../schema/item-traits.ts";
import { ActionState, hero, RoomEvent, room } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";

function requestObjectRedraw(): void {
  if (hero.actionState === ActionState.ActiveWithSprite && room.event === RoomEvent.None)
    room.event = RoomEvent.Changed;
}

export const weaponProps = defineFeature({
  name: "weapon-props",
  isUsed: ({ game }) => !!game.hero?.props || listItems(game).some(([, { props }]) => props),
  hooks: { onActionEnd: requestObjectRedraw, onObjectsErase: () => hideActor(getWeaponSpriteSlot()) },
});
