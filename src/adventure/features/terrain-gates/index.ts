/** `terrain ... needs ITEM`: walls that a hero with the item can cross. */
import { isFlagSet } from "../../runtime/flags.ts";
import { toggleShapeCells } from "../../runtime/gates.ts";
import { getIndexInPage } from "../../runtime/room-pages.ts";
import { room } from "../../schema/state.ts";
import type { TerrainRegion } from "../../schema/table-types/gates.ts";
import type { RoomListPage } from "../../schema/table-types/room-pages.ts";
import { getGateTables } from "../../schema/tables.ts";
import { defineFeature, hasGateOfKind } from "../../tables/feature.ts";

function drawTerrainRegion(region: TerrainRegion): void {
  toggleShapeCells(region.shape);
  if (isFlagSet(region.requiredFlag)) room.terrainIndex = region.boundsIndex;
}

function drawPagedRegion(page: RoomListPage<TerrainRegion>, indexInRoom: number): void {
  if (page.entries.length === 0) return;
  const region = page.roomOffsets[getIndexInPage(page)] + indexInRoom;
  if (region < page.roomOffsets[getIndexInPage(page) + 1]) drawTerrainRegion(page.entries[region]);
}

/**
 * Terrain is always drawn and always blocks enemies. With the required item, the hero ignores walls inside its bounding
 * rectangle.
 */
function drawTerrain(): void {
  room.terrainIndex = 0;
  const { terrain, pagedTerrain, maxTerrainCount } = getGateTables();
  if (pagedTerrain) {
    for (let index = 0; index < maxTerrainCount; index++) pagedTerrain.visitPage(drawPagedRegion, index);
  } else {
    // Stopping after the most regions that one room has tightens the timing bound.
    let remainingCount = maxTerrainCount;
    for (const region of terrain) {
      if (region.room !== room.index) continue;
      drawTerrainRegion(region);
      if (--remainingCount <= 0) break;
    }
  }
}

export const terrainGates = defineFeature({
  name: "terrain-gates",
  isUsed: ({ world }) => hasGateOfKind(world, "terrain"),
  hooks: { onRoomDraw: drawTerrain },
});
