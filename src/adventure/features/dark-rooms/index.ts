/** Dark rooms, whose walls are invisible until the hero owns an item with `lightsRooms`. */

import { ownsAnyItem } from "../../runtime/inventory.ts";
import { createMissingLanternError } from "../../schema/diagnostics.ts";
import { listItemsWithTrait } from "../../schema/item-traits.ts";
import { getRoomTables } from "../../schema/tables.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";

const getLightTables = defineTables("dark-rooms", ({ game, world, items }) => {
  const lightFlags = listItemsWithTrait(game, "lightsRooms").map((name) => items.getOwnershipFlag(name));
  const darkRoom = world.rooms.find(({ dark }) => dark);
  if (darkRoom && lightFlags.length === 0) throw createMissingLanternError(darkRoom.name, darkRoom.source);
  return { lightFlags };
});

const applyDarkness = (scheme: number): number =>
  scheme < getRoomTables().firstLitScheme && !ownsAnyItem(getLightTables().lightFlags)
    ? getRoomTables().unlitScheme
    : scheme;

export const darkRooms = defineFeature({
  name: "dark-rooms",
  isUsed: ({ world }) => world.rooms.some(({ dark }) => dark),
  tables: getLightTables,
  hooks: { filterColourScheme: applyDarkness },
});
