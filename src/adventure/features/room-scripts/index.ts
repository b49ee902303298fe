/** Room scripts, which start on entry to a room and resume once per frame. */

import { getIndexInPage } from "../../runtime/room-pages.ts";
import { room } from "../../schema/state.ts";
import type { SparsePage } from "../../schema/table-types/room-pages.ts";
import type { ScriptAssignment } from "../../schema/table-types/rooms.ts";
import { getScriptTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";

function findRoomScript(page: SparsePage<ScriptAssignment>): number {
  let script = 0;
  for (const assignment of page.entries) if (assignment.room === getIndexInPage(page)) script = assignment.script;
  return script;
}

function startRoomScript(): void {
  room.script = getScriptTables().scripts[getScriptTables().scriptAssignments.visitPage(findRoomScript, 0)]();
}

function resumeRoomScript(): void {
  room.script.next();
}

export const roomScripts = defineFeature({
  name: "room-scripts",
  isUsed: ({ world }) => world.rooms.some(({ script }) => script),
  hooks: { onRoomEnter: startRoomScript, onRoomUpdate: resumeRoomScript },
  timing: {
    listAssumptions({ index }) {
      const { scripts, scriptsByRoom } = getScriptTables();
      return [assumeField(room, "script", scripts[scriptsByRoom[index]])];
    },
  },
});
