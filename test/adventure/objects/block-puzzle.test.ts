import { expect, test } from "vitest";
import { createPositionSet, solveBlockPuzzle } from "../../../src/adventure/world/rooms/block-puzzle.ts";
import { createSeededRandom } from "../world/support.ts";

const STEPS = [1, -1, 32, -32];

/** The reference: moves the hero one cell at a time, and tests overlaps cell by cell. Returns undefined if it cannot. */
function moveHero(isFloorTile, { hero, blocks }, step) {
  const overlaps = (a, b) => Math.abs(a - b) <= 1;
  const block = blocks.find((position) => overlaps(position, hero + step));
  if (block === undefined) return isFloorTile(hero + step) ? { hero: hero + step, blocks } : undefined;
  const otherBlocks = blocks.filter((position) => position !== block);
  const isAligned = Math.abs(step) === 1 || block === hero + step;
  if (!isAligned || !isFloorTile(block + step) || otherBlocks.some((other) => overlaps(other, block + step)))
    return undefined;
  return { hero, blocks: [...otherBlocks, block + step].sort() };
}

function isSolvable(isFloorTile, start, plates) {
  const states = new Map([["", start]]);
  for (const state of states.values()) {
    if (plates.every((plate) => state.blocks.includes(plate))) return true;
    for (const next of STEPS.flatMap((step) => moveHero(isFloorTile, state, step) ?? []))
      states.getOrInsert(`${next.hero} ${next.blocks}`, next);
  }
  return false;
}

test("the solver agrees with a search of every hero step, on random rooms", () => {
  const getRandomBelow = createSeededRandom(15);
  const verdicts = [];
  while (verdicts.length < 25) {
    const pickPosition = () => 32 * (1 + getRandomBelow(5)) + 4 + getRandomBelow(11);
    const walls = new Set(Array.from({ length: 3 }, pickPosition));
    const isFloorCell = (cell) => cell >= 32 && cell < 192 && cell % 32 >= 4 && cell % 32 < 16 && !walls.has(cell);
    const isFloorTile = (position) => isFloorCell(position) && isFloorCell(position + 1);
    const [hero, ...positions] = Array.from({ length: 5 }, pickPosition);
    const [blocks, plates] = [positions.slice(0, 2), positions.slice(2, 3 + getRandomBelow(2))];
    const tiles = [hero, ...positions];
    if (!tiles.every((a, index) => isFloorTile(a) && tiles.slice(0, index).every((b) => Math.abs(a - b) > 1))) continue;
    const floor = createPositionSet((column, row) => isFloorTile(32 * row + column));
    const result = solveBlockPuzzle(
      { heroFloor: floor, blockFloor: floor, hero, blocks },
      { plates, destinations: [] },
    );
    verdicts.push(result !== "unsolvable");
    expect(verdicts.at(-1), JSON.stringify({ walls: [...walls], tiles })).toBe(
      isSolvable(isFloorTile, { hero, blocks }, plates),
    );
  }
  expect(new Set(verdicts).size).toBe(2);
});
