/**
 * Solves each room's block puzzles. The blocks return to their positions when the hero enters, and pushing one that
 * cannot move enters the room again. So each result is searched for from the initial positions, and none can be lost.
 */
import { COLUMNS, createTile, ROWS } from "../world/geometry.ts";
import type { ObjectEffect } from "../world/index.ts";
import { getConditionKey, NO_REQUIREMENT } from "../world/proof/requirements.ts";
import {
  createPositionSet,
  getPosition,
  MAX_PUZZLE_STATES,
  type PuzzleGoal,
  type PuzzleResult,
  solveBlockPuzzle,
} from "../world/rooms/block-puzzle.ts";
import { listObstacles, type Obstacle } from "../world/rooms/obstacles.ts";
import { floodFillRegions } from "../world/rooms/walkable-regions.ts";
import { createUnsolvablePuzzleDiagnostic } from "./diagnostics.ts";
import type { RoomContext } from "./fights.ts";

const ALL_POSITIONS = Array.from({ length: COLUMNS * ROWS }, (_, position) => position);

const isAtEdge = (position: number): boolean =>
  [0, COLUMNS - 2].includes(position % COLUMNS) || position < COLUMNS || position >= COLUMNS * (ROWS - 1);

export function listPuzzleEffects({ world, analyses, index, errors }: RoomContext): ObjectEffect[] {
  const [room, { regionMap, entryRegions }] = [world.rooms[index], analyses[index]];
  const blocks = room.customObjects.filter(({ pushable }) => pushable);
  const plates = room.customObjects.filter(({ activatedByBlock }) => activatedByBlock);
  if (blocks.length + plates.length === 0) return [];

  const createMask = (isIncluded: (obstacle: Obstacle) => unknown): number =>
    listObstacles(room).reduce((mask, obstacle, bit) => mask | (Number(!!isIncluded(obstacle)) << bit), 0) <<
    room.gates.length;
  const [blockMask, hazardMask] = [
    createMask(({ object }) => object?.pushable),
    createMask(({ isHazard }) => isHazard),
  ];
  const getRegion = (position: number): number =>
    regionMap.getRegionIndex(createTile(position % COLUMNS, Math.floor(position / COLUMNS)));
  const getGateMask = (region: number): number => regionMap.regions[region]?.gateMask ?? -1;
  const createFloor = (allowedMask: number): Int32Array =>
    createPositionSet((column, row) => (getGateMask(getRegion(row * COLUMNS + column)) & ~allowedMask) === 0);
  const floors = { heroFloor: createFloor(blockMask), blockFloor: createFloor(blockMask | hazardMask) };
  const solveFrom = (region: number, goal: PuzzleGoal): PuzzleResult =>
    solveBlockPuzzle(
      {
        ...floors,
        blocks: blocks.map(getPosition),
        hero: ALL_POSITIONS.findIndex((position) => getRegion(position) === region),
      },
      goal,
    );

  /** Returns the positions in `region` that the hero may need: its objects, and one at each exit, gate and obstacle. */
  function listLandmarks(region: number): number[] {
    const positions = ALL_POSITIONS.filter((position) => getRegion(position) === region);
    const borders = Map.groupBy(
      positions.flatMap((position) =>
        [1, -1, COLUMNS, -COLUMNS].flatMap((offset) => {
          const neighbour = getRegion(position + offset);
          const isBorder = neighbour >= 0 && (getGateMask(neighbour) & ~blockMask) !== 0;
          return isBorder
            ? { position, key: `region ${neighbour}` }
            : isAtEdge(position) && neighbour < 0
              ? {
                  position,
                  key: `exit ${position % COLUMNS === 0} ${position < COLUMNS} ${position >= COLUMNS * (ROWS - 1)}`,
                }
              : [];
        }),
      ),
      ({ key }) => key,
    );
    const objects = [...room.objects, ...room.customObjects.filter((object) => !plates.includes(object))];
    const landmarks = [
      ...objects.map(getPosition).filter((position) => positions.includes(position)),
      ...borders.values().map((candidates) => candidates[candidates.length >> 1].position),
    ];
    return landmarks.length > 0 ? landmarks : positions.slice(0, 1);
  }

  const isFree = (region: number): boolean => getGateMask(region) === 0;
  const initialRegions = floodFillRegions(regionMap, entryRegions, ({ gateMask }) => (gateMask & blockMask) === 0);
  const startRegions = [...initialRegions].filter(isFree);
  const createEffect = (
    region: number,
    goal: PuzzleGoal,
    results: Pick<ObjectEffect, "source" | "description" | "objects" | "sets" | "toRegion">,
  ): ObjectEffect => ({
    ...NO_REQUIREMENT,
    ...{ region, ...results },
    interactions: [{ kind: "push", ...goal }],
  });

  const effects: ObjectEffect[] = [];
  for (const group of Map.groupBy(plates, ({ sets = { kind: "switch" } as const }) => getConditionKey(sets)).values()) {
    const [{ sets, source, name }] = group;
    const results = startRegions.map((region) => {
      // The room's switch would not survive a restart, so the blocks must end up in nobody's way.
      const goal = {
        plates: group.map(getPosition),
        destinations: sets?.kind === "switch" ? listLandmarks(region) : [],
      };
      const result = solveFrom(region, goal);
      const description = `push a block onto ${group.length > 1 ? "each" : "the"} ${name}`;
      if (typeof result !== "string")
        effects.push(createEffect(region, goal, { source, description, objects: group, sets }));
      return result;
    });
    if (results.every((result) => typeof result === "string"))
      errors.push(
        createUnsolvablePuzzleDiagnostic(
          source,
          room.name,
          results.includes("too complex") ? MAX_PUZZLE_STATES : undefined,
        ),
      );
  }

  for (const region of startRegions) {
    const candidates = floodFillRegions(regionMap, [region], ({ gateMask }) => (gateMask & ~blockMask) === 0);
    for (const toRegion of [...candidates].filter((candidate) => candidate !== region && isFree(candidate))) {
      const goal = { plates: [], destinations: listLandmarks(toRegion) };
      if (typeof solveFrom(region, goal) === "string") continue;
      const results = { source: blocks[0].source, description: `push the ${blocks[0].name} aside`, objects: [] };
      effects.push(createEffect(region, goal, { ...results, toRegion }));
      // The hero can have come only by pushing, so a restart leads back.
      if (!initialRegions.has(toRegion))
        effects.push(
          createEffect(toRegion, { plates: [], destinations: listLandmarks(region) }, { ...results, toRegion: region }),
        );
    }
  }
  return effects;
}
