/** The tables of the terrain that `defineTerrain` describes. */
import { CELL_HEIGHT, CELL_WIDTH } from "../../display/index.ts";
import { NEVER_FLAG } from "../../runtime/flags.ts";
import type { PagedTable, RoomListPage } from "../../schema/table-types/room-pages.ts";
import { defineTables, type TableContext } from "../../tables/feature.ts";
import { createRoomListPage, listUsedColumns, splitIntoPages } from "../../tables/room-pages.ts";
import { FACING_BY_SIDE } from "../../tables/rooms.ts";

export interface TerrainType {
  readonly immunityFlag: number;
  readonly damage: number;
  readonly isPit: boolean;
  readonly isIce: boolean;
  /** The frames in every four in which the hero does not walk. */
  readonly skippedFrames: number;
  /** 1 more than the facing towards which it carries the hero, or 0. */
  readonly current: number;
}

/** The centre of the hero is inside if `(right - hero.x) & 0xff` is below `width`, and likewise for `y`. */
export interface TerrainRow extends Readonly<Record<"right" | "bottom" | "width" | "height", number>> {
  readonly type: number;
}

export interface TerrainTables {
  /** Index 0 is plain floor. */
  readonly types: readonly TerrainType[];
  readonly patches: PagedTable<RoomListPage<TerrainRow>>;
  readonly patchesByRoom: readonly (readonly TerrainRow[])[];
  readonly maxPatchCount: number;
  /** The columns that are not 0 or false in every type. Code for the others is not compiled. */
  readonly uses: Readonly<Partial<Record<keyof TerrainType, boolean>>>;
}

/** The offset of the hero's centre from its position, on each axis. */
const CENTRE_OFFSET = 4;

const FLOOR: TerrainType = {
  immunityFlag: NEVER_FLAG,
  damage: 0,
  isPit: false,
  isIce: false,
  skippedFrames: 0,
  current: 0,
};

function createTerrainTables({ game, world, items }: TableContext): TerrainTables {
  const sources = new Map(world.rooms.flatMap((room) => room.terrainPatches.map(({ name, source }) => [name, source])));
  const types = Array.from(sources, ([name, source]): TerrainType => {
    const { damage = 0, pit = false, ice = false, speed = 1, current, immuneWith } = game.terrain?.[name] ?? {};
    return {
      ...{ damage, isPit: pit, isIce: ice },
      immunityFlag: immuneWith ? items.getOwnershipFlag(immuneWith, source) : NEVER_FLAG,
      skippedFrames: 4 * (1 - speed),
      current: current ? FACING_BY_SIDE[current] + 1 : 0,
    };
  });
  const patchesByRoom = world.rooms.map(({ terrainPatches }) =>
    terrainPatches.map(({ name, cells: { column, row, columns, rows } }) => ({
      type: [...sources.keys()].indexOf(name) + 1,
      right: (column + columns) * CELL_WIDTH - 1 - CENTRE_OFFSET,
      bottom: (row + rows) * CELL_HEIGHT - 1 - CENTRE_OFFSET,
      width: columns * CELL_WIDTH,
      height: rows * CELL_HEIGHT,
    })),
  );
  return {
    types: [FLOOR, ...types],
    patches: splitIntoPages(patchesByRoom, createRoomListPage),
    patchesByRoom,
    maxPatchCount: Math.max(...patchesByRoom.map(({ length }) => length)),
    uses: listUsedColumns(types),
  };
}

export const getTerrainTables = defineTables("terrain", createTerrainTables);
