/** Encodes each room's texture as lists of bytes to XOR into the wall bitmap. */
import { getWallMask, getWallOffset, ROOM_ROWS } from "../../display/index.ts";
import type { PagedTable, SparsePage } from "../../schema/table-types/room-pages.ts";
import { defineTables, type TableContext } from "../../tables/feature.ts";
import { createSparseTable } from "../../tables/room-pages.ts";
import type { Gate, Room } from "../../world/index.ts";
import { type Cell, listTexturedGates, listTextureFrames } from "./patterns.ts";
import { createTableToggler, createUnrolledToggler, type WallPatch } from "./toggle.ts";

/** Bounds the cycles of one toggle. A larger texture is shown in bands of rows, which take turns. */
export const MAX_PATCHES_PER_FRAME = 22;
/** A static texture up to this size is stored as a table, which takes a quarter of the ROM and twice the cycles. */
const MAX_TABLE_PATCHES = 12;
/** A smaller one is unrolled, because the cycles of a loop would outweigh the few bytes that it saves. */
const MIN_TABLE_PATCHES = 5;
const MAX_TABLE_LENGTH = 96;
const MAX_SEARCHED_ROOMS = 64;

export interface TextureFrame {
  /** An index into `togglers`, and its argument. */
  readonly toggler: number;
  readonly start: number;
  /** The next frame of its animation. */
  readonly next: number;
  /** If one of these bits of `room.closedGates` is clear, `fallback` replaces this frame. */
  readonly gateMask: number;
  readonly fallback: number;
}

export interface TextureTables {
  /** Frame 0 is empty. */
  readonly frames: readonly TextureFrame[];
  readonly togglers: readonly ((start: number) => void)[];
  readonly firstFrames: PagedTable<SparsePage<{ readonly frame: number }>>;
  /** The frames that each room can show. */
  readonly framesByRoom: readonly (readonly number[])[];
  readonly isAnimated: boolean;
  /** The most fallbacks that can follow one another. */
  readonly maxFallbackCount: number;
}

function encodePatches(cells: readonly Cell[]): WallPatch[] {
  const masks = new Map<number, number>();
  for (const [column, row] of cells) {
    const offset = getWallOffset(column) + row;
    masks.set(offset, (masks.get(offset) ?? 0) | getWallMask(column));
  }
  return Array.from(masks, ([offset, mask]) => ({ offset, mask }));
}

/** Returns frames of at most `MAX_PATCHES_PER_FRAME` patches. The bands are interleaved, so each spans the whole area. */
function splitIntoBands(frames: readonly (readonly WallPatch[])[]): WallPatch[][] {
  for (let bandCount = 1; ; bandCount++) {
    const frameCount = frames.length % bandCount === 0 ? frames.length : Math.max(frames.length, bandCount);
    const bands = Array.from({ length: Math.ceil(frameCount / bandCount) * bandCount }, (_, frame) =>
      frames[frame % frames.length].filter(({ offset }) => (offset % ROOM_ROWS) % bandCount === frame % bandCount),
    );
    if (bands.every(({ length }) => length <= MAX_PATCHES_PER_FRAME)) return bands;
  }
}

/** Returns each set of textured gates that can be closed at once, the smallest first. A flag opens all its gates. */
function listClosedGateSets(room: Room): Gate[][] {
  const gates = listTexturedGates(room);
  const flags = [...new Set(gates.flatMap((gate) => (gate.kind === "cracked" ? gate.flag : [])))];
  return Array.from({ length: 2 ** flags.length }, (_, mask) =>
    gates.filter((gate) => gate.kind !== "cracked" || mask & (1 << flags.indexOf(gate.flag))),
  ).sort((a, b) => a.length - b.length);
}

function createTextureTables({ game, world }: TableContext): TextureTables {
  const terminator = { offset: 0, mask: 0 };
  let table: WallPatch[] = [terminator];
  const togglers = [createTableToggler(table)];
  let tableToggler = 0;
  const locations = new Map([["[]", { toggler: 0, start: 0 }]]);
  const addPatches = (patches: readonly WallPatch[], isTable: boolean): Pick<TextureFrame, "toggler" | "start"> =>
    locations.getOrInsertComputed(
      `${JSON.stringify(patches)}${isTable || patches.length === 0 ? "" : " unrolled"}`,
      () => {
        if (!isTable) return { toggler: togglers.push(createUnrolledToggler(patches)) - 1, start: 0 };
        if (table.length + patches.length >= MAX_TABLE_LENGTH) {
          table = [terminator];
          tableToggler = togglers.push(createTableToggler(table)) - 1;
        }
        if (table.length > 1) table.push(terminator);
        return { toggler: tableToggler, start: table.push(...patches) - 1 };
      },
    );

  const frames: TextureFrame[] = [{ toggler: 0, start: 0, next: 0, gateMask: 0, fallback: 0 }];
  const cycles = new Map<string, number[]>([[JSON.stringify([[[]], 0, 0]), [0]]]);
  const addCycle = (bands: readonly (readonly WallPatch[])[], gateMask: number, fallback: number): number[] =>
    cycles.getOrInsertComputed(JSON.stringify([bands, gateMask, fallback]), () => {
      const first = frames.length;
      // The timing proof follows a table's loop exactly only if the room has one such frame.
      const { length } = bands[0];
      const isTable =
        bands.length === 1 && fallback === 0 && length >= MIN_TABLE_PATCHES && length <= MAX_TABLE_PATCHES;
      return bands.map(
        (patches, index) =>
          frames.push({
            ...addPatches(patches, isTable),
            next: first + ((index + 1) % bands.length),
            gateMask,
            // A frame with no gate never falls back. Naming itself lets the timing proof see that.
            fallback: gateMask === 0 ? first + index : fallback,
          }) - 1,
      );
    });

  const cyclesByRoom = world.rooms.map((room) => {
    const polledGates = room.gates.filter(({ kind }) => kind !== "terrain");
    const roomCycles: number[][] = [];
    for (const gates of listClosedGateSets(room)) {
      const bands = splitIntoBands(listTextureFrames(game, room, gates).map(encodePatches));
      const gateMask = polledGates.reduce(
        (mask, gate, index) => mask | (Number(gates.some((other) => other === gate)) << index),
        0,
      );
      roomCycles.unshift(addCycle(bands, gateMask, roomCycles[0]?.[0] ?? 0));
    }
    return roomCycles;
  });
  return {
    frames,
    togglers,
    firstFrames: createSparseTable(
      cyclesByRoom.map(([[frame]]) => (frame === 0 ? [] : [{ frame }])),
      MAX_SEARCHED_ROOMS,
    ),
    framesByRoom: cyclesByRoom.map((roomCycles) => roomCycles.flat()),
    isAnimated: frames.some(({ next }, index) => next !== index),
    maxFallbackCount: Math.max(...cyclesByRoom.map(({ length }) => length - 1)),
  };
}

export const getTextureTables = defineTables("textures", createTextureTables);
