/** Items that lie in a room. */

import { buildTime } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { getHook } from "../../runtime/features.ts";
import { getCollectedFlagIndex, getSavedFlagIndex, setFlagBit } from "../../runtime/flags.ts";
import { grantItem } from "../../runtime/inventory.ts";
import { showText } from "../../runtime/screens/text.ts";
import { getItemTables } from "../../schema/tables.ts";
import { defineFeature, hasObjectOfKind } from "../../tables/feature.ts";

const hasItemTexts = buildTime((): boolean => getItemTables().items.some(({ text }) => text !== 0));

export function collectItem(parameter: number, consumedFlag: number): void {
  setFlagBit(consumedFlag);
  const item = Math.min(parameter, getItemTables().items.length - 1);
  grantItem(item);
  playOptionalSound("pickup");
  const { text } = getItemTables().items[item];
  if (hasItemTexts() && text !== 0 && !getHook("interceptText")(text)) showText(text);
}

export const itemObjects = defineFeature({
  name: "item-objects",
  isUsed: ({ world }) => hasObjectOfKind(world, "item"),
  objectTypes: {
    item: {
      createColumns({ item, flag, source }, { items, indexInRoom }) {
        const parameter = items.getItemIndex(item, source);
        const consumedFlag = flag === undefined ? getCollectedFlagIndex(indexInRoom) : getSavedFlagIndex(flag);
        return { animation: items.getItemAnimation(parameter), parameter, consumedFlag };
      },
      activate: collectItem,
    },
  },
});
