/** The second button, which uses the selected item or starts `hero.secondaryAction`. Holding fire replaces it. */

import { input, KEY_BITS } from "../../display/index.ts";
import { getHook } from "../../runtime/features.ts";
import { showSelectedItem, spendAmmo } from "../../runtime/inventory.ts";
import { HOLD_FRAMES } from "../../runtime/weapon.ts";
import { listItems } from "../../schema/item-traits.ts";
import { ActionState, game, hero } from "../../schema/state.ts";
import { getHeroTables, getItemTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { inputRequests } from "../input/script-api.ts";

/** A `primaryAction` can outlast `HOLD_FRAMES`, so the count then stops just short of it until the action ends. */
function countHoldFrames(): void {
  const frameCount = input.keys & KEY_BITS.fire ? Math.min(game.screenCounter + 1, HOLD_FRAMES + 1) : 0;
  if (!getHeroTables().primaryAction || frameCount !== HOLD_FRAMES || hero.actionState === ActionState.Idle)
    game.screenCounter = frameCount;
}

function useSelectedItem(): void {
  if (!spendAmmo()) return;
  getHook("onActionStart")(hero.item);
  hero.action = getItemTables().equipment[hero.item].use();
  hero.actionState = ActionState.Active;
  showSelectedItem();
}

function startSecondaryAction(pressedKeys: number): void {
  const { secondaryAction } = getHeroTables();
  const isButtonPressed = (pressedKeys & KEY_BITS.fire2) !== 0;
  if (!isButtonPressed && game.screenCounter !== HOLD_FRAMES) return;
  if (secondaryAction && (isButtonPressed || !getItemTables().equipment[hero.item].usable)) {
    getHook("onActionStart")(0);
    hero.action = secondaryAction();
    hero.actionState = ActionState.Active;
  } else useSelectedItem();
}

export const secondaryAction = defineFeature({
  name: "secondary-action",
  isUsed: ({ game }) =>
    inputRequests.resources.includes("fire2") ||
    !!game.hero?.secondaryAction ||
    listItems(game).some(([, { use }]) => use),
  hooks: { onButtonsRead: countHoldFrames, onHeroIdle: startSecondaryAction },
});
