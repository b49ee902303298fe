/** Draws terrain and cracked walls as patterns, which collisions do not see. */

import { int, ram } from "../../../lang/public.ts";
import { getIndexInPage } from "../../runtime/room-pages.ts";
import { game, room } from "../../schema/state.ts";
import type { SparsePage } from "../../schema/table-types/room-pages.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { listTexturedGates } from "./patterns.ts";
import { getTextureTables } from "./tables.ts";

/** An animation advances in the frames in which these bits of `game.clock` are 0. */
const ANIMATION_CLOCK_MASK = 15;

const FRAME_INDEX = int(0, 0xffff);

/** It changes only between the two toggles of a frame in which the bitmap holds the walls. */
const texture = ram({ frame: FRAME_INDEX });

function selectFirstFrame(page: SparsePage<{ readonly frame: number }>): void {
  texture.frame = 0;
  for (const entry of page.entries) if (entry.room === getIndexInPage(page)) texture.frame = entry.frame;
}

function toggleTexture(): void {
  const { frames, togglers } = getTextureTables();
  const { toggler, start } = frames[texture.frame];
  togglers[togglers.length > 1 ? toggler : 0](start);
}

function removeOpenedGates(): void {
  const { frames, maxFallbackCount } = getTextureTables();
  for (let count = 0; count < maxFallbackCount; count++)
    if (frames[texture.frame].gateMask & ~room.closedGates) texture.frame = frames[texture.frame].fallback;
}

function advanceAnimation(): void {
  const { frames, isAnimated } = getTextureTables();
  if (isAnimated && (game.clock & ANIMATION_CLOCK_MASK) === 0) texture.frame = frames[texture.frame].next;
}

export const textures = defineFeature({
  name: "textures",
  isUsed: ({ world }) => world.rooms.some((entry) => entry.terrainPatches.length + listTexturedGates(entry).length > 0),
  state: { texture },
  tables: getTextureTables,
  resizeState: () => void Object.assign(FRAME_INDEX, { hi: getTextureTables().frames.length - 1 }),
  hooks: {
    onRoomEnter: () => getTextureTables().firstFrames.visitPage(selectFirstFrame, 0),
    onObjectsDraw: removeOpenedGates,
    onPlayfieldToggle() {
      if (texture.frame !== 0) toggleTexture();
    },
    onRoomUpdate: advanceAnimation,
  },
  timing: {
    listAssumptions: ({ index }) => [assumeField(texture, "frame", ...getTextureTables().framesByRoom[index])],
  },
});
