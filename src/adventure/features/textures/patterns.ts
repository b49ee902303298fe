/**
 * The cells in which the drawn playfield differs from the walls. A row of the playfield has one colour, so only a
 * pattern can distinguish terrain and cracked walls from plain walls.
 */
import type { GameDefinition } from "../../schema/definitions.ts";
import type { TerrainDefinition } from "../../schema/terrain-definition.ts";
import { rectanglesOverlap } from "../../world/geometry.ts";
import type { CellRectangle, Gate, Room } from "../../world/index.ts";

export type Cell = readonly [column: number, row: number];

/** `frames` is cycled, and each frame moves the pattern by `shift` cells. */
interface Pattern {
  readonly rows: readonly string[];
  readonly shift: Cell;
  readonly frameCount: number;
}

const createStaticPattern = (...rows: string[]): Pattern => ({ rows, shift: [0, 0], frameCount: 1 });

const CURRENT_PATTERNS = {
  east: { rows: ["##..", "..##"], shift: [1, 0], frameCount: 4 },
  west: { rows: ["##..", "..##"], shift: [-1, 0], frameCount: 4 },
  south: { rows: ["#...", "#.#.", "..#."], shift: [0, 1], frameCount: 3 },
  north: { rows: ["#...", "#.#.", "..#."], shift: [0, -1], frameCount: 3 },
} as const satisfies Record<string, Pattern>;

function getTerrainPattern({ pattern, pit, damage, current, ice }: TerrainDefinition): Pattern {
  if (pattern) {
    const shift = current ? CURRENT_PATTERNS[current].shift : ([0, 0] as const);
    return { rows: pattern, shift, frameCount: shift[0] ? pattern[0].length : shift[1] ? pattern.length : 1 };
  }
  if (pit) return createStaticPattern("###.", "#.##");
  if (current) return CURRENT_PATTERNS[current];
  if (damage) return { rows: ["#.", ".#"], shift: [1, 0], frameCount: 2 };
  return ice ? createStaticPattern("#...", ".#..", "..#.", "...#") : createStaticPattern("#...", "..#.");
}

/** In a gate, `#` is a cell that is left out. */
function getGatePattern({ kind, cells }: Gate): Pattern {
  if (cells.columns <= 2) return createStaticPattern(".#", "#.");
  return kind === "terrain" ? createStaticPattern("..##", "##..") : createStaticPattern(".#.", "..#", "#..");
}

function listPatternCells({ rows, shift }: Pattern, cells: CellRectangle, frame: number): Cell[] {
  const wrapIndex = (index: number, length: number): number => ((index % length) + length) % length;
  return Array.from(
    { length: cells.columns * cells.rows },
    (_, index): Cell => [index % cells.columns, Math.floor(index / cells.columns)],
  )
    .filter(([column, row]) => {
      const line = rows[wrapIndex(row - frame * shift[1], rows.length)];
      return line[wrapIndex(column - frame * shift[0], line.length)] === "#";
    })
    .map(([column, row]) => [cells.column + column, cells.row + row]);
}

/** Returns whether the rows of `cells` have hues that at most one other row has, as those of a river do. */
function hasOwnHues({ row, rows }: CellRectangle, { colours }: Room): boolean {
  const hues = colours.map((colour) => colour >> 4);
  const ownHues = hues.slice(row, row + rows);
  return hues.toSpliced(row, rows).filter((hue) => ownHues.includes(hue)).length <= 1;
}

/** The widest terrain that always has a pattern. */
const MAX_NARROW_COLUMNS = 10;

/** A gate that shares its doorway is drawn as bars instead, and wide terrain is told apart by its colour if it has one. */
export const listTexturedGates = (room: Room): Gate[] =>
  room.gates.filter(({ kind, cells }) => {
    if (room.gates.filter((gate) => rectanglesOverlap(gate.cells, cells)).length > 1) return false;
    return (
      kind === "cracked" || (kind === "terrain" && !(cells.columns > MAX_NARROW_COLUMNS && hasOwnHues(cells, room)))
    );
  });

const MAX_FRAME_COUNT = 12;

/** Returns the cells to invert in each animation frame of `room`, whose closed textured gates are `gates`. */
export function listTextureFrames(game: GameDefinition, room: Room, gates: readonly Gate[]): Cell[][] {
  const areas = [
    ...room.terrainPatches.map(({ name, cells }) => ({
      cells,
      pattern: getTerrainPattern(game.terrain?.[name] ?? {}),
    })),
    ...gates.map((gate) => ({ cells: gate.cells, pattern: getGatePattern(gate) })),
  ];
  let frameCount = 1;
  while (frameCount < MAX_FRAME_COUNT && areas.some(({ pattern }) => frameCount % pattern.frameCount !== 0))
    frameCount++;
  return Array.from({ length: frameCount }, (_, frame) =>
    areas.flatMap(({ cells, pattern }) => listPatternCells(pattern, cells, frame)),
  );
}
