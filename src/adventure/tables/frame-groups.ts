/**
 * The tables of a game with several sprite banks. Frames are allocated in groups, such as all the poses of one enemy
 * sprite. An animation then holds offsets within its group, to which the runtime adds the group's base in the room's
 * bank.
 */

import { InternTable } from "../../assets/intern-table.ts";
import { createSpriteMultiplexer, type SpriteBank, type SpriteFrame } from "../display/index.ts";
import { createFrameBaseReader } from "../runtime/sprite-banks.ts";
import { listSpawnedTypes } from "../schema/script-spawns.ts";
import type { AnimationSet } from "../schema/table-types/animations.ts";
import type { GameTables } from "../schema/tables.ts";
import { getSpawnClosure } from "./enemy-types.ts";
import { listFeatureSprites } from "./feature.ts";
import { listActionScripts } from "./items.ts";
import { createObjectPages } from "./room-objects.ts";

/** For each behaviour, room script and item function, the animations that it selects with `wear`. */
export type WornAnimations = ReadonlyMap<unknown, readonly number[]>;

export interface FrameGroups {
  readonly groups: readonly (readonly SpriteFrame[])[];
  readonly groupNames: readonly string[];
  readonly groupsByRoom: readonly (readonly number[])[];
  /** The groups that an enemy slot can show come first. This is their count. */
  readonly slotGroupCount: number;
  /** For each animation, its group, and the amount that turns its frame indexes into offsets within that group. */
  readonly placements: readonly { readonly group: number; readonly shift: number }[];
  /** Whether `wear` can select a pose outside the enemy's own group. */
  readonly hasForeignPoses: boolean;
}

export interface SpriteBankAssignment {
  readonly allocations: readonly { readonly bank: SpriteBank; readonly frameBases: ReadonlyMap<number, number> }[];
  readonly bankByRoom: readonly number[];
  readonly heights: readonly number[];
}

export function createFrameGroups(tables: GameTables, worn: WornAnimations): FrameGroups {
  const { frameRanges } = tables.animations;
  const { enemyTypes, drops } = tables.enemies;
  const slotGroupNames = new Set(["", ...enemyTypes.slice(1).map(({ animation }) => frameRanges[animation].groupName)]);
  const groupNames = [...new Set([...slotGroupNames, ...frameRanges.map(({ groupName }) => groupName)])];
  const groups = groupNames.map((): SpriteFrame[] => []);
  const placements = frameRanges.map(({ groupName, first, end }) => {
    const group = groupNames.indexOf(groupName);
    return { group, shift: groups[group].push(...tables.artwork.actors.slice(first, end)) - end };
  });
  const getGroup = (animation: number): number => placements[animation].group;
  const listWorn = (script: unknown): readonly number[] => worn.get(script) ?? [];
  const itemPoses = [
    ...listActionScripts(tables.items, tables.hero),
    ...tables.items.items.map(({ take }) => take),
  ].flatMap(listWorn);
  const groupsByRoom = tables.world.rooms.map((room, index) => {
    const types = getSpawnClosure(enemyTypes, [
      ...tables.rooms.rostersByRoom[index].enemyTypes,
      ...listSpawnedTypes(room.name),
    ]);
    const animations = [
      ...[...types, ...(types.length > 0 ? drops : [])].flatMap((type) =>
        type === 0 ? [] : [enemyTypes[type].animation, ...listWorn(enemyTypes[type].behave)],
      ),
      ...listWorn(tables.scripts.scripts[tables.scripts.scriptsByRoom[index]]),
      ...itemPoses,
      ...listFeatureSprites(tables.usedFeatures, index).map(({ animation }) => animation),
      ...(tables.objects.objectsByRoom.get(room) ?? []).map(({ animation }) => animation),
    ];
    return [...new Set([0, ...animations.map(getGroup)])].sort((a, b) => a - b);
  });
  const hasForeignPoses =
    itemPoses.length > 0 ||
    tables.scripts.scripts.some((script) => listWorn(script).length > 0) ||
    enemyTypes.some(({ animation, behave }) => listWorn(behave).some((pose) => getGroup(pose) !== getGroup(animation)));
  return { groups, groupNames, groupsByRoom, slotGroupCount: slotGroupNames.size, placements, hasForeignPoses };
}

/** Returns `tables` with every animation index replaced by that of an animation whose frames are offsets in a group. */
export function applySpriteBanks(
  tables: GameTables,
  { placements, slotGroupCount, hasForeignPoses }: FrameGroups,
  { allocations, bankByRoom, heights }: SpriteBankAssignment,
): GameTables {
  const { animations, enemies, items, objects } = tables;
  const relativeAnimations = new InternTable<AnimationSet>();
  // The directional animations come first, and differ from all others, so they remain a prefix.
  const newIndexes = animations.animations.map(({ down, up, side, flash, ...timing }, index) => {
    const { shift } = placements[index];
    return relativeAnimations.add({
      down: down + shift,
      up: up + shift,
      side: side + shift,
      flash: flash + shift,
      ...timing,
    });
  });
  const directionalCount = Math.max(-1, ...newIndexes.slice(0, animations.directionalAnimations.length)) + 1;
  const relocate = (animation: number, room: number): { animation: number; frameBase: number } => ({
    animation: newIndexes[animation],
    frameBase: allocations[bankByRoom[room]].frameBases.get(placements[animation].group) ?? 0,
  });
  const objectRows = [...objects.objectsByRoom.values()].map((rows, room) =>
    rows.map((row) => ({ ...row, ...relocate(row.animation, room) })),
  );
  const tablesByName = new Map(tables.usedFeatures.tablesByName);
  for (const { name, sprites } of tables.usedFeatures.features)
    if (sprites) tablesByName.set(name, sprites.relocateSprites(tablesByName.get(name) ?? {}, relocate));
  const basesByBank = allocations.map(({ frameBases }) =>
    Array.from({ length: slotGroupCount }, (_, group) => frameBases.get(group) ?? 0),
  );
  return {
    ...tables,
    usedFeatures: { ...tables.usedFeatures, tablesByName },
    artwork: { ...tables.artwork, spriteBanks: allocations.map(({ bank }) => bank) },
    objects: { ...objects, objects: createObjectPages(objectRows) },
    enemies: {
      ...enemies,
      enemyTypes: enemies.enemyTypes.map((type) => ({ ...type, animation: newIndexes[type.animation] })),
    },
    items: {
      ...items,
      getWeaponSprite(name, location) {
        const sprite = items.getWeaponSprite(name, location);
        return { ...sprite, animation: newIndexes[sprite.animation] };
      },
    },
    animations: {
      ...animations,
      animations: relativeAnimations.entries,
      directionalAnimations: relativeAnimations.entries.slice(0, directionalCount),
      lastFrame: heights.length - 1,
      getPoseAnimation: (sprite, pose) => newIndexes[animations.getPoseAnimation(sprite, pose)],
      arrangeActors: createSpriteMultiplexer(
        heights.map((height) => ({ rows: new Array<number>(height), colours: [] })),
        animations.slotGroups,
      ),
      banks: {
        bankByRoom,
        bankCount: allocations.length,
        groupByType: enemies.enemyTypes.map(({ animation }, type) => (type === 0 ? 0 : placements[animation].group)),
        frameBaseReaders: basesByBank.map(createFrameBaseReader),
        hasForeignPoses,
        getSpriteGroup: (sprite) => placements[animations.getPoseAnimation(sprite)].group,
      },
    },
  };
}
