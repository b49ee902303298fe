/** The tables of the custom objects. */

import { InternTable } from "../../../assets/intern-table.ts";
import type { Script } from "../../../lang/public.ts";
import { CELL_HEIGHT } from "../../display/index.ts";
import { MAX_ACTOR_SLOTS } from "../../display/sorting-networks.ts";
import { ALWAYS_FLAG, NEVER_FLAG } from "../../runtime/flags.ts";
import { createActorLimitError, createObjectSizeError } from "../../schema/diagnostics.ts";
import type { FeatureSprites } from "../../schema/feature.ts";
import type { Mover } from "../../schema/script-access.ts";
import { Facing, Screen } from "../../schema/state.ts";
import { countRoomEnemySlots } from "../../tables/actor-slots.ts";
import type { TableContext } from "../../tables/feature.ts";
import { getConditionFlag } from "../../tables/gates.ts";
import { runEmptyScript } from "../../tables/items.ts";
import { createRoomListPage, listUsedColumns, splitIntoPages } from "../../tables/room-pages.ts";
import { FACING_BY_SIDE } from "../../tables/rooms.ts";
import type { CustomObject, Room } from "../../world/index.ts";
import { isSolid, sortCustomObjects } from "../../world/rooms/obstacles.ts";
import { createRoomRoutines } from "./routines.ts";
import type { CustomObjectRow, CustomObjectTables } from "./table-types.ts";

/** The `slotOffset` of `getWeaponSpriteSlot`. */
const PROP_SLOT_OFFSET = 1;

/** Returns the `slotOffset` of each custom object of `room`. They follow its built-in objects. */
function listSlotOffsets(room: Room, { game, objects }: TableContext): number[] {
  const firstOffset = objects.objectsByRoom.get(room)?.length ?? 0;
  const actorCount = countRoomEnemySlots(game, room) + firstOffset + room.customObjects.length;
  const lastObject = room.customObjects.at(-1);
  if (lastObject && actorCount > MAX_ACTOR_SLOTS)
    throw createActorLimitError(room.name, actorCount, MAX_ACTOR_SLOTS, lastObject.source);
  return room.customObjects.map((_, index) => firstOffset + index);
}

/** Returns the index of `value` in `list`, to which it is appended if it is new, or 0 if it is undefined. */
const internValue = <Value>(list: Value[], value: Value | undefined): number =>
  value === undefined ? 0 : list.includes(value) ? list.indexOf(value) : list.push(value) - 1;

/** Rooms with equal rows share their routines. */
function compileRows(
  rowsByRoom: CustomObjectTables["rowsByRoom"],
): Pick<CustomObjectTables, "objects" | "routines" | "routinesByRoom"> {
  const distinctLists = new InternTable<readonly CustomObjectRow[]>();
  const routinesByRoom = rowsByRoom.map((rows) => distinctLists.add(rows));
  return {
    objects: splitIntoPages(rowsByRoom, createRoomListPage),
    routines: distinctLists.entries.map(createRoomRoutines),
    routinesByRoom,
  };
}

export function createCustomObjectTables(context: TableContext): CustomObjectTables {
  const { game, world, animationRegistry, textRegistry, items } = context;
  const hasProps = context.features.some(({ name }) => name === "weapon-props");
  const definitions = game.objects ?? {};
  const scripts: (() => Script)[] = [runEmptyScript];
  const behaviours: ((self: Mover) => Script)[] = [runEmptyScript];
  const destinations: CustomObjectTables["destinations"][number][] = [];
  const textIndexes = new Map<string, number>();
  const getActiveFlag = ({ sets }: CustomObject): number => (sets ? getConditionFlag(sets) : NEVER_FLAG);

  function createRow(object: CustomObject, slotOffset: number, roomObjects: readonly CustomObject[]): CustomObjectRow {
    const { name, x, y, source, after, until, item, text, to } = object;
    const { sprite, onTouch, onHit, behave, damage = 0 } = definitions[name];
    const spriteName = object.sprite ?? sprite;
    const isMover = !!(behave || object.pushable);
    const spriteData = animationRegistry.getSprite(spriteName, source);
    if (isMover && (spriteData.wide || spriteData.height > CELL_HEIGHT)) throw createObjectSizeError(name, spriteData);
    const animation = animationRegistry.addStaticAnimation(spriteName, source);
    const activeAnimation = animationRegistry.addOptionalPose(spriteName, "active", source);
    const isInGroup = (other: CustomObject): boolean => !!object.sets && getActiveFlag(other) === getActiveFlag(object);
    return {
      ...{ x, y, slotOffset, isMover, damage, frameBase: 0 },
      facing: object.facing ? FACING_BY_SIDE[object.facing] : Facing.Right,
      ...{ animation, activeAnimation },
      isSolid: isSolid(object),
      isBlock: !!object.pushable,
      isPlate: !!object.activatedByBlock,
      isAnimated: [animation, activeAnimation].some((index) => animationRegistry.animations[index].lowBitMask !== 0),
      isInPropSlot: hasProps && slotOffset === PROP_SLOT_OFFSET,
      isPermanent: !(object.vanishes || object.activatedByBlock || after || until),
      vanishes: !!object.vanishes,
      touchScript: internValue(scripts, onTouch),
      hitScript: internValue(scripts, onHit),
      behaviour: internValue(behaviours, behave),
      afterFlag: after ? getConditionFlag(after) : ALWAYS_FLAG,
      untilFlag: until ? getConditionFlag(until) : NEVER_FLAG,
      activeFlag: getActiveFlag(object),
      groupMask: roomObjects.reduce((mask, other, index) => mask | (Number(isInGroup(other)) << index), 0),
      item: item ? items.getItemIndex(item, source) + 1 : 0,
      text: text ? textIndexes.getOrInsertComputed(text, () => textRegistry.addText(text, Screen.Redraw, source)) : 0,
      destination: to ? destinations.push(to) : 0,
    };
  }

  const rowsByRoom = world.rooms.map((room) => {
    const [roomObjects, slotOffsets] = [sortCustomObjects(room), listSlotOffsets(room, context)];
    return roomObjects.map((object, index) => createRow(object, slotOffsets[index], roomObjects));
  });
  const allRows = rowsByRoom.flat();
  const getMaxCount = (isCounted: (row: CustomObjectRow) => unknown): number =>
    Math.max(...rowsByRoom.map((rows) => rows.filter(isCounted).length));
  return {
    ...{ rowsByRoom, scripts, behaviours, destinations },
    ...compileRows(rowsByRoom),
    maxCounts: {
      objects: getMaxCount(() => true),
      movers: getMaxCount(({ isMover }) => isMover),
      behaviours: getMaxCount(({ behaviour }) => behaviour),
    },
    uses: listUsedColumns(allRows),
  };
}

export const customObjectSprites: FeatureSprites<CustomObjectTables> = {
  listRoomSprites: ({ rowsByRoom }, index) =>
    rowsByRoom[index].flatMap(({ animation, activeAnimation, x, y }) => [
      { animation, position: { x, y } },
      { animation: activeAnimation },
    ]),
  relocateSprites(tables, relocate) {
    const rowsByRoom = tables.rowsByRoom.map((rows, room) =>
      rows.map((row) => ({
        ...row,
        ...relocate(row.animation, room),
        activeAnimation: relocate(row.activeAnimation, room).animation,
      })),
    );
    return { ...tables, ...compileRows(rowsByRoom) };
  },
};
