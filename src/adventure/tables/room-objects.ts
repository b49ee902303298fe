/** Generates the room object tables. */

import { InternTable } from "../../assets/intern-table.ts";
import { DEFAULT_ACTOR_SLOTS } from "../display/index.ts";
import { ALWAYS_FLAG, NEVER_FLAG } from "../runtime/flags.ts";
import { createTypeDispatcher, ignoreEvent, returnFalse } from "../runtime/hook-dispatch.ts";
import type { ObjectArchetype, ObjectPage, ObjectRow, ObjectTables } from "../schema/table-types/room-objects.ts";
import { type EntryPoint, LIMITS, listCheckpoints, type Room } from "../world/index.ts";
import { countRoomEnemySlots } from "./actor-slots.ts";
import type { BaseContext, Feature, ObjectType } from "./feature.ts";
import { getConditionFlag } from "./gates.ts";
import { createRoomListPage, splitIntoPages } from "./room-pages.ts";

const MIN_DECORATION_SLOTS = 2;
const DECORATION_COLUMNS = { kind: 0, parameter: 0, frameBase: 0, visibleFlag: ALWAYS_FLAG, consumedFlag: NEVER_FLAG };

export const createObjectPages = (rowsByRoom: readonly (readonly ObjectRow[])[]): ObjectTables["objects"] =>
  splitIntoPages(rowsByRoom, (lists): ObjectPage => {
    const archetypes = new InternTable<ObjectArchetype>();
    const entryLists = lists.map((rows) =>
      rows.map(({ kind, animation, frameBase, visibleFlag, ...instance }) => ({
        ...instance,
        archetype: archetypes.add({ kind, animation, frameBase, visibleFlag }),
      })),
    );
    return { ...createRoomListPage(entryLists), archetypes: archetypes.entries };
  });

export function createObjectTables(context: BaseContext, features: readonly Feature[]): ObjectTables {
  const { world } = context;
  const namedTypes = features.flatMap(({ objectTypes = {} }): [string, ObjectType][] => Object.entries(objectTypes));
  const typeNames = ["decoration", ...namedTypes.map(([name]) => name)];
  const objectTypes = [undefined, ...namedTypes.map(([, objectType]) => objectType)];
  const checkpoints = new InternTable<EntryPoint>();
  const addCheckpoint = ({ room, x, y }: EntryPoint): number => checkpoints.add({ room, x, y });
  // In this order, a checkpoint's index is its number in the saves of a first release.
  for (const point of listCheckpoints(world).values()) addCheckpoint(point);

  const createRoomObjects = (room: Room): ObjectRow[] => {
    // A decoration is omitted if the room has too many other actors.
    const spareSlotCount = DEFAULT_ACTOR_SLOTS - countRoomEnemySlots(context.game, room) - room.customObjects.length;
    const freeSlotCount = Math.min(Math.max(spareSlotCount, MIN_DECORATION_SLOTS), LIMITS.objectsInRoom);
    const rows = room.objects.map((object, indexInRoom): ObjectRow => {
      const kind = typeNames.indexOf(object.kind);
      return {
        ...DECORATION_COLUMNS,
        ...{ kind, x: object.x, y: object.y },
        visibleFlag: object.after ? getConditionFlag(object.after) : ALWAYS_FLAG,
        ...namedTypes[kind - 1][1].createColumns(object, { ...context, room, indexInRoom, addCheckpoint }),
      };
    });
    const decorations = features.flatMap((feature) => feature.listDecorations?.(room, context) ?? []);
    return [...rows, ...decorations.map((columns) => ({ ...DECORATION_COLUMNS, ...columns }))].slice(
      0,
      Math.max(freeSlotCount, rows.length),
    );
  };
  const objectsByRoom = new Map(world.rooms.map((room) => [room, createRoomObjects(room)]));
  return {
    objects: createObjectPages([...objectsByRoom.values()]),
    objectsByRoom,
    checkpoints: checkpoints.entries,
    typeNames,
    activateObject: createTypeDispatcher(
      objectTypes.map((objectType) => objectType?.activate),
      ignoreEvent,
    ),
    remainsWhenConsumed: createTypeDispatcher(
      objectTypes.map((objectType) => (objectType?.remainsWhenConsumed ? () => true : undefined)),
      returnFalse,
    ),
    canRemainWhenConsumed: objectTypes.some((objectType) => objectType?.remainsWhenConsumed),
  };
}
