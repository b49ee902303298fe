import { effect } from "@preact/signals";
import { getWallRows } from "./edit/room-index.ts";
import type { Session } from "./session.ts";
import { documents, isBuilding, lastSuccessfulBuild, roomIndex } from "./store.ts";

/** Writes edited walls to the running room's RAM immediately, until a build that includes them is loaded. */
export function patchWallsInRam(session: Session): void {
  effect(() => {
    const [name, world] = [session.roomName.value, lastSuccessfulBuild.value?.world];
    const [builtIndex, editedIndex] = [world?.rooms, roomIndex.value.rooms].map(
      (rooms) => rooms?.findIndex((room) => room.name === name) ?? -1,
    );
    if (!world || builtIndex < 0 || editedIndex < 0) return;
    const { rows } = world.layouts[world.rooms[builtIndex].layout];
    const isPending = isBuilding.value || documents.unsavedChanges.value.size > 0;
    session.patchWalls(rows, isPending ? getWallRows(roomIndex.value.rooms[editedIndex]) : rows);
  });
}
