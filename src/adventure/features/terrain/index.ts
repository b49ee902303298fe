/** Terrain that the hero can walk on: damage, slowing, ice, currents and pits. features/textures draws it. */
import { int, ram } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { input } from "../../display/index.ts";
import { isFlagSet } from "../../runtime/flags.ts";
import { hurtHero, JOYSTICK_KEYS, KEY_BY_FACING, stepHorizontally, stepVertically } from "../../runtime/hero.ts";
import { getIndexInPage } from "../../runtime/room-pages.ts";
import { Facing, game, hero } from "../../schema/state.ts";
import type { RoomListPage } from "../../schema/table-types/room-pages.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { restartRoom } from "../room-restart/index.ts";
import { getTerrainTables, type TerrainRow } from "./tables.ts";

/** On ice, momentum grows by 1 in each frame of walking. Below the minimum it has no effect, which allows small steps. */
const MAX_MOMENTUM = 31;
const MIN_SLIDING_MOMENTUM = 4;

const TYPE_INDEX = int(0, 255);

const ground = ram({
  /** The type of the terrain under the hero, or 0 if there is none or the hero is immune to it. */
  type: TYPE_INDEX,
  momentum: int(0, MAX_MOMENTUM),
  slideDirection: int(0, 3),
});

function findTerrainType(page: RoomListPage<TerrainRow>): number {
  if (page.entries.length === 0) return 0;
  let entry = page.roomOffsets[getIndexInPage(page)];
  for (let count = getTerrainTables().maxPatchCount; count > 0; count--) {
    if (entry >= page.roomOffsets[getIndexInPage(page) + 1]) break;
    const { right, bottom, width, height, type } = page.entries[entry];
    if (((right - hero.x) & 0xff) < width && ((bottom - hero.y) & 0xff) < height) return type;
    entry++;
  }
  return 0;
}

const isWalking = (direction: Facing): boolean => (input.keys & KEY_BY_FACING[direction]) !== 0 && !hero.rooted;

/** Returns the direction in which ice moves the hero in this frame, plus 1, or 0. */
function updateMomentum(): number {
  if (isWalking(ground.slideDirection)) ground.momentum = Math.min(ground.momentum + 1, MAX_MOMENTUM);
  else if (ground.momentum >= MIN_SLIDING_MOMENTUM) {
    ground.momentum--;
    return ground.slideDirection + 1;
  } else if (input.keys & JOYSTICK_KEYS) {
    ground.momentum = 0;
    ground.slideDirection = hero.facing;
  }
  return 0;
}

function fallIntoPit(damage: number): void {
  hero.health = Math.max(hero.health - damage, 0);
  playOptionalSound("hurt");
  restartRoom();
}

function applyTerrain(): void {
  const { patches, types, uses } = getTerrainTables();
  let type = patches.visitPage(findTerrainType, 0);
  if (type !== 0 && (hero.airborne || isFlagSet(types[type].immunityFlag))) type = 0;
  ground.type = type;
  const { damage, isPit, isIce, current } = types[type];
  if (uses.isIce && !isIce) ground.momentum = 0;
  if (uses.isPit && isPit) {
    fallIntoPit(damage);
    return;
  }
  if (uses.damage && damage !== 0) hurtHero(damage, hero.facing ^ 1);
  let drift = uses.isIce && isIce ? updateMomentum() : 0;
  // A current never moves a hero who walks against it, so it can be crossed in every direction at any walking speed.
  if (uses.current && current !== 0 && game.clock & 1 && !isWalking((current - 1) ^ 1)) drift = current;
  if (drift === 0) return;
  const direction = drift - 1;
  const hasMoved =
    direction < Facing.Down ? stepHorizontally(KEY_BY_FACING[direction]) : stepVertically(KEY_BY_FACING[direction]);
  if (!hasMoved) ground.momentum = 0;
}

/** The frames of each group of four, in the order in which slow terrain skips them. */
const SKIP_RANKS = [0, 2, 1, 3];

function isWalkSkipped(): boolean {
  const { types, uses } = getTerrainTables();
  const { skippedFrames, current } = types[ground.type];
  if (uses.skippedFrames && SKIP_RANKS[game.clock & 3] < skippedFrames) return true;
  return !!uses.current && current !== 0 && (game.clock & 1) === 0 && isWalking((current - 1) ^ 1);
}

function resetGround(): void {
  ground.type = 0;
  ground.momentum = 0;
}

export const terrain = defineFeature({
  name: "terrain",
  isUsed: ({ world }) => world.rooms.some(({ terrainPatches }) => terrainPatches.length > 0),
  state: { ground },
  tables: getTerrainTables,
  resizeState: () => void Object.assign(TYPE_INDEX, { hi: getTerrainTables().types.length - 1 }),
  hooks: { onRoomEnter: resetGround, onRoomUpdate: applyTerrain, interceptHeroWalk: isWalkSkipped },
  timing: {
    listAssumptions: ({ index }) => [
      assumeField(ground, "type", ...new Set([0, ...getTerrainTables().patchesByRoom[index].map(({ type }) => type)])),
    ],
  },
});
