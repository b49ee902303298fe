/** Enemies that stay defeated, because their `enemies` statement has a flag. */

import { isFlagSet, setFlagBit } from "../../runtime/flags.ts";
import { getIndexInPage } from "../../runtime/room-pages.ts";
import type { RosterPage } from "../../schema/table-types/rooms.ts";
import { getRoomTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

const getDefeatedFlag = (page: RosterPage): number =>
  page.rosters[page.rosterIndexes[getIndexInPage(page)]].defeatedFlag;

export const rosterFlags = defineFeature({
  name: "roster-flags",
  isUsed: ({ world }) => world.rooms.some(({ roster }) => roster.flag !== undefined),
  hooks: {
    isRosterDefeated: (page, roster) => isFlagSet(page.rosters[roster].defeatedFlag),
    onRoomClear: () => setFlagBit(getRoomTables().rosters.visitPage(getDefeatedFlag, 0)),
  },
});
