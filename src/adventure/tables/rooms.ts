/** The room tables. Rare properties are stored in sparse lists, so rooms without them use no ROM for them. */

import { InternTable } from "../../assets/intern-table.ts";
import type { NameResolver } from "../../assets/name-resolver.ts";
import { type ColourScheme, DARK_COLOUR_SCHEME } from "../display/index.ts";
import { getCollectedFlagIndex, getSavedFlagIndex } from "../runtime/flags.ts";
import { GRID_DELTAS } from "../runtime/rooms.ts";
import { createSpawner } from "../runtime/spawn.ts";
import { createRosterSizeError } from "../schema/diagnostics.ts";
import type { RoomEntry, RoomTables, RosterEntry, RosterPage } from "../schema/table-types/rooms.ts";
import { LIMITS, type Room, type Side, type World } from "../world/index.ts";
import { createLayoutUnpacker, ENTRY_BYTES, packLayouts } from "./layouts.ts";
import { createSparseTable, splitIntoPages } from "./room-pages.ts";

/** Indexed by facing. */
const SIDES: readonly Side[] = ["east", "west", "south", "north"];

export const FACING_BY_SIDE = Object.fromEntries(SIDES.map((side, facing) => [side, facing])) as Record<Side, number>;

/** The flag of a roster that respawns: an otherwise unused per-room flag, which is cleared on exit. */
const UNSAVED_ROSTER_FLAG = getCollectedFlagIndex(LIMITS.objectsInRoom);

const getGridPosition = ({ column, row }: Room): number => row * 16 + column;

const MAX_SEARCHED_EXITS = 255;

const countEnemies = ({ enemyTypes }: RosterEntry): number => enemyTypes.filter((typeIndex) => typeIndex !== 0).length;

/** Each of `lists` has the room's roster, or is empty if it only fills the last page. */
function createRosterPage(lists: readonly (readonly RosterEntry[])[], slots: readonly number[]): RosterPage {
  const rosters = new InternTable(...lists.flat().sort((a, b) => countEnemies(b) - countEnemies(a)));
  const typesBySlot = slots.map((slot) => rosters.entries.flatMap(({ enemyTypes }) => enemyTypes[slot] || []));
  return {
    rosterIndexes: lists.map(([roster]) => (roster ? rosters.add(roster) : 0)),
    rosters: rosters.entries,
    slotRanges: typesBySlot.map(({ length }, slot) => ({
      rosterCount: length,
      first: typesBySlot.slice(0, slot).flat().length,
    })),
    // The trailing 0 keeps the table non-empty.
    enemyTypes: [...typesBySlot.flat(), 0],
  };
}

export function createRoomTables(
  world: World,
  maxEnemies: number,
  getTypeIndex: NameResolver<number>,
  getTuneIndex: NameResolver<number>,
): RoomTables {
  const slots = Array.from({ length: maxEnemies }, (_, slot) => slot);
  for (const {
    name,
    roster: { enemyTypes, source },
  } of world.rooms)
    if (enemyTypes.length > maxEnemies) throw createRosterSizeError(name, enemyTypes.length, maxEnemies, source);
  const getColourScheme = ({ floor, colours }: Room): ColourScheme => ({ floor, walls: colours });
  const litSchemes = new InternTable(...world.rooms.filter(({ dark }) => !dark).map(getColourScheme));
  const darkSchemes = new InternTable(...world.rooms.filter(({ dark }) => dark).map(getColourScheme));
  const firstLitScheme = darkSchemes.entries.length && darkSchemes.entries.length + 1;
  const createRosterEntry = ({ roster: { enemyTypes, flag, source } }: Room): RosterEntry => ({
    enemyTypes: slots.map((slot) => (enemyTypes[slot] ? getTypeIndex(enemyTypes[slot], source) : 0)),
    defeatedFlag: flag === undefined ? UNSAVED_ROSTER_FLAG : getSavedFlagIndex(flag),
  });
  const rostersByRoom = world.rooms.map(createRosterEntry);

  const rooms = world.rooms.map(
    (room): RoomEntry => ({
      layout: room.layout,
      scheme: room.dark
        ? 1 + darkSchemes.add(getColourScheme(room))
        : firstLitScheme + litSchemes.add(getColourScheme(room)),
      spawnMask: room.spawnMask,
      gridPosition: getGridPosition(room),
    }),
  );
  const nonGridExits = world.rooms.map((room) =>
    SIDES.flatMap((name, side) => {
      const to = room.exits[name];
      if (to === undefined) return [];
      const destination = world.rooms[to];
      return destination.area === room.area &&
        getGridPosition(destination) === getGridPosition(room) + GRID_DELTAS[side]
        ? []
        : [{ side, to }];
    }),
  );
  const areas = world.areas.map(({ music, source }, area) => ({
    first: world.rooms.findIndex((room) => room.area === area),
    last: world.rooms.findLastIndex((room) => room.area === area),
    tune: music ? getTuneIndex(music, source) : 0,
  }));
  const schemes = [
    ...(darkSchemes.entries.length > 0 ? [DARK_COLOUR_SCHEME] : []),
    ...darkSchemes.entries,
    ...litSchemes.entries,
  ];
  const sharesLayouts = ENTRY_BYTES * (world.rooms.length - world.layouts.length) > world.rooms.length;
  const layouts = packLayouts(sharesLayouts ? world.layouts : world.rooms.map(({ layout }) => world.layouts[layout]));
  return {
    rooms,
    rostersByRoom,
    rosters: splitIntoPages(
      rostersByRoom.map((roster) => [roster]),
      (lists) => createRosterPage(lists, slots),
      Infinity,
    ),
    areas,
    nonGridExits: createSparseTable(nonGridExits, MAX_SEARCHED_EXITS),
    schemes,
    firstLitScheme,
    unlitScheme: 0,
    sharesLayouts,
    layouts,
    unpackLayout: createLayoutUnpacker(layouts),
    positionEnemies: createSpawner(world.areas.flatMap(({ spawnPoints }) => spawnPoints)),
  };
}
